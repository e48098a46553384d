import { hashOf } from '../base/hash';
import type { Call } from './call';
import type { Cli, CliSession } from './launch';
import { type CallInput, Worker } from './worker';

/** A session with its key. Calls of one kind can share a worker. */
export interface WorkerKind {
  key: string;
  session: CliSession;
  /** In place of the pool's, for a model of another provider. */
  cli?: Cli | undefined;
}

export function kindOf(session: CliSession, route?: { id: string; cli: Cli }): WorkerKind {
  const { model, effort, systemPrompt, schema } = session;
  return {
    key: hashOf(route?.id ?? model, effort, systemPrompt, schema),
    session,
    cli: route?.cli,
  };
}

/** The right to one process, for all the attempts of one task. */
export interface WorkerLease {
  call: (kind: WorkerKind, question: CallInput) => Promise<Call>;
  leave: () => void;
}

export interface WorkerPoolOptions {
  /** The most processes, busy or idle. */
  size: number;
  /** False for one process a call. */
  warm: boolean;
  onFallback: () => void;
  idleMs?: number;
}

interface Member {
  key: string;
  worker: Worker;
  /** Settles once it has forgotten its last call, or has been ended for failing to. */
  ready: Promise<void>;
  born: number;
  wear: number;
  idleTimer?: NodeJS.Timeout;
}

const IDLE_MS = 60_000;
const START_MS = 1000;
/** A worker's memory grows with its calls, and with their text. */
const MOST_CALLS = 250;
const CHARACTERS_A_CALL = 40_000;
/** It reads the user's settings and the date when it starts. */
const MOST_AGE_MS = 30 * 60_000;

/** The workers of one run. */
export class WorkerPool {
  /** Whether a worker serves more than one call. */
  isWarm: boolean;
  /** The longest idle first. */
  private readonly idle = new Set<Member>();
  private readonly seats = new Set<{ key: string | undefined }>();
  private readonly living = new Set<Worker>();
  private readonly lastStarts = new Map<string, number>();
  private isClosed = false;

  constructor(
    private readonly cli: Cli,
    private readonly options: WorkerPoolOptions,
  ) {
    // That limit is on a process, so a worker's calls would add up to it.
    this.isWarm = options.warm && !cli.extraArgs.some((arg) => arg.startsWith('--max-budget-usd'));
  }

  get hasRoom(): boolean {
    return this.idle.size + this.seats.size < this.options.size;
  }

  hasIdle(key: string): boolean {
    return this.idleOf(key) !== undefined;
  }

  hasBusy(key: string): boolean {
    return [...this.seats].some((lease) => lease.key === key);
  }

  /** How much longer the newest worker of this kind may take to start. */
  startingMs(key: string): number {
    return Math.max(0, (this.lastStarts.get(key) ?? 0) + START_MS - Date.now());
  }

  /** An agent gives no key: it brings its own process. Workers that are `wanted` make way last. */
  lease(key: string | undefined, wanted: (key: string) => boolean): WorkerLease {
    let member = key === undefined ? undefined : this.idleOf(key);
    if (member) this.wake(member);
    else if (!this.hasRoom) this.makeWay(wanted);
    const place = { key };
    this.seats.add(place);
    return {
      call: async (kind, question) => {
        await member?.ready;
        let call = member?.worker.isAlive ? await this.ask(member, question) : undefined;
        // One that died while it waited has sent nothing, so that is no attempt.
        if (!call || (isUnheard(call) && !question.signal?.aborted)) {
          member = this.start(kind);
          call = await this.ask(member, question);
        }
        return call;
      },
      leave: () => {
        this.seats.delete(place);
        if (member) this.rest(member);
      },
    };
  }

  /** Starts processes ahead of their calls, while there is room, until `count` wait for such a call. */
  prepare(kind: WorkerKind, count: number): void {
    let waiting = [...this.idle].filter(({ key }) => key === kind.key).length;
    while (waiting++ < count && this.hasRoom && !this.isClosed) this.rest(this.start(kind));
  }

  /** Ends the idle workers now, and the others as their calls finish. */
  drain(): void {
    this.isClosed = true;
    for (const member of this.idle) this.retire(member);
  }

  /** Ends every worker, and waits until they are gone. */
  async close(): Promise<void> {
    this.drain();
    await Promise.all([...this.living].map((worker) => worker.end()));
  }

  private start({ key, session, cli = this.cli }: WorkerKind): Member {
    const worker = new Worker(cli, session);
    const member = { key, worker, ready: Promise.resolve(), born: Date.now(), wear: 0 };
    this.living.add(worker);
    this.lastStarts.set(key, member.born);
    void worker.gone.then(() => {
      this.living.delete(worker);
      this.wake(member);
    });
    return member;
  }

  private async ask(member: Member, question: CallInput): Promise<Call> {
    const { worker } = member;
    const call = await worker.ask(question);
    member.wear += 1 + (question.input.length + call.text.length) / CHARACTERS_A_CALL;
    const isWorn = member.wear >= MOST_CALLS || Date.now() - member.born > MOST_AGE_MS;
    // A rewind goes back to a message of the user's, and would leave a greeting before that.
    const isStained = question.history?.[0]?.role === 'assistant';
    if (this.isWarm && worker.isAlive && !isWorn && !isStained) member.ready = this.rewind(worker);
    else void worker.end();
    return call;
  }

  private async rewind(worker: Worker): Promise<void> {
    if ((await worker.rewind()) !== 'refused' || !this.isWarm) return;
    this.isWarm = false;
    this.options.onFallback();
  }

  private idleOf(key: string): Member | undefined {
    // The latest, so that those which are not needed stay idle and retire.
    return [...this.idle].findLast((member) => member.key === key);
  }

  private makeWay(wanted: (key: string) => boolean): void {
    const idle = [...this.idle];
    const hasTwin = (one: Member): boolean => this.hasBusy(one.key) || this.idleOf(one.key) !== one;
    const least = idle.find(({ key }) => !wanted(key)) ?? idle.find(hasTwin) ?? idle[0];
    if (least) this.retire(least);
  }

  private rest(member: Member): void {
    if (this.isClosed || !member.worker.isAlive) {
      this.retire(member);
      return;
    }
    this.idle.add(member);
    member.idleTimer = setTimeout(() => this.retire(member), this.options.idleMs ?? IDLE_MS);
  }

  private wake(member: Member): void {
    clearTimeout(member.idleTimer);
    this.idle.delete(member);
  }

  private retire(member: Member): void {
    this.wake(member);
    void member.worker.end();
  }
}

/** The CLI names its version at the start of each call, before it sends anything. */
function isUnheard({ error, cliVersion }: Call): boolean {
  return error?.code === 'PROCESS_CRASH' && cliVersion === undefined;
}
