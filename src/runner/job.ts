import { AssayError, type ErrorCode } from '../base/errors';
import { t } from '../base/l10n';
import type { QuotedSkill } from '../formats/needs/need';
import type { JobScope } from '../workspace/jobs';
import type { Halt } from '../workspace/projects/project-config';
import type { Workspace } from '../workspace/workspace';
import type { Budget } from './budget';
import type { CallRecord } from './call-log';
import type { RunContext } from './context';
import { resetOf } from './quota';

/** Any paid work, checked and priced. Nothing has been written or bought until `accept`. */
export interface Job<T> {
  quote: JobQuote;
  /** What it would execute. It needs the user's consent to that, in `RunContext.consent`. */
  commands?: Commands | undefined;
  /** It can be planned again without them. */
  canSkipCommands?: boolean | undefined;
  accept: () => Promise<AcceptedJob<T>>;
}

export interface JobQuote {
  name: string;
  /** When false there is nothing to pay, so nothing to ask. */
  isPaid: boolean;
  rows: [label: string, value: string][];
  notes: string[];
  /** A job that is being resumed is no longer the work that the user agreed to. */
  hasChanged?: boolean;
  /** Set in a check. */
  skills?: QuotedSkill[];
  /** The same for a program. It is a public format. */
  json?: object;
}

export interface AcceptedJob<T> {
  workspace: Workspace;
  scope: JobScope;
  /** It is quickly asked for again, so it is kept for resuming only after a pause or a crash. */
  isBrief?: boolean | undefined;
  /** Does whatever is still lacking. Starting, resuming and recovering from a crash are all this. */
  run: (context: RunContext, controls: JobControls) => Promise<JobResult<T>>;
}

export interface JobResult<T> {
  value: T;
  /** How it ended, and the file that it made for the user to look at. */
  sentence: string;
  file?: string | undefined;
  /** Why it ended early. */
  stop?: AssayError | undefined;
  /** Given when that is not the same as having a `stop`. */
  hasWorkLeft?: boolean | undefined;
}

export interface JobControls {
  /** Ends the work now, with the calls in flight. */
  signal: AbortSignal;
  /** Ends it once the calls in flight have finished. */
  pause: AbortSignal;
  budget: Budget;
  /** The user has been told that their subscription's limit is near, and chose to go on. */
  isWarned: boolean;
  onEvent: (event: JobEvent) => void;
}

/** For a call that the user waits for, such as a turn of a chat. It has nothing to pause or to resume. */
export function loneControls(
  budget: Budget,
  signal: AbortSignal,
  onNotice?: (message: string) => void,
): JobControls {
  const onEvent = (event: JobEvent): void => {
    if ('message' in event) onNotice?.(event.message);
  };
  return { budget, signal, pause: new AbortController().signal, isWarned: true, onEvent };
}

export type JobEvent =
  /** It has turned to this project. */
  | { type: 'project'; dir: string; isSimulated: boolean }
  /** Counting a large project's results takes time, so it is left to those who show them. */
  | {
      type: 'progress';
      count: () => { done: number; total: number };
      /** The label of the variant that is ahead so far. */
      leader?: () => string | undefined;
    }
  /** In place of that, from work whose end is not known beforehand. */
  | { type: 'step'; message: string }
  | { type: 'call'; record: CallRecord }
  | { type: 'notice'; message: string }
  /** No call starts before then. The message says why, and until when. */
  | { type: 'wait'; message: string; until: number };

/** What a job would execute on this machine, for the user to allow. */
export interface Commands {
  /** Changes with any command, test or file. Consent is given to this. */
  digest: string;
  /** Each distinct command, with how many cases run it. */
  lines: string[];
  /** Every command, test and file in full. */
  listing: string;
  /** With no name, `why` says why there is none. */
  sandbox: { name: string | null; why: string };
  /** Whether any of them needs that sandbox, and which run outside it whatever it is. */
  confined: boolean;
  unconfined: string[];
  /** The hosts that agents may reach, and the files from elsewhere that models are given. */
  access?: string[];
  /** The run can do without them: none tests an answer's code, and none is a hook under test. */
  optional: boolean;
  /** They run the user's own code, and none of a model's. */
  isUsersCode?: boolean;
  /** Warns of programs that are needed and not installed. */
  notes: string[];
}

export const PAUSED = new AssayError('PAUSED', t`The run was paused.`);
export const STOPPED = new AssayError('CANCELLED', t`The run was stopped.`);

/** The user paused or stopped it, and needs no telling. */
export const isUsersDoing = ({ code }: AssayError): boolean =>
  code === 'PAUSED' || code === 'CANCELLED';

const PAUSES: ErrorCode[] = ['PAUSED', 'BUDGET_REACHED', 'RATE_LIMITED', 'LIMIT_NEAR'];

/** How a run's end is recorded. */
export function endingOf(stop: AssayError | undefined): {
  status: 'completed' | 'paused' | 'interrupted';
  halt: Halt | null;
} {
  if (!stop) return { status: 'completed', halt: null };
  return {
    status: PAUSES.includes(stop.code) ? 'paused' : 'interrupted',
    halt: { code: stop.code, message: stop.advice, resets_at: resetOf(stop)?.toISOString() },
  };
}
