import { t } from '../../base/l10n';
import { dollars } from '../../base/text';
import type { ProjectQuote } from '../../compare/plan/quote';
import { SmallBudgetError } from '../../improve/iterate/costs';
import { isSearching } from '../../improve/iterate/plan';
import { comparingStep, rulesStep, writingStep } from './first-steps';
import { type ImprovePosition, type Improving, isFinished } from './position';
import { roundsWanted, searchGuesser, type SearchStep, searchStep } from './search-step';
import { costOfSteps, type ImproveStep } from './step';

/** What Improve has left to do, in its order. */
export interface StepsLeft {
  steps: ImproveStep[];
  search: SearchStep;
  /** Of the comparison, which says who answers and who pays. */
  quote: ProjectQuote;
}

/** Hard cases and the rules' findings guide the search, and are not worth having if they leave it fewer rounds than this. */
const FEWEST_ROUNDS = 4;

/** Fits the steps to the budget. The search gets what the others leave, and its test is always paid for. */
export async function stepsLeft(
  work: Improving,
  position: ImprovePosition,
  budgetUsd: number,
): Promise<StepsLeft> {
  const { lacking, store } = position;
  const finished = store && isFinished(store) ? store : undefined;
  const { quote, ...comparing } = await comparingStep(work, position);
  const hasBegun = finished && (await isSearching(finished.project));
  const [guess, rules] = await Promise.all([
    searchGuesser(work, position),
    hasBegun || work.done.has('rules') ? undefined : rulesStep(work, position),
  ]);
  const isAmple = (before: ImproveStep[]): boolean =>
    guess(budgetUsd - costOfSteps(before)).rounds >=
    Math.min(FEWEST_ROUNDS, roundsWanted(work.scope));

  const before: ImproveStep[] = finished ? [] : [comparing];
  if (lacking) {
    const hard = await writingStep(work, position, lacking, true);
    const mustBeHard = lacking.why === 'harder' || isAmple([hard, ...before]);
    before.unshift(mustBeHard ? hard : await writingStep(work, position, lacking, false));
  }
  if (rules && isAmple([...before, rules])) before.push(rules);

  const leftUsd = budgetUsd - costOfSteps(before);
  const search = finished ? await searchStep(work, finished, leftUsd) : guess(leftUsd);
  if (!finished && search.rounds < 1)
    throw new SmallBudgetError(
      t`A budget of ${dollars(budgetUsd)} does not pay for scoring ${work.entry.name}, one round of the search, and the test of its result. With fewer cases (--cases in the terminal) it would cost less, and only a larger gain could be shown.`,
      costOfSteps(before) + search.leastUsd,
    );
  return { steps: [...before, search], search, quote };
}
