import { type AssayError, type ErrorCode, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural } from '../base/text';
import type { z } from '../base/zod';
import type { AgentSpec } from '../claude/agent/spec';
import type { Call } from '../claude/call';
import { callError } from '../claude/errors';
import type { CliInfo } from '../claude/inspect';
import type { Cli } from '../claude/launch';
import { WorkerPool } from '../claude/pool';
import { jsonSchemaOf, type ParsedReply, readStructured } from '../claude/structured';
import type { Scenario } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import { Approvals, type Approver } from './approvals';
import type { Budget, Reservation } from './budget';
import { type CallRecord, recordOf } from './call-log';
import { type JobControls, PAUSED, STOPPED } from './job';
import { effortFor, type Policy } from './policy';
import { clockTime, limitNear, limitReached } from './quota';
import { askAgain, FATAL, isEmpty, OF_THE_PROMPT, outageBehind, retryDelay } from './retry';
import { poolSizeFor, Scheduler } from './scheduler';
import { type CallRoute, kindFor, Sender } from './send';
import { StopController } from './stop-controller';
import {
  addUsage,
  type CallOutcome,
  type CallTask,
  estimateAgentCost,
  estimateCost,
  NO_USAGE,
  promptTokens,
  TRIGGER_TURNS_GUESS,
  type Usage,
  usageOf,
} from './task';
import { newsOf, THROTTLE } from './throttle';

export interface RunnerOptions {
  cli: Cli;
  info: CliInfo;
  policy: Policy;
  /** Each call adds a line to the workspace's log, with these fields. */
  log: { workspace: Pick<Workspace, 'log'>; fields: object };
  /** For a caller that keeps an account of its own. */
  onCall?: ((record: CallRecord) => Promise<void>) | undefined;
  /** Absent when nobody can be asked about an agent's tool call. */
  approver?: Approver | undefined;
}

const FATAL_GRACE_MS = 6000;
/** Failures in a row on this many subjects are taken for an outage. */
const OUTAGE_SUBJECTS = 3;
/** Outages that say nothing of the next call. */
const OF_ONE_CASE = new Set<ErrorCode>(['SAFETY_FILTER', 'SETUP_FAILED']);
const NO_REWIND = t`This version of Claude Code has to be started again for each call, so the run is slower.`;

interface Form<T> {
  schema?: object;
  spec?: AgentSpec;
  /** An agent in flight waits for it. */
  isAside?: boolean;
  read: (call: Call) => ParsedReply<T>;
}

function formFor<T>(schema: z.ZodType<T>): Form<T> {
  return { schema: jsonSchemaOf(schema), read: (call) => readStructured(call, schema) };
}

type Leased<T> = Form<T> & CallRoute;

type Attempt<T> = { call: Call } & (
  { ok: true; value: T } | { ok: false; error: AssayError; problem?: string; raw?: string }
);

/** The one door to the model: queue, budget, retries and log. Its tasks never reject. */
export class Runner {
  usage: Usage = NO_USAGE;
  private readonly pool: WorkerPool;
  private readonly scheduler: Scheduler;
  readonly budget: Budget;
  private readonly stopper = new StopController();
  private readonly failing = new Map<Scenario, Set<string>>();
  private readonly sender: Sender;
  private readonly closed = new AbortController();
  private readonly closers: (() => Promise<void>)[] = [];
  private hasSucceeded = false;

  constructor(
    private readonly options: RunnerOptions,
    private readonly controls: JobControls,
  ) {
    const { concurrency, warmWorkers } = options.policy;
    this.budget = controls.budget;
    this.pool = new WorkerPool(options.cli, {
      size: poolSizeFor(concurrency),
      warm: warmWorkers,
      onFallback: () => controls.onEvent({ type: 'notice', message: NO_REWIND }),
    });
    this.scheduler = new Scheduler(this.pool, concurrency, () => this.budget.callsLeft);
    this.stopper.stopped.addEventListener('abort', () => this.pool.drain());
    THROTTLE.forgetIfIdle();
    this.sender = new Sender(new Approvals(options.approver, this.stopper.signal).approve);
    this.when(controls.signal, () => this.stopper.stop(STOPPED, 0));
    this.when(controls.pause, () => this.pause());
  }

  /** Why no more calls start, once that is so. */
  get stopReason(): AssayError | undefined {
    return this.stopper.reason;
  }

  /** A call has got through and nothing has stopped the run, so a timeout was no stalled network. */
  get isHealthy(): boolean {
    return this.hasSucceeded && !this.stopReason;
  }

  /** Starts no more calls, and lets those in flight finish. */
  pause(reason: AssayError = PAUSED): void {
    this.stopper.stop(reason);
  }

