import type { Command } from 'commander';
import { oneLine } from '../../base/text';
import {
  cloneProject,
  describeProject,
  exportProject,
  findProject,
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
import { confirm } from '../consent';
import { type CommonOptions, PROJECT, YES } from '../options';
import type { CommandReply, ReplySink } from '../output';
import { table } from '../table';
import { loadStore } from './project-reply';
import { titleOf } from './report-text';

const MOST_CASES = 10;

export function addProjectCommands(assay: Command, answer: ReplySink): void {
  const group = assay.command('project').description('work with projects');
  const common = (): CommonOptions => assay.opts();
  const change = async (
    reference: string,
    work: (project: Project) => Promise<CommandReply>,
  ): Promise<CommandReply> =>
    work(await findProject(await Workspace.open(common().workspace), reference));
  const about = (name: string, description: string): Command =>
    group
      .command(name)
      .description(description)
      .argument(...PROJECT);

  group
    .command('list')
    .description('list the projects, the newest first')
    .argument(
      '[word...]',
      'only those with these in their name, skills, baselines, model or status',
    )
    .action((words: string[]) => answer(list(words, common())));
  about('show', 'print all that its scores depend on').action((project: string) =>
    answer(show(project, common())),
  );
  about('diff', 'what differed in a later project, and which cases got better or worse')
    .argument('<later>', 'another project')
    .action((before: string, after: string) => answer(diff(before, after, common())));
  about('clone', 'the same again with no results, to be run anew')
    .option('--name <name>', 'of the new project')
    .action((reference: string, { name }: { name?: string }) =>
      answer(
        change(reference, async (project) => {
          const clone = await cloneProject(project, name);
          return said(
            clone,
            `Cloned as "${clone.config.name}". To run it: assay run ${clone.config.id.slice(0, 8)}`,
          );
        }),
      ),
    );
  about('rename', 'give it another name')
    .argument('<name>')
    .action((reference: string, name: string) =>
      answer(
        change(reference, async (project) => said(await renameProject(project, name), 'Renamed.')),
      ),
    );
  about('delete', 'delete it with all its results')
    .option(...YES)
    .action((reference: string, { yes }: { yes?: boolean }) =>
      answer(
        change(reference, async (project) => {
          await confirm(`Delete "${project.config.name}" with all its results and drafts?`, yes);
          await removeProject(project);
          return said(project, 'Deleted.');
        }),
      ),
    );
  about('export', 'copy it into a folder, for another workspace to import')
    .argument('<folder>', 'in which its own folder is made')
    .action((reference: string, parent: string) =>
      answer(
        change(reference, async (project) => {
          const folder = await exportProject(project, parent);
          return said(project, `Wrote ${folder}.`, { folder });
        }),
      ),
    );
  group
    .command('import')
    .description('copy in the projects at or below a folder')
    .argument('<folder>')
    .action((folder: string) => answer(bringIn(folder, common())));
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
      { title: 'Name', cell: ({ name }) => name },
      {
        title: 'Status',
        cell: ({ status, simulated }) => (simulated ? `${status} (simulated)` : status),
      },
      {
        title: 'Created (UTC)',
        cell: ({ created_at }) => created_at.slice(0, 16).replace('T', ' '),
      },
    ],
    projects,
  );
  const lines = [
    projects.length > 0
      ? listing
      : items.length > 0
        ? 'No project fits.'
        : 'No projects yet. Start one with "assay compare".',
    ...problems.map((problem) => `Broken: ${oneLine(problem, 500)}`),
  ];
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
      .map((one) => `  ${how}: ${one.name} (${one.before} to ${one.after})`),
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
    text: [differences, ...(variants.length > 0 ? variants : ['No skill is in both.'])].join(
      '\n\n',
    ),
  };
}
