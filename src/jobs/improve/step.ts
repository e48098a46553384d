import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { sum } from '../../base/values';
import { type CostEstimate, guessedEstimate } from '../../compare/plan/estimate';
import type { ProjectQuote } from '../../compare/plan/quote';
import type { JobControls } from '../../runner/job';
import type { ImproveStepName } from './position';

/** One step of Improve, priced. */
export interface ImproveStep {
  name: ImproveStepName;
  /** What it does, for the quote. */
  text: string;
  estimate: CostEstimate;
  /** The answers and the gradings that it buys, and all its other calls. */
  answers: number;
  gradings: number;
  otherCalls: number;
  notes: string[];
  /** It looks for hard cases, which is done only once. */
  screens?: boolean;
  /** Set once the steps before it are done. It gives the reason if it stops short. */
  take?: (controls: JobControls) => Promise<AssayError | undefined>;
}

export const STEP_TITLES: Record<ImproveStepName, string> = {
  cases: t`Writing cases`,
  compare: t`Scoring the skill`,
  harder: t`Writing harder cases`,
  rules: t`Checking the rules`,
  search: t`Searching`,
};

/** For a step that runs no comparison. */
export function pricedAt({
  calls,
  usd,
}: {
  calls: number;
  usd: number;
}): Omit<ImproveStep, 'name' | 'text'> {
  return { estimate: guessedEstimate(usd), answers: 0, gradings: 0, otherCalls: calls, notes: [] };
}

export function pricedAs(quote: ProjectQuote): Omit<ImproveStep, 'name' | 'text'> {
  const { estimate, answers, gradings, writing, notes } = quote;
  return { estimate, answers, gradings, otherCalls: writing?.calls ?? 0, notes };
}

export const costOfSteps = (steps: readonly ImproveStep[]): number =>
  sum(steps.map(({ estimate }) => estimate.costUsd));
