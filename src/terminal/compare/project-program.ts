import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import {
  assertRemovable,
  cloneProject,
  describeProject,
  exportProject,
  hasWords,
  importProjects,
  removeProject,
  renameProject,
} from '../../compare';
import {
  type CaseChange,
  diffProjects,
  environmentOf,
  type Fact,
  factsOf,
  type ProjectDiff,
} from '../../reports';
import { listProjects, type Project, Workspace } from '../../workspace';
import type { AssayCommand } from '../assay-command';
import { confirm } from '../consent';
import { paragraphs, problemLines, table, toTheMinute } from '../layout';
import { type CommonOptions, YES } from '../options';
import type { CommandReply } from '../output';
import { loadProject, loadStore } from './project-reply';
import { titleOf } from './report-text';

const MOST_CASES = 10;

export function addProjectCommands(assay: AssayCommand): void {
  const group = assay.subcommand(
    'project',
    'list, compare, copy and delete projects, which hold the results of comparisons',
  );
  group
    .subcommand('list', 'list the projects, the newest first')
    .argument(
      '[word...]',
      'list only those with these words in their name, skills, baselines, model or status',
    )
    .handle(list);
  group
    .onProject('show', "print the models, settings and versions that a project's scores depend on")
    .handle(show);
  group
    .onProject('diff', 'show what changed in a later project, and which cases got better or worse')
    .argument('<later>', 'another project')
    .handle(diff);
  group
    .onProject('clone', 'copy a project without its results, to run it again')
    .option('--name <name>', 'a name for the new project')
    .handle(clone);
  group.onProject('rename', 'give it another name').argument('<name>').handle(rename);
  group
    .onProject('delete', 'delete it with all its results')
    .option(...YES)
    .handle(remove);
  group
    .onProject('export', 'copy it into a folder, for another workspace to import')
    .argument('<folder>', 'the folder to put it in')
    .handle(copyOut);
  group
    .subcommand('import <folder>', 'import every project that is in a folder or below it')
    .handle(bringIn);
}

type Options = CommonOptions & { name?: string; yes?: boolean };

async function clone(reference: string, options: Options): Promise<CommandReply> {
  const copy = await cloneProject(await loadProject(reference, options), options.name);
  const { name, id } = copy.config;
  return said(copy, `Cloned as "${name}". To run it: assay run ${id.slice(0, 8)}`);
}

async function rename(reference: string, name: string, options: Options): Promise<CommandReply> {
  return said(await renameProject(await loadProject(reference, options), name), 'Renamed.');
}

async function remove(reference: string, options: Options): Promise<CommandReply> {
  const project = await loadProject(reference, options);
  await assertRemovable(project);
  await confirm(`Delete "${project.config.name}" with all its results and drafts?`, options.yes);
  await removeProject(project);
  return said(project, 'Deleted.');
}

async function copyOut(reference: string, parent: string, options: Options): Promise<CommandReply> {
  const project = await loadProject(reference, options);
  const folder = await exportProject(project, parent);
  return said(project, `Wrote ${folder}.`, { folder });
}

function said(project: Project, text: string, more: object = {}): CommandReply {
  return { json: { project: describeProject(project), ...more }, text: oneLine(text, 1000) };
}

async function list(words: string[], options: CommonOptions): Promise<CommandReply> {
  const { items, broken } = await listProjects(await Workspace.open(options.workspace));
  const projects = items.filter((project) => hasWords(project, words)).map(describeProject);
  const problems = broken.map(({ problem }) => problem);
  const listing = table(
    [
      { title: 'Id', cell: ({ id }) => id.slice(0, 8) },
      {
        title: 'Name',
        cell: ({ name, rescored_from }) => (rescored_from ? `Rescored: ${name}` : name),
      },
      {
        title: 'Status',
        cell: ({ status, simulated }) => term(status) + (simulated ? ' (simulated)' : ''),
      },
      { title: 'Created (UTC)', cell: ({ created_at }) => toTheMinute(created_at) },
    ],
    projects,
  );
  const none =
    items.length > 0 ? 'No project fits.' : 'No projects yet. Start one with "assay compare".';
  const lines = [projects.length > 0 ? listing : none, ...problemLines('Broken', problems)];
  return { json: { projects, problems }, text: lines.join('\n') };
}

async function bringIn(folder: string, options: CommonOptions): Promise<CommandReply> {
  const { added, known } = await importProjects(await Workspace.open(options.workspace), folder);
  const problems = known.map(
    ({ config }) => `"${config.name}" is already in this workspace, and was left as it is.`,
  );
  const lines = [...added.map(({ config }) => `Imported "${config.name}".`), ...problems];
  return {
    json: { projects: added.map(describeProject), problems },
    text: lines.map((line) => oneLine(line)).join('\n'),
  };
}

async function show(reference: string, options: CommonOptions): Promise<CommandReply> {
  const store = await loadStore(reference, options);
  const [project, environment] = [describeProject(store.project), await environmentOf(store)];
  const columns = [
    { title: 'Setting', cell: ({ label }: Fact) => label },
    { title: 'Value', cell: ({ value }: Fact) => value, widest: 200 },
  ];
  return {
    json: { project, environment },
    text: `${titleOf(project)}\n\n${table(columns, factsOf(environment))}`,
  };
}

async function diff(before: string, after: string, options: CommonOptions): Promise<CommandReply> {
  const found = await diffProjects(
    await loadStore(before, options),
    await loadStore(after, options),
  );
  const differences = table<ProjectDiff['differences'][number]>(
    [
      { title: found.simulated ? 'Differs (simulated)' : 'Differs', cell: (row) => row.label },
      { title: oneLine(found.before.name, 30), cell: (row) => row.before ?? '-', widest: 30 },
      { title: oneLine(found.after.name, 30), cell: (row) => row.after ?? '-', widest: 30 },
    ],
    found.differences,
  );
  const moved = (how: string, cases: CaseChange[]): string[] => [
    ...cases
      .slice(0, MOST_CASES)
      .map((one) => `  ${how}: ${one.title} (${one.before} to ${one.after})`),
    ...(cases.length > MOST_CASES ? [`  ${how}: ${cases.length - MOST_CASES} more`] : []),
  ];
  const variants = found.variants.map(({ label, sentence, better, worse }) =>
    [
      oneLine(`${label}: ${sentence}`, 500),
      ...moved('worse', worse),
      ...moved('better', better),
    ].join('\n'),
  );
  return {
    json: found,
    text: paragraphs(differences, variants.join('\n\n') || 'No skill is in both.'),
  };
}
