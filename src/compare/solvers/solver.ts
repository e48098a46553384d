import { AssayError } from '../../base/errors';
import type { Price } from '../../claude/prices';
import type { RunContext } from '../../runner/context';
import type { CallKind, PastCalls } from '../../runner/history';
import type { Runner } from '../../runner/runner';
import type { CallOutcome, CallTask } from '../../runner/task';
import type { CachedAnswer } from '../../workspace/cache';
import type { CheckResult, Result } from '../../workspace/projects/results';
import { CaseConversation, type Effort } from '../conversation/conversation';
import type { Design, Slot, Trial } from '../design';
import { CaseFolders, type SetUp } from '../folder/case-folders';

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
  open: (context: RunContext, design: Design, tools: FolderTools) => Promise<Solve>;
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

/** What an agent's folder takes beyond the case's own files. */
export interface FolderTools {
  folders: CaseFolders;
  setUp: SetUp;
}

export type Solve = (
  runner: Runner,
  task: CallTask,
  slot: Slot,
  conversation: CaseConversation,
) => Promise<Solution>;

export interface Solution extends Effort, Pick<CachedAnswer, 'text' | 'run'> {
  error?: AssayError | undefined;
  /** The last call. A conversation that was only found to be over needs none. */
  call?: CallOutcome<unknown>['call'];
}
