import type { WorkerKind, WorkerLease, WorkerPool } from '../claude/pool';
import { PromptQueue, type QueuedTask } from './prompt-queue';

interface Job extends QueuedTask {
  kind: WorkerKind | undefined;
  start: (lease: WorkerLease) => void;
}

/** The most calls by which one prompt gets ahead of the first that waits. */
const MOST_LEAD = 8;
/** An answer and its grading. */
const CALLS_AN_ANSWER = 2;
/** A queue for each busy judge. One fixed bound would turn all the workers into judges and back. */
const QUEUE_A_JUDGE = 2;

/** Beside the busy workers, enough to keep a few prompts and the judge warm. */
export const poolSizeFor = (concurrency: number): number =>
  concurrency + Math.max(3, Math.floor(concurrency / 2));

/**
 * Decides which task goes next. Starting a process costs as much as fifteen calls, so a worker
 * stays with its prompt, within two bounds that hold wherever a run stops: no prompt is far ahead
 * of another, and few answers wait for the judge.
 */
export class Scheduler {
  private readonly gradings = new PromptQueue<Job>();
  private readonly others = new PromptQueue<Job>();
  /** Their workers will be needed again, though nothing may be waiting for them now. */
  private readonly judges = new Set<Job['key']>();
  private running = 0;
  private judging = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pool: WorkerPool,
    private readonly concurrency: number,
    /** How many more calls the budget is likely to pay for. */
    private readonly affordable: () => number,
  ) {}

  async run<T>(
    { kind, isGrading }: { kind: WorkerKind | undefined; isGrading: boolean },
    work: (lease: WorkerLease) => Promise<T>,
  ): Promise<T> {
    const lease = await new Promise<WorkerLease>((start) => {
      (isGrading ? this.gradings : this.others).add({ key: kind?.key, kind, start });
      this.dispatch();
    });
    try {
      return await work(lease);
    } finally {
      lease.leave();
      this.running--;
      if (isGrading) this.judging--;
      this.dispatch();
    }
  }

  private dispatch(): void {
    const { pool, gradings, others } = this;
    clearTimeout(this.timer);
    while (this.running < this.concurrency) {
      const lead = this.lead();
      const line = this.isJudgesTurn() ? gradings : others;
      const delay = line === gradings && line.length > 0 ? this.delayForJudge() : 0;
      if (delay > 0) {
        this.timer = setTimeout(() => this.dispatch(), delay);
        return;
      }
      const job = line.take(pool, lead);
      if (!job) return;
      this.running++;
      if (line === gradings) {
        this.judging++;
        this.judges.add(job.key);
      }
      job.start(pool.lease(job.key, (key) => this.judges.has(key) || others.wants(key, lead)));
    }
    this.prepare();
  }

  /** While every lease is taken, starts the processes that would otherwise keep a call waiting. */
  private prepare(): void {
    const { pool, gradings, others } = this;
    if (!pool.isWarm) {
      for (const { kind } of [...gradings.heads, ...others.heads]) if (kind) pool.prepare(kind, 1);
      return;
    }
    const lacking = Math.floor(this.concurrency / CALLS_AN_ANSWER) - this.judging;
    const kind = gradings.heads[0]?.kind;
    if (kind) pool.prepare(kind, Math.min(lacking, gradings.length));
  }

  /**
   * While a judge starts, quick answers pile up. More judges than half of the places would only clear
   * that pile and then stand idle, so a free place waits out the start. Returns for how long.
   */
  private delayForJudge(): number {
    const { pool, gradings, others } = this;
    if (!pool.isWarm || others.length === 0 || this.judging < this.concurrency / CALLS_AN_ANSWER)
      return 0;
    return Math.min(
      ...gradings.heads.map(({ key = '' }) => (pool.hasIdle(key) ? 0 : pool.startingMs(key))),
    );
  }

  private isJudgesTurn(): boolean {
    const { pool, gradings, others } = this;
    if (others.length === 0 || gradings.length > QUEUE_A_JUDGE * this.judging) return true;
    // A grading waits only for a worker that will soon be free.
    const waits = ({ key = '' }: Job): boolean => pool.hasBusy(key) && !pool.hasIdle(key);
    return !gradings.heads.every(waits);
  }

  /** Shrinks as the budget runs out, so that the others can still catch up. */
  private lead(): number {
    if (!this.pool.isWarm) return 0;
    const answers = (this.affordable() - this.gradings.length) / CALLS_AN_ANSWER;
    if (answers >= this.others.length) return MOST_LEAD;
    return Math.min(MOST_LEAD, Math.floor(answers / (2 * this.others.width)));
  }
}
