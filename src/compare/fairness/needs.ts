import { t } from '../../base/l10n';
import {
  type Need,
  NEED_KINDS,
  type NeedKind,
  onePerKind,
  wantsInWords,
} from '../../formats/needs/need';
import { needsOfCase, type RunAbilities } from '../../formats/needs/of-case';
import { wantsOfSkill } from '../../formats/needs/of-skill';
import { hasFollowUps } from '../../formats/surroundings/fields';
import { membersOf, sharedFilesOf } from '../../formats/surroundings/home';
import type { Source } from '../../library/source';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { LeftOut } from '../../workspace/projects/project-config';
import type { Trial, Variant } from '../design';

/** What a skill's wording asks for, less what the user has overruled. */
export function guessedNeeds(
  { body, notNeeded = [] }: Source<SkillBody>,
  provided: readonly NeedKind[] = [],
): Need[] {
  // Instructions speak of all that may come up in a project, and no one case needs all of it.
  if (body.place !== undefined) return [];
  return wantsOfSkill(body)
    .filter(({ kind }) => !notNeeded.includes(kind))
    .map((one) => ({ ...one, met: provided.includes(one.kind), source: 'text' }));
}

/** The kinds of need that a run meets for this variant, in some case at least. */
export function providedTo(
  { home }: Pick<Variant, 'home'>,
  trials: readonly Trial[],
  run: RunAbilities,
): NeedKind[] {
  const ofCases = needsOfCases(trials, [], run).map(({ kind }) => kind);
  const given: Partial<Record<NeedKind, boolean>> = {
    conversation: trials.some(({ testCase }) => hasFollowUps(testCase)),
    other_skill: run.mode === 'agent' && home !== undefined && membersOf(home).length > 0,
    missing_files: home !== undefined && sharedFilesOf(home).length > 0,
    documents: run.mode === 'agent',
  };
  return NEED_KINDS.filter((kind) => given[kind] ?? ofCases.includes(kind));
}

/** One of each kind. A need that keeps a case out comes before one that is met. */
export function needsOfCases(
  trials: readonly Trial[],
  leftOut: readonly LeftOut[],
  run: RunAbilities,
): Need[] {
  const unmet = leftOut.flatMap(({ needs }) =>
    needs.map((one): Need => ({ ...one, met: false, source: 'cases' })),
  );
  const met = trials.flatMap(({ testCase }) => needsOfCase(testCase, run)).filter(({ met }) => met);
  return onePerKind([...unmet, ...met]);
}

/** One of each kind: what is known to be lacking, or else guessed to be, or else met, in the skill's own words if it has any. */
export function joinNeeds(...lists: (readonly Need[])[]): Need[] {
  const rank = ({ met, source }: Need): number =>
    2 * Number(met) + Number((source === 'text') !== met);
  return onePerKind(lists.flat().sort((a, b) => rank(a) - rank(b)));
}

export function guessNotes(label: string, needs: readonly Need[]): string[] {
  const guessed = needs.filter(({ met, source }) => source === 'text' && !met);
  if (guessed.length === 0) return [];
  return [
    t`${label} seems to need ${wantsInWords(guessed)}, which this test does not provide. That is a guess from its wording, and keeps no case from running.`,
  ];
}

export const asksFirst = (source: Source<SkillBody>): boolean =>
  guessedNeeds(source).some(({ kind }) => kind === 'conversation');
