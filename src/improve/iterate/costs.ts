import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { dollars, estimateTokens } from '../../base/text';
import { mean } from '../../base/values';
import type { Price } from '../../claude/prices';
import { slotOf } from '../../compare/design';
import { meanCost } from '../../compare/report/bill';
import type { ResultStore } from '../../compare/result-store';
import { estimateCost } from '../../runner/task';
import { unsealedTrials } from '../drafts/sealed';
import type { IterationStart } from './opening';
import { MATERIAL_TOKENS } from './search/prompt';
import { SHOWN } from './search/strategies';

/** In USD. */
export interface Costs {
  /** An answer with its gradings. */
  answer: number;
  /** A proposal, and its check against the author's rules. */
  proposal: number;
}

/** The champion may be longer than its source, and answer at greater length. */
const PROOF_HEADROOM = 1.25;
const GRADES_TOKENS = 500;
const INSTRUCTION_TOKENS = 2000;

/** From what the best source's unsealed results really cost, here or where the cache had them from. */
export function costsOf(
  store: ResultStore,
  { rival, params }: Pick<IterationStart, 'rival' | 'params'>,
  proposer: Price,
): Costs {
  const trials = unsealedTrials(store.design);
  const results = store.design.variants
    .filter(({ key }) => key === rival)
    .flatMap((variant) => trials.flatMap((trial) => store.get(slotOf(variant, trial, 1)) ?? []));
  const sizes = results.map((one) =>
    estimateTokens(one.input + one.expected_output + one.actual_output),
  );
  const material = Math.min(MATERIAL_TOKENS, SHOWN * (mean(sizes) + GRADES_TOKENS));
  const check = params.rules
    ? estimateCost('iterate', 2 * params.max_tokens, proposer, GRADES_TOKENS)
    : 0;
  return {
    answer: meanCost(results),
    proposal:
      estimateCost('iterate', INSTRUCTION_TOKENS + params.max_tokens + material, proposer) + check,
  };
}

/** Before the skill has any results, from the quoted price of one. */
export function guessedCosts(answerUsd: number, skillTokens: number, proposer: Price): Costs {
  const tokens = INSTRUCTION_TOKENS + skillTokens + MATERIAL_TOKENS / 2;
  return { answer: answerUsd, proposal: estimateCost('iterate', tokens, proposer) };
}

/** What is set aside for the champion and its rival to answer the sealed cases. */
export function proofReserve({ answer }: Pick<Costs, 'answer'>, sealed: number): number {
  return PROOF_HEADROOM * 2 * sealed * answer;
}

/** A budget that would not pay for the proof. A front end can offer to raise it. */
export class SmallBudgetError extends AssayError<'BAD_USAGE'> {
  constructor(message: string, neededUsd: number) {
    super('BAD_USAGE', message, t`Raise it to at least ${dollars(1.1 * neededUsd)}.`);
  }
}
