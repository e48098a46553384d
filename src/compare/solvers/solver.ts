import type { Price } from '../../claude/prices';
import type { RunContext } from '../../runner/context';
import type { CallKind, PastCalls } from '../../runner/history';
import type { Runner } from '../../runner/runner';
import type { CallOutcome, CallTask } from '../../runner/task';
import type { CachedAnswer } from '../../workspace/cache';
import type { CheckResult, Result } from '../../workspace/projects/results';
import type { Design, Slot, Trial } from '../design';

/** How a variant answers a case. */
export interface Solver {
  /** Its calls are logged under this, and later quotes learn from them. */
  kind: Exclude<CallKind, 'grading'>;
  /** What the model is sent for a case. */
  messageOf: (trial: Trial) => string;
  /** All of a case that can change the answer. */
  cacheKey: (trial: Trial) => string;
  /** The likely cost of one answer, and the tokens that the judge will read of it. */
  estimate: (basis: AnswerBasis) => { usd: number; judgedTokens: number };
  guessedSeconds: number;
  /** Throws unless all that it would execute is allowed and can run. */
  open: (context: RunContext, design: Design) => Promise<Solve>;
  /** Whether the model's last reply was empty. */
  endedEmpty: (answer: Pick<CachedAnswer, 'text' | 'run'>) => boolean;
  /** Decides a result's checks, where they are not about its text or its files. */
  decide?: (trial: Trial, result: Result) => CheckResult[];
}

export interface AnswerBasis {
  design: Design;
  /** Of the skill and the case. */
  tokens: number;
  price: Price;
  past: PastCalls | undefined;
}

export type Solve = (runner: Runner, task: CallTask, slot: Slot) => Promise<Solution>;

interface Solution extends Pick<CachedAnswer, 'text' | 'run'> {
  outcome: CallOutcome<string>;
}