  /** Stops for want of money. */
  pauseAtBudget(): void {
    this.pause(this.budget.reached);
  }

  text(task: CallTask): Promise<CallOutcome<string>> {
    return this.enqueue(task, { read: ({ text }) => ({ value: text }) });
  }

  /** Has an agent do the task, with nothing but its spec. `task.system` serves only the estimate. */
  agent(task: CallTask, spec: AgentSpec): Promise<CallOutcome<string>> {
    return this.enqueue(task, { spec, read: ({ text }) => ({ value: text }) });
  }

  /** With a spec, an agent works its way to the reply. */
  structured<T>(task: CallTask, schema: z.ZodType<T>, spec?: AgentSpec): Promise<CallOutcome<T>> {
    return this.enqueue(task, { ...formFor(schema), spec });
  }

  /**
   * A call that an agent in flight waits for. It goes in that agent's place, past the queue and
   * past a pause, since it would otherwise wait for the agent.
   */
  aside<T>(task: CallTask, schema: z.ZodType<T>): Promise<CallOutcome<T>> {
    const form = { ...formFor(schema), isAside: true };
    return this.perform(task, { ...form, ...this.routeOf(task, form) });
  }

  /** Whether the model of a scenario can be sent images. */
  canSee(scenario: Scenario): boolean {
    const { info, policy } = this.options;
    return info.model(policy.scenarios[scenario].model).abilities.images !== false;
  }

  /** Has `close` do this too. */
  alsoClose(close: () => Promise<void>): void {
    this.closers.push(close);
  }

  /** Ends the workers. Every run must end with this, once its tasks have. */
  async close(): Promise<void> {
    this.closed.abort();
    await Promise.all([this.pool.close(), ...this.closers.map((close) => close())]);
  }

  private when(signal: AbortSignal, act: () => void): void {
    if (signal.aborted) act();
    signal.addEventListener('abort', act, { signal: this.closed.signal });
  }

  private routeOf<T>(task: CallTask, { schema }: Form<T>): Pick<CallRoute, 'model' | 'kind'> {
    const { info, policy } = this.options;
    const model = info.model(task.model ?? policy.scenarios[task.scenario].model);
    return { model, kind: kindFor(task, model, effortFor(policy, task.scenario), schema) };
  }

  /** Waits `ms`, and for any rate limit. False when the call may no longer start. */
  private clearAfter<T>(ms: number, { isAside }: Form<T>): Promise<boolean> {
    return this.stopper.clearAfter(ms, isAside ? this.stopper.signal : this.stopper.stopped);
  }

  private enqueue<T>(task: CallTask, form: Form<T>): Promise<CallOutcome<T>> {
    const { concurrency } = this.options.policy;
    const { model, kind } = this.routeOf(task, form);
    const job = {
      kind: (form.spec ?? task.thread) ? undefined : kind,
      isGrading: task.scenario === 'scoring',
    };
    return this.scheduler.run(job, (lease) =>
      THROTTLE.during(concurrency, () => this.perform(task, { ...form, model, kind, lease })),
    );
  }

  private async perform<T>(task: CallTask, form: Leased<T>): Promise<CallOutcome<T>> {
    const { retries } = this.options.policy.scenarios[task.scenario];
    const faults: ErrorCode[] = [];
    let [usage, input] = [NO_USAGE, task.input];
    let delay: number | undefined = 0;
    while (await this.clearAfter(delay, form)) {
      const attempt = await this.attempt({ ...task, input }, form);
      if (!attempt) break;
      usage = addUsage(usage, usageOf(attempt.call));
      if (attempt.ok) {
        this.hasSucceeded ||= !isEmpty(attempt.call);
        this.failing.delete(task.scenario);
        return { ...attempt, usage };
      }
      if (attempt.error === STOPPED) break;

      faults.push(attempt.error.code);
      delay = task.thread ? undefined : retryDelay(faults, attempt.call, retries);
      if (delay === undefined) {
        this.giveUp(task, attempt.error, attempt.call);
        return { ...attempt, usage };
      }
      if (attempt.error.code === 'RATE_LIMITED') this.waitOutLimit(delay);
      if (attempt.problem) input = askAgain(task.input, attempt.problem);
    }
    return { ok: false, error: STOPPED, usage };
  }

