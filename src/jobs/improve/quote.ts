import { t } from '../../base/l10n';
import { dollars, oneLine } from '../../base/text';
import { round, sum, unique } from '../../base/values';
import { sumEstimates } from '../../compare/plan/estimate';
import { jobQuoteOf } from '../../compare/plan/quote-text';
import { isScreened } from '../../compare/report/next-step';
import type { JobQuote } from '../../runner/job';
import type { Improvement } from './ending';
import { type ImprovePosition, type Improving, isFinished, nameOfImprovement } from './position';
import type { ImproveStep } from './step';
import type { StepsLeft } from './steps';

/** One quote for all the steps. Its first rows say what each does and costs. */
export function quoteOfSteps(
  { context: { budgetUsd }, entry }: Improving,
  { lacking, store, unusable = [], comparison: { design, policy, info } }: ImprovePosition,
  { steps, search, quote }: StepsLeft,
  hasChanged: boolean,
): JobQuote {
  const total = (of: (step: ImproveStep) => number): number => sum(steps.map(of));
  const estimate = sumEstimates(steps.map((step) => step.estimate));
  const [low, high] = estimate.rangeUsd;
  const isScored = store !== undefined && isFinished(store);
  const notes = [
    hasChanged &&
      t`The skill or its cases have changed since this stopped, so it starts again from them as they are now.`,
    t`Your skill's file is not changed. You review the result as a diff, and apply it yourself.`,
    !isScored && t`It stops before the search if the skill leaves nothing to gain.`,
    !isScored &&
      !steps.some(({ screens }) => screens) &&
      !isScreened(design.trials) &&
      t`If the cases turn out too easy, harder ones are written first. That costs more than is shown, within the same budget.`,
    ...unusable.map(
      ({ name }) =>
        t`None of the cases in "${oneLine(name)}" can be run here, so they are not used.`,
    ),
    ...steps.flatMap((step) => step.notes),
  ];
  const whole = jobQuoteOf({
    ...quote,
    name: nameOfImprovement(entry),
    isRace: false,
    rubrics: lacking ? '' : quote.rubrics,
    answers: total(({ answers }) => answers),
    gradings: total(({ gradings }) => gradings),
    cached: isScored ? { answers: 0, gradings: 0 } : quote.cached,
    writing: {
      what: 'edits',
      calls: total(({ otherCalls }) => otherCalls),
      model: info.model(policy.scenarios.iterate.model).id,
    },
    estimate: {
      ...estimate,
      learntFrom: Math.max(...steps.map((step) => step.estimate.learntFrom)),
      // The search is fitted to what is left of the budget.
      rangeUsd: [low, Math.max(estimate.costUsd, Math.min(budgetUsd, high))],
    },
    detectableGap: search.detectableGap,
    isNoiseMeasured: false,
    skills: undefined,
    notes: unique(notes.filter((note) => note !== false)),
  });
  const rows = steps.map(({ text, estimate: { costUsd } }, index): [string, string] => [
    t`Step ${index + 1}`,
    costUsd > 0 ? t`${text} (about ${dollars(costUsd)})` : t`${text} (already paid for)`,
  ]);
  const listed = steps.map(({ name, text, estimate: { costUsd } }) => ({
    step: name,
    text,
    cost_usd: round(costUsd, 4),
  }));
  // The total comes first. The steps take the place of the row that says what a comparison compares.
  const [, ...usual] = whole.rows;
  const cost = usual.filter(([label]) => label === t`Cost`);
  return {
    ...whole,
    rows: [...cost, ...rows, ...usual.filter((row) => !cost.includes(row))],
    json: { ...whole.json, steps: listed },
  };
}

/** When Improve has nothing to buy. */
export function emptyQuote({ entry }: Improving, { report }: Improvement): JobQuote {
  const [name, notes] = [nameOfImprovement(entry), [report.text]];
  const json = { name, calls: 0, cost_usd: 0, steps: [], notes };
  return { name, notes, json, isPaid: false, rows: [] };
}
