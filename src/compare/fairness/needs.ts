import { t } from '../../base/l10n';
import type { Mode } from '../../formats/mode';
import { type Need, onePerKind, wantsInWords } from '../../formats/needs/need';
import { needsOfCase } from '../../formats/needs/of-case';
import { wantsOfSkill } from '../../formats/needs/of-skill';
import type { Source } from '../../library/source';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { LeftOut } from '../../workspace/projects/project-config';
import type { Trial } from '../design';

/** What a skill's wording asks for, less what the user has overruled. No run gives any of it. */
export function guessedNeeds({ body, notNeeded = [] }: Source<SkillBody>): Need[] {
  return wantsOfSkill(body)
    .filter(({ kind }) => !notNeeded.includes(kind))
    .map((one) => ({ ...one, met: false, source: 'text' }));
}

/** One of each kind. A need that keeps a case out comes before one that is met. */
export function needsOfCases(
  trials: readonly Trial[],
  leftOut: readonly LeftOut[],
  mode: Mode,
): Need[] {
  const unmet = leftOut.flatMap(({ needs }) =>
    needs.map((one): Need => ({ ...one, met: false, source: 'cases' })),
  );
  const met = trials
    .flatMap(({ testCase }) => needsOfCase(testCase, mode))
    .filter(({ met }) => met);
  return onePerKind([...unmet, ...met]);
}

/** One of each kind: what is known to be lacking, or else guessed to be, or else met. */
export function joinNeeds(...lists: (readonly Need[])[]): Need[] {
  const rank = ({ met, source }: Need): number => (met ? 2 : source === 'text' ? 1 : 0);
  return onePerKind(lists.flat().sort((a, b) => rank(a) - rank(b)));
}

export function guessNotes(label: string, guessed: readonly Need[]): string[] {
  if (guessed.length === 0) return [];
  return [
    t`${label} seems to need ${wantsInWords(guessed)}, which this test does not provide. That is a guess from its wording, and keeps no case from running.`,
  ];
}