  /** One call, paid from the budget and logged. Undefined when the run stopped instead. */
  private async attempt<T>(task: CallTask, form: Leased<T>): Promise<Attempt<T> | undefined> {
    const reservation = await this.reserve(task, form);
    if (!reservation) {
      this.pauseAtBudget();
      return undefined;
    }
    const call = await this.sendInTurn(task, form, reservation);
    if (!call) {
      reservation.settle(0);
      return undefined;
    }
    // A call that timed out or broke off midway has cost something, even if nothing was metered.
    const isUntold =
      call.costUsd === 0 && (call.error?.code === 'CLI_TIMEOUT' || !!call.run?.turns);
    reservation.settle(isUntold ? undefined : call.costUsd);
    this.usage = addUsage(this.usage, usageOf(call));
    const isExtra = call.quota === 'spent' && !call.error;
    if ((call.quota === 'near' || isExtra) && !this.controls.isWarned)
      this.pause(limitNear(call.resetsAt, isExtra));

    const attempt = this.read(task, call, form);
    const record = recordOf(task, call, attempt.ok ? undefined : attempt.error);
    await this.keep(record).catch((error: unknown) => this.pause(toAssayError(error)));
    return attempt;
  }

  private async keep(record: CallRecord): Promise<void> {
    const { log, onCall } = this.options;
    this.controls.onEvent({ type: 'call', record });
    await onCall?.(record);
    await log.workspace.log({ ...log.fields, ...record });
  }

  private reserve<T>(
    task: CallTask,
    { spec, kind, isAside, model: { price } }: Leased<T>,
  ): Promise<Reservation | undefined> {
    const tokens = promptTokens(task);
    if (isAside)
      return Promise.resolve(
        this.budget.reserveWithin(task.scenario, estimateCost(task.scenario, tokens, price)),
      );
    if (!spec)
      return this.budget.reserve(task.scenario, estimateCost(task.scenario, tokens, price), {
        prompt: kind.key,
      });
    const turns = spec.stopAtChoice ? TRIGGER_TURNS_GUESS : undefined;
    const estimate = Math.min(estimateAgentCost(tokens, price, turns), spec.maxCostUsd);
    return this.budget.reserve('agent', estimate, { ceiling: spec.maxCostUsd });
  }

  private async sendInTurn<T>(
    { scenario, input, images, history }: CallTask,
    form: Leased<T>,
    { meter }: Reservation,
  ): Promise<Call | undefined> {
    const pass = form.isAside ? undefined : await THROTTLE.enter(this.stopper.stopped);
    if (!pass && !form.isAside) return undefined;
    const timeoutMs = this.options.policy.scenarios[scenario].timeoutSeconds * 1000;
    const question = {
      input,
      images,
      history,
      timeoutMs,
      signal: this.stopper.signal,
      mayGoOn: meter,
    };
    let call: Call | undefined;
    try {
      // A rate limit may have been met while this call waited its turn.
      if (await this.clearAfter(0, form)) call = await this.sender.send(form, question);
    } catch (error) {
      this.stopper.stop(toAssayError(error), FATAL_GRACE_MS);
    }
    const limit = pass?.leave(call && newsOf(call));
    if (limit) {
      const message = t`The API is busy. Slowing to ${plural(limit, 'call')} at a time.`;
      this.controls.onEvent({ type: 'notice', message });
    }
    return call;
  }

  private read<T>(task: CallTask, call: Call, form: Form<T>): Attempt<T> {
    if (call.error && this.stopper.signal.aborted && call.error.code === 'PROCESS_CRASH') {
      return { ok: false, call, error: STOPPED };
    }
    if (call.error && call.error.code !== 'OUTPUT_PARSE_FAILED') {
      return { ok: false, call, error: call.error };
    }
    const outage = outageBehind(task, call);
    if (outage) return { ok: false, call, error: outage };
    const reading = form.read(call);
    if ('value' in reading) return { ok: true, call, value: reading.value };
    const error = callError('OUTPUT_PARSE_FAILED', reading.problem);
    return { ok: false, call, error, ...reading };
  }

  private waitOutLimit(ms: number): void {
    if (!this.stopper.hold(ms)) return;
    const until = Date.now() + ms;
    const message = t`The API is limiting the rate of calls. Waiting ${Math.round(ms / 1000)} s, until ${clockTime(new Date(until))}.`;
    this.controls.onEvent({ type: 'wait', message, until });
  }

  private giveUp(
    { scenario, subject }: CallTask,
    error: AssayError,
    { quota, resetsAt }: Call,
  ): void {
    if (FATAL.has(error.code)) this.stopper.stop(error, FATAL_GRACE_MS);
    else if (error.code === 'BUDGET_REACHED') this.pauseAtBudget();
    else if (error.code === 'RATE_LIMITED')
      this.pause(quota === 'spent' && resetsAt ? limitReached(resetsAt) : error);
    else if (!OF_THE_PROMPT.has(error.code) && !OF_ONE_CASE.has(error.code)) {
      const subjects = (this.failing.get(scenario) ?? new Set<string>()).add(subject);
      this.failing.set(scenario, subjects);
      if (subjects.size >= OUTAGE_SUBJECTS) this.pause(error);
    }
  }
}
