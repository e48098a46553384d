import { AssayError } from '../../base/errors';
import { oneLine, printable } from '../../base/text';
import { describeProject } from '../../compare';
import {
  type ApplyTarget,
  applyTargets,
  describeDraft,
  draftsOf,
  findDraft,
  goesBy,
  lastApplied,
  type MergeSide,
  planApply,
  planProof,
  planUndo,
  problemsOf,
  provenanceOf,
  saveDraft,
  sourceIn,
  sourcesOf,
  suggestedName,
} from '../../improve';
import { draftText, type MergeStep, type SkillDraft } from '../../workspace';
import { loadProject } from '../compare/project-reply';
import { titleOf } from '../compare/report-text';
import { executeProject } from '../jobs/execute';
import { withNotes } from '../layout';
import { confirmWrites } from '../library/confirm-writes';
import { patchOf } from '../library/text';
import { type CommonOptions, contextOf, openLibrary, type RunOptions } from '../options';
import type { CommandReply } from '../output';
import { draftTable } from './text';

export interface DraftOptions extends CommonOptions {
  draft?: number;
}

async function openDraft(project: string, options: DraftOptions): Promise<SkillDraft> {
  return findDraft(await loadProject(project, options), options.draft);
}

export async function draftReply(draft: SkillDraft): Promise<CommandReply> {
  const [content, summary, provenance] = await Promise.all([
    draftText(draft),
    describeDraft(draft),
    provenanceOf(draft),
  ]);
  const project = describeProject(draft.project);
  const problems = await problemsOf(draft, content);
  const name = `${oneLine(project.id).slice(0, 8)} --draft ${draft.number}`;
  const text = [
    titleOf(project),
    await draftAsDiff(draft),
    withNotes(
      `Draft ${draft.number}: ${summary.status}\nEdit it in ${draft.file}\nThen: assay draft test|save|apply ${name}`,
      problems,
    ),
  ].join('\n\n');
  return { json: { project, draft: summary, content, provenance, problems }, text };
}

/** The draft as a diff against the skill that it started from. */
export async function draftAsDiff(draft: SkillDraft): Promise<string> {
  const { label, content: before } = sourceIn(await sourcesOf(draft.project), draft.record.base);
  const after = await draftText(draft);
  if (before === after) return `The draft is the same as ${oneLine(label)}.`;
  return printable(patchOf([{ path: 'skill', before, after }], label, 'draft')).trimEnd();
}

export async function listDrafts(project: string, options: CommonOptions): Promise<CommandReply> {
  const drafts = await draftsOf(await loadProject(project, options));
  return { json: { drafts }, text: draftTable(drafts) };
}

export async function showDraft(project: string, options: DraftOptions): Promise<CommandReply> {
  return draftReply(await openDraft(project, options));
}

export async function testDraft(
  project: string,
  options: DraftOptions & RunOptions & { repeats?: number },
): Promise<CommandReply> {
  const [draft, context] = [await openDraft(project, options), contextOf(options)];
  return executeProject(context, options, ({ signal }) =>
    planProof(context, draft, { repeats: options.repeats }, signal),
  );
}

export async function save(
  project: string,
  options: DraftOptions & { name?: string },
): Promise<CommandReply> {
  const draft = await openDraft(project, options);
  const { meta } = await saveDraft(
    await openLibrary(options),
    draft,
    options.name ?? (await suggestedName(draft)),
  );
  const { id, name, version } = meta;
  return { json: { skill: { id, name, version } }, text: `Saved ${oneLine(name)} ${version}.` };
}

interface WriteOptions extends DraftOptions {
  to?: string;
  prefer?: MergeSide;
  yes?: boolean;
}

export const apply = (project: string, options: WriteOptions): Promise<CommandReply> =>
  write('apply', project, options);

export const undo = (project: string, options: WriteOptions): Promise<CommandReply> =>
  write('undo', project, options);

async function write(
  action: MergeStep['action'],
  project: string,
  options: WriteOptions,
): Promise<CommandReply> {
  const [found, library] = await Promise.all([loadProject(project, options), openLibrary(options)]);
  const usual = action === 'undo' ? await lastApplied(found) : undefined;
  const draft = await findDraft(found, options.draft ?? usual?.number);
  const { to } = options;
  const targets = await applyTargets(library, draft, action, to);
  // An Apply writes to no skill but the draft's base unless it is told to.
  const isWanted = (one: ApplyTarget): boolean =>
    to === undefined
      ? one.source.variant === draft.record.base || (action === 'undo' && targets.length === 1)
      : goesBy(one, to);
  const target = targets.find(isWanted);
  if (!target) {
    const names = targets.map(({ entry }) => entry.name).join(', ');
    throw new AssayError('BAD_USAGE', `Say which linked skill is meant, with --to: ${names}.`);
  }
  const { file } = target;
  const plan = await { apply: planApply, undo: planUndo }[action](
    library,
    draft,
    target,
    options.prefer,
  );
  const deleted = await confirmWrites(
    plan,
    file,
    action === 'apply' ? 'draft' : 'undone',
    options.yes,
  );
  const { asset, previous } = await plan.apply();
  const { id, name, version } = asset.meta;
  const { notes } = plan;
  const done =
    action === 'apply'
      ? `Wrote ${file} as ${version}. To undo it: assay draft undo ${oneLine(found.config.id).slice(0, 8)} --draft ${draft.number}`
      : `Took draft ${draft.number} back out of ${file}, which is now ${version}.`;
  return {
    json: { skill: { id, name, version }, file, previous_version: previous, deleted, notes },
    text: withNotes(done, notes),
  };
}
