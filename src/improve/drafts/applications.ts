import { sum } from '../../base/values';
import { parseSkill } from '../../formats/skill';
import type { LibraryEntry } from '../../library/catalogue';
import { readSkillContent, type SkillBody } from '../../workspace/asset-kinds';
import { listVersions, versionDir } from '../../workspace/assets';
import {
  type DraftApplication,
  readDrafts,
  type SkillDraft,
  updateDraft,
} from '../../workspace/projects/skill-drafts';
import { type FrozenSkill, sourcesOf, textHash } from '../sources';
import { bodyFor } from './files';
import { inPlaceOf } from './recompose';
import { hunksBetween } from './review';

/** Each Apply of a draft to a skill that has not been undone, the oldest first. */
export async function applicationsTo(
  { record }: SkillDraft,
  { id, asset }: Pick<LibraryEntry, 'id' | 'asset'>,
): Promise<DraftApplication[]> {
  const known = record.applications.filter(({ skill_id }) => skill_id === id);
  const wrote = record.applied[id];
  if (known.length > 0 || !wrote || !asset) return known;
  // Release 0.1.0 kept only the hash, which finds the rest in the skill's history.
  let previous: string | undefined;
  for (const { version, updated_at: at = '' } of (await listVersions(asset)).reverse()) {
    const text = await readSkillContent(await versionDir(asset, version));
    if (previous && textHash(text) === wrote)
      return [{ skill_id: id, text, wrote, previous, version, at, is_finished: true }];
    previous = version;
  }
  return [];
}

export function storeApplications(
  draft: SkillDraft,
  skillId: string,
  own: readonly DraftApplication[],
): Promise<void> {
  const others = draft.record.applications.filter(({ skill_id }) => skill_id !== skillId);
  const applied = new Map(Object.entries(draft.record.applied));
  applied.delete(skillId);
  for (const { wrote } of own) applied.set(skillId, wrote);
  return updateDraft(draft, {
    applications: [...others, ...own],
    applied: Object.fromEntries(applied),
  });
}

/** A draft's text as a source gets it. Any but the base keeps the name and description that it has in `own`. */
export function textFor(
  { record }: SkillDraft,
  { variant }: FrozenSkill,
  text: string,
  own: string,
): string {
  return variant === record.base ? text : inPlaceOf(own, parseSkill(text).value.body);
}

/**
 * What the user's own edits were made to: the skill as the project froze it, or as one of its drafts
 * left it. The nearest is taken, and not the last, since Restore or git may have taken the file back.
 */
export async function ancestorOf(
  { project }: SkillDraft,
  { source, entry }: { source: FrozenSkill; entry: LibraryEntry },
  now: string,
): Promise<{ body: SkillBody; draft?: number | undefined }> {
  const frozen = (await sourcesOf(project)).filter(({ meta }) => meta.id === source.meta.id);
  const states: (Pick<FrozenSkill, 'content' | 'files'> & { at?: string; draft?: number })[] = [
    ...frozen,
  ];
  for (const draft of await readDrafts(project)) {
    for (const { text, at } of await applicationsTo(draft, entry)) {
      const files = async (): Promise<SkillBody['files']> => ({
        ...(await source.files()),
        ...(await bodyFor(draft, text)).files,
      });
      const content = textFor(draft, source, text, source.content);
      states.push({ content, files, at, draft: draft.number });
    }
  }
  const [nearest] = states
    .map((state) => ({ ...state, distance: distanceBetween(state.content, now) }))
    .sort((a, b) => a.distance - b.distance || (b.at ?? '').localeCompare(a.at ?? ''));
  const { content, files } = nearest ?? source;
  return { body: { content, files: await files() }, draft: nearest?.draft };
}

/** The lines and the words that differ. By lines alone, a reworded line would be further off than a missing one. */
export function distanceBetween(a: string, b: string): number {
  return sum(
    hunksBetween(a, b).flatMap(({ source, draft }) => [
      source.to - source.from,
      draft.to - draft.from,
      wordsOnlyIn(source.text, draft.text),
      wordsOnlyIn(draft.text, source.text),
    ]),
  );
}

/** Chinese has no spaces, so each of its characters counts as a word. */
const WORD = /\p{Script=Han}|[^\s\p{Script=Han}]+/gu;

function wordsOnlyIn(text: string, other: string): number {
  const shared = new Set(other.match(WORD));
  return (text.match(WORD) ?? []).filter((word) => !shared.has(word)).length;
}
