import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { catalogue, type LibraryEntry } from '../../library/catalogue';
import type { Library } from '../../library/library';
import { currentSource, storedSource } from '../../library/resolve';
import { planRewrite, type Restoration } from '../../library/restore';
import { SKILLS } from '../../library/skills';
import { SKILL, type SkillBody } from '../../workspace/asset-kinds';
import { type Asset, sameBody } from '../../workspace/assets';
import {
  type DraftApplication,
  endMerges,
  type MergeStep,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { writeProvenance } from '../../workspace/provenance';
import { type FrozenSkill, sourcesOf, textHash } from '../sources';
import { ancestorOf, applicationsTo, storeApplications, textFor } from './applications';
import { mergeOrAsk } from './conflicts';
import { provenanceOf } from './draft';
import { bodyOf, LICENCE } from './files';
import type { MergeSide } from './merge';
import { standingIn } from './standing';

/** A source whose own file the draft could replace. */
export interface ApplyTarget {
  source: FrozenSkill;
  entry: LibraryEntry;
  file: string;
}

/**
 * The base first. For an Undo, only those that the draft was applied to. It refuses when the file of
 * the first is gone, or that of the one which `to` names, so that no other skill is written in its place.
 */
export async function applyTargets(
  library: Library,
  { project, number, record: { base, applied } }: SkillDraft,
  action: MergeStep['action'],
  to?: string,
): Promise<[ApplyTarget, ...ApplyTarget[]]> {
  if (project.config.simulated)
    throw new AssayError(
      'BAD_USAGE',
      t`This draft comes from the simulator, so it is not written to your files.`,
    );
  if (action === 'undo' && Object.keys(applied).length === 0) throw notApplied(number);
  const { entries } = await catalogue(library, 'skill');
  const skills = (await sourcesOf(project))
    .sort((a, b) => Number(b.variant === base) - Number(a.variant === base))
    .map((source) => ({ source, entry: carrierOf(entries, source.meta.id) }))
    .filter(
      ({ source, entry }) =>
        action === 'apply' || source.meta.id in applied || (entry && entry.id in applied),
    );
  const meant = skills.find((one) => to === undefined || goesBy(one, to))?.entry;
  if (meant?.missing)
    throw new AssayError(
      'NOT_FOUND',
      t`The file of "${meant.name}", ${meant.missing}, is gone, so nothing was written.`,
      t`Say where it is with Locate File, or with: assay skill edit ${meant.id.slice(0, 8)} --file PATH`,
    );
  const [first, ...others] = skills
    .flatMap(({ source, entry }) => (entry?.file ? { source, entry, file: entry.file } : []))
    .filter(({ file }, index, all) => all.findIndex((other) => other.file === file) === index);
  if (first) return [first, ...others];
  throw new AssayError(
    'BAD_USAGE',
    t`None of the skills that this draft was made from is linked to a file of yours.`,
    t`Save it as a new skill, and export that.`,
  );
}

/** Whether this is a source's label or variant, or its skill's name. */
export function goesBy(
  { source, entry }: { source: FrozenSkill; entry: LibraryEntry | undefined },
  name: string,
): boolean {
  return [source.label, source.variant, entry?.name].includes(name);
}

/** The skill with this id, or the one that Locate File has joined it to. */
function carrierOf(entries: readonly LibraryEntry[], id: string): LibraryEntry | undefined {
  const entry = entries.find((one) => one.id === id);
  const heir = entry?.asset?.meta.joined_to;
  const others = entries.filter((one) => one !== entry);
  return (heir ? carrierOf(others, heir) : undefined) ?? entry;
}

const notApplied = (number: number): AssayError =>
  new AssayError('BAD_USAGE', t`Draft ${number} is not applied to any skill.`);

/** An Apply or an Undo that has been worked out. No file of the user's is written until `apply`. */
interface Application extends Pick<Restoration, 'changes' | 'writes'> {
  /** How the result differs from what the user might expect. */
  notes: string[];
  /** `previous` is the version that holds what the files had. */
  apply: () => Promise<{ asset: Asset; previous: string }>;
}

/**
 * Plans to bring the draft, with its files, into a source's own, and to keep the user's edits to them.
 * Where the two conflict it throws a `ConflictError`, unless it is told which side to `prefer`.
 */
export async function planApply(
  library: Library,
  draft: SkillDraft,
  target: ApplyTarget,
  prefer?: MergeSide,
): Promise<Application> {
  const { source, entry, file } = target;
  const { body: mine } = await currentSource(SKILLS, entry, true);
  const [own, provenance] = await Promise.all([bodyOf(draft), provenanceOf(draft)]);
  const all = await applicationsTo(draft, entry);
  const pending = all.find(({ is_finished, text }) => !is_finished && text === own.content);
  const stored = pending && (await changeMadeBy(entry, pending).catch(() => undefined));
  const cutOff = stored && pending;
  const { base, theirs, replaced } = stored ?? (await changeOf(draft, own, target, mine));

  const step = { action: 'apply', variant: source.variant } as const;
  const wanted = await mergeOrAsk(draft, { ...step, file, prefer }, { base, mine, theirs });
  const { changes, writes, apply } = await planRewrite(library, SKILLS, entry, mine, wanted);
  if (changes.length === 0 && !cutOff) {
    await endMerges(draft, step);
    throw new AssayError(
      'BAD_USAGE',
      sameBody(SKILL, mine, theirs)
        ? t`${entry.name} is already the same as the draft.`
        : t`${entry.name} differs from the draft only by your own edits, so there is nothing to write.`,
    );
  }
  const notes = [
    replaced !== undefined && t`It takes the place of draft ${replaced}.`,
    textHash(wanted.content) !== textHash(theirs.content) &&
      t`Your own edits are kept. No test of the draft covers them.`,
  ].filter((note) => note !== false);

  const finished = all.filter(({ is_finished }) => is_finished);
  return {
    changes,
    writes,
    notes,
    apply: async () => {
      let begun = cutOff;
      // On record before any file changes, so that after a kill it can be finished or undone.
      const asset = await apply(async (next, previous) => {
        if (begun) return;
        begun = {
          skill_id: entry.id,
          text: own.content,
          wrote: textHash(wanted.content),
          previous,
          version: next.meta.version,
          at: new Date().toISOString(),
          is_finished: false,
        };
        await writeProvenance(next, provenance);
        await storeApplications(draft, entry.id, [...finished, begun]);
      });
      if (begun)
        await storeApplications(draft, entry.id, [...finished, { ...begun, is_finished: true }]);
      await endMerges(draft, step);
      return { asset, previous: begun?.previous ?? asset.meta.version };
    },
  };
}

/** A skill before a draft's changes and after them, and the other draft whose changes they replace. */
interface SkillChange {
  base: SkillBody;
  theirs: SkillBody;
  replaced?: number | undefined;
}

async function changeOf(
  draft: SkillDraft,
  own: SkillBody,
  target: ApplyTarget,
  mine: SkillBody,
): Promise<SkillChange> {
  const { body: base, draft: earlier } = await ancestorOf(draft, target, mine.content);
  const brought = Object.entries(own.files).filter(
    ([path]) => !LICENCE.test(path) || !mine.files[path],
  );
  const theirs = {
    ...mine,
    content: textFor(draft, target.source, own.content, base.content),
    files: { ...base.files, ...Object.fromEntries(brought) },
  };
  return { base, theirs, replaced: earlier === draft.number ? undefined : earlier };
}

/** Plans to take the Apply that a skill holds back out of it, and to keep what was edited since. */
export async function planUndo(
  library: Library,
  draft: SkillDraft,
  { source, entry, file }: ApplyTarget,
  prefer?: MergeSide,
): Promise<Application> {
  const all = await applicationsTo(draft, entry);
  if (all.length === 0) throw historyLacksIt(entry);
  const { body: mine } = await currentSource(SKILLS, entry, true);
  const standing = await standingIn(draft.project, entry, mine.content);
  if (!standing) throw notApplied(draft.number);
  if (standing.draft !== draft.number)
    throw new AssayError(
      'BAD_USAGE',
      t`Draft ${standing.draft} has taken the place of draft ${draft.number} in "${entry.name}".`,
      t`Undo draft ${standing.draft} first.`,
    );
  const last = standing.application;
  const earlier = all.filter(({ at }) => at < last.at);
  // An Undo is the same change, backwards.
  const { base: theirs, theirs: base } = await changeMadeBy(entry, last);
  const step = { action: 'undo', variant: source.variant } as const;
  const wanted = await mergeOrAsk(draft, { ...step, file, prefer }, { base, mine, theirs });
  const restored = sameBody(SKILL, wanted, theirs) ? last.previous : undefined;
  const rewrite = await planRewrite(library, SKILLS, entry, mine, wanted, restored);
  return {
    ...rewrite,
    notes: restored ? [] : [t`Changes made after the draft was applied are kept.`],
    apply: async () => {
      let previous = last.version;
      const asset = await rewrite.apply((_, version) => void (previous = version));
      await storeApplications(draft, entry.id, earlier);
      await endMerges(draft, step);
      return { asset, previous };
    },
  };
}

async function changeMadeBy(
  entry: LibraryEntry,
  { previous, version, wrote }: DraftApplication,
): Promise<SkillChange> {
  const { asset } = entry;
  if (!asset) throw historyLacksIt(entry);
  const read = async (one: string): Promise<SkillBody> =>
    (await storedSource(SKILLS, asset, one)).body;
  const [before, after] = await Promise.all([read(previous), read(version)]);
  // A history that was deleted and begun again gives the same numbers to other texts.
  if (textHash(after.content) !== wrote) throw historyLacksIt(entry);
  return { base: before, theirs: after };
}

function historyLacksIt({ name }: LibraryEntry): AssayError {
  return new AssayError(
    'NOT_FOUND',
    t`The history of "${name}" no longer holds the version that this draft wrote.`,
  );
}
