import { oneLine, printable } from '../base/text';
import { findProject } from '../compare/find-project';
import { describeProject } from '../compare/summary';
import { AssayError } from '../base/errors';
import {
  type ApplyTarget,
  applyTargets,
  planApply,
  saveDraft,
  suggestedName,
} from '../improve/drafts/adopt';
import { describeDraft, draftsOf, findDraft, provenanceOf } from '../improve/drafts/draft';
import { problemsOf } from '../improve/drafts/files';
import { planProof } from '../improve/drafts/plan-proof';
import { sourceIn, sourcesOf } from '../improve/sources';
import { draftText, type SkillDraft } from '../workspace/skill-drafts';
import { Workspace } from '../workspace/workspace';
import { confirm } from './consent';
import { executeProject } from './execute';
import { draftTable } from './improve-text';
import { patchOf, withNotes } from './library-text';
import { type CommonOptions, labOf, openLibrary, type RunOptions } from './options';
import { type Reply, say } from './output';
import { titleOf } from './report-text';

export interface DraftOptions extends CommonOptions {
  draft?: number;
}

async function openDraft(project: string, options: DraftOptions): Promise<SkillDraft> {
  return findDraft(
    await findProject(await Workspace.open(options.workspace), project),
    options.draft,
  );
}

export async function draftReply(draft: SkillDraft): Promise<Reply> {
  const [content, summary, provenance] = await Promise.all([
    draftText(draft),
    describeDraft(draft),
    provenanceOf(draft),
  ]);
  const base = sourceIn(await sourcesOf(draft.project), draft.record.base);
  const project = describeProject(draft.project);
  const problems = await problemsOf(draft, content);
  const name = `${oneLine(project.id).slice(0, 8)} --draft ${draft.number}`;
  const text = [
    titleOf(project),
    patch(base.label, base.content, content),
    withNotes(`Edit it in ${draft.file}\nThen: assay draft test|save|apply ${name}`, problems),
  ].join('\n\n');
  return { json: { project, draft: summary, content, provenance, problems }, text };
}

function patch(label: string, before: string, after: string): string {
  if (before === after) return `The draft is the same as ${oneLine(label)}.`;
  return printable(patchOf([{ path: 'skill', before, after }], label, 'draft')).trimEnd();
}

export async function listDrafts(project: string, options: CommonOptions): Promise<Reply> {
  const drafts = await draftsOf(
    await findProject(await Workspace.open(options.workspace), project),
  );
  return { json: { drafts }, text: draftTable(drafts) };
}

export async function showDraft(project: string, options: DraftOptions): Promise<Reply> {
  return draftReply(await openDraft(project, options));
}

export async function testDraft(
  project: string,
  options: DraftOptions & RunOptions & { repeats?: number },
): Promise<Reply> {
  const [draft, lab] = [await openDraft(project, options), labOf(options)];
  return executeProject(lab, options, ({ signal }) =>
    planProof(lab, draft, { repeats: options.repeats }, signal),
  );
}

export async function save(
  project: string,
  options: DraftOptions & { name?: string },
): Promise<Reply> {
  const draft = await openDraft(project, options);
  const { meta } = await saveDraft(
    await openLibrary(options),
    draft,
    options.name ?? (await suggestedName(draft)),
  );
  const { id, name, version } = meta;
  return { json: { skill: { id, name, version } }, text: `Saved ${oneLine(name)} ${version}.` };
}

export async function apply(
  project: string,
  options: DraftOptions & { to?: string; yes?: boolean },
): Promise<Reply> {
  const [draft, library] = await Promise.all([openDraft(project, options), openLibrary(options)]);
  const targets = await applyTargets(library, draft);
  const isWanted = ({ source, entry }: ApplyTarget): boolean =>
    options.to === undefined
      ? source.variant === draft.record.base || targets.length === 1
      : [source.label, entry.name].includes(options.to);
  const target = targets.find(isWanted);
  if (!target) {
    const names = targets.map(({ entry }) => entry.name).join(', ');
    throw new AssayError(
      'BAD_USAGE',
      `Say which linked skill to apply it to, with --to: ${names}.`,
    );
  }
  const application = await planApply(library, draft, target);
  say(printable(patchOf(application.changes, 'now', 'draft')));
  await confirm(`Write this to ${target.file}?`, options.yes);
  const { asset, previous } = await application.apply();
  const { id, name, version } = asset.meta;
  return {
    json: { skill: { id, name, version }, file: target.file, previous_version: previous },
    text: `Wrote ${target.file} as ${version}. To undo it: assay skill restore ${id.slice(0, 8)}@${previous}`,
  };
}
