import { t } from '../base/l10n';
import { plural } from '../base/text';
import { kindOf } from '../compare/kinds';
import { isTooEasy } from '../compare/report/next-step';
import { ScoreTable } from '../compare/report/score-table';
import { ResultStore } from '../compare/result-store';
import { SATURATED_FROM } from '../stats/next-step';
import { rankedSkills } from './analysis/leads';
import { unsealedTrials } from './drafts/sealed';

/** Why an iteration from this source, or else the best, would have few failures to aim at. The sealed cases play no part. */
export function tooEasyToIterate(store: ResultStore, source?: string): string | undefined {
  // A query scores 0 or 100, so a description that misses four in ten has a median of 100.
  if (kindOf(store.project.config).iterates !== 'body') return undefined;
  const table = new ScoreTable(store, unsealedTrials(store.design));
  const variant = rankedSkills(table).find(({ key }) => key === (source ?? key));
  const scores = variant ? table.among([variant]).scores(variant) : [];
  if (!variant || !isTooEasy([scores], table.trials)) return undefined;
  const high = scores.filter((score) => score >= SATURATED_FROM).length;
  return t`These cases are too easy: ${variant.label} already scores ${SATURATED_FROM} or more on ${high} of the ${plural(scores.length, 'case')} that are not held back, so an edit has little to mend. Write harder cases first.`;
}
