import { t } from '../../base/l10n';
import { signed } from '../../base/text';
import { mean } from '../../base/values';
import { estimateChange } from '../../stats/interval';
import type { Result } from '../../workspace/projects/results';
import { CONTROL, controlInWords, type Variant } from '../design';
import { answerCost } from './bill';
import type { Gap, TurnsAndCost } from './report';
import type { ScoreTable } from './score-table';

const FEWEST_CASES = 2;

/**
 * Instructions often leave the score alone, and change how long the work takes. They are held
 * against the control, or else against the first variant, which is the text before an edit.
 */
export function turnsAndCostOf(table: ScoreTable, variant: Variant): TurnsAndCost | null {
  const { variants } = table.store.design;
  const other = variants.find((one) => one === CONTROL) ?? variants[0];
  if (variant.native?.skill.place === undefined || !other || other === variant) return null;
  const resultsOf = (one: Variant): Result[][] =>
    table.compared.map((trial) =>
      table.counted(one, trial).flatMap(({ result }) => (result?.agent ? result : [])),
    );
  const [own, others] = [resultsOf(variant), resultsOf(other)];
  const isPaired = (_: unknown, at: number): boolean =>
    Boolean(own[at]?.length && others[at]?.length);
  if (own.filter(isPaired).length < FEWEST_CASES) return null;

  const changeIn = (measure: (result: Result) => number): Gap | null => {
    const byCase = (all: Result[][]): number[] =>
      all.filter(isPaired).map((repeats) => mean(repeats.map(measure)));
    const change = estimateChange(byCase(own), byCase(others));
    if (!change) return null;
    const [low, high] = change.interval;
    return { mean: Math.round(change.mean), interval: [Math.floor(low), Math.ceil(high)] };
  };
  const [turns, cost] = [changeIn(({ agent }) => agent?.turns ?? 0), changeIn(answerCost)];
  const rival = other === CONTROL ? controlInWords(table.store.design) : other.label;
  const sentences = [
    turns &&
      inWords(turns, {
        less: t`${variant.label} takes ${-turns.mean}% fewer turns than ${rival}`,
        more: t`${variant.label} takes ${turns.mean}% more turns than ${rival}`,
        same: t`${variant.label} and ${rival} do not clearly differ in turns`,
      }),
    cost &&
      inWords(cost, {
        less: t`It costs ${-cost.mean}% less`,
        more: t`It costs ${cost.mean}% more`,
        same: t`They do not clearly differ in cost`,
      }),
  ];
  return { against: other.key, turns, cost, sentence: sentences.filter(Boolean).join(' ') };
}

function inWords(
  { interval: [low, high] }: Gap,
  { less, more, same }: Record<'less' | 'more' | 'same', string>,
): string {
  const [from, to] = [low, high].map((end) => signed(end).replace(/\.0$/, ''));
  const finding = high < 0 ? less : low > 0 ? more : same;
  return t`${finding} (the change is probably between ${from ?? ''}% and ${to ?? ''}%).`;
}
