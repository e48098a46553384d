import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import { round } from '../../base/values';
import { describeCheck } from '../../formats/checks/describe';
import { outcomeOf } from '../../grading/score';
import { CONTROL, controlInWords, labelIn, type Trial, type Variant } from '../design';
import type { Verdict } from './report';
import type { ScoreTable } from './score-table';

const SHOWN = 3;

/** More than the rubric's noise, and less than a failed assertion usually costs. */
const MUCH = 15;
const MOST_WORSE = 10;

/** The cases on which two variants differ most, with the reason that the lower one lost. */
export function largestDifferences(
  table: ScoreTable,
  leader: Variant,
  rival: Variant,
): Verdict['differences'] {
  return differencesOf(table, leader, rival, (gap) => gap !== 0, SHOWN);
}

/** The cases on which the leader is far behind, which a mean hides. */
export function muchWorseCases(
  table: ScoreTable,
  leader: Variant,
  rival: Variant,
): Verdict['differences'] {
  return differencesOf(table, leader, rival, (gap) => gap <= -MUCH, MOST_WORSE);
}

function differencesOf(
  table: ScoreTable,
  leader: Variant,
  rival: Variant,
  counts: (gap: number) => boolean,
  most: number,
): Verdict['differences'] {
  if (!table.started.includes(leader) || !table.started.includes(rival)) return [];
  return table.compared
    .map((trial) => ({
      trial,
      gap: (table.score(leader, trial) ?? 0) - (table.score(rival, trial) ?? 0),
    }))
    .filter(({ gap }) => counts(gap))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap))
    .slice(0, most)
    .map(({ trial, gap }) => ({
      case_id: trial.id,
      name: trial.testCase.name || trial.id,
      title: trial.title,
      gap: round(gap, 1),
      why: oneLine(
        gap > 0 ? whyLower(table, trial, rival, leader) : whyLower(table, trial, leader, rival),
        300,
      ),
    }));
}

function whyLower(table: ScoreTable, trial: Trial, lower: Variant, higher: Variant): string {
  const label = lower === CONTROL ? controlInWords(table.store.design) : lower.label;
  const entries = table.entries(lower, trial);
  for (const { standing } of entries) {
    if (standing.state === 'failed') return t`${label} scored 0. ${standing.why}`;
  }
  for (const { slot } of [...entries, ...table.entries(higher, trial)]) {
    const override = table.store.review(slot)?.override;
    if (override)
      return t`You set the score of ${labelIn(table.store.design, slot.of)}: ${override.note}`;
  }
  const graded = entries.find(({ standing }) => standing.state === 'scored')?.result;
  for (const check of trial.checks) {
    const own = outcomeOf(graded, trial, check);
    const isPassed = table
      .entries(higher, trial)
      .some(({ result }) => outcomeOf(result, trial, check)?.passed);
    if (own?.passed === false && isPassed)
      return t`${label} failed "${describeCheck(check)}": ${own.reason}`;
  }

  const lost = (key: string): number =>
    table.points(higher, trial, key) - table.points(lower, trial, key);
  const [worst] = trial.rubric.dimensions.toSorted((a, b) => lost(b.key) - lost(a.key));
  if (!worst) return '';
  const reason = graded?.score_reasons[worst.key];
  return t`${label} lost most on ${term(worst.name).toLowerCase()}${reason ? `: ${reason}` : '.'}`;
}
