import type { Call } from '../claude/call';

/** What a call has shown of the API's load. */
export type LoadSignal = 'served' | 'pushed back' | undefined;

export function newsOf({ pushedBack, quota, error }: Call): LoadSignal {
  // Fewer calls at a time would not bring a spent quota back.
  if (pushedBack && quota !== 'spent') return 'pushed back';
  return error ? undefined : 'served';
}

export interface ThrottlePermit {
  /** Returns the new limit, when this call's news brought it down among several calls. */
  leave: (news: LoadSignal) => number | undefined;
}

/**
 * How many calls are in flight at once. It halves when the API pushes back, and grows by one
 * after a whole round of calls is served, up to the concurrency that the user set.
 */
export class Throttle {
  /** Infinite while the API has no complaint. */
  private allowed = Infinity;
  private served = 0;
  /** Counts the cuts. Calls that started before one cannot know of it, and cause no other. */
  private era = 0;
  private inFlight = 0;
  private readonly tasks = new Set<{ concurrency: number }>();
  private readonly waiting = new Set<() => void>();

  get limit(): number {
    return Math.min(this.allowed, this.ceiling);
  }

  private get ceiling(): number {
    return Math.max(1, ...[...this.tasks].map(({ concurrency }) => concurrency));
  }

  /** A run that starts alone owes nothing to an earlier one, which may have had another account. */
  forgetIfIdle(): void {
    if (this.tasks.size === 0) this.allowed = Infinity;
  }

  /** Counts a task's run towards the ceiling, also between its attempts. */
  async during<T>(concurrency: number, work: () => Promise<T>): Promise<T> {
    const task = { concurrency };
    this.tasks.add(task);
    this.admit();
    return work().finally(() => this.tasks.delete(task));
  }

  /** Waits its turn. Undefined when `signal` fires first. */
  enter(signal: AbortSignal): Promise<ThrottlePermit | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const giveUp = (): void => {
        this.waiting.delete(go);
        resolve(undefined);
      };
      const go = (): void => {
        signal.removeEventListener('abort', giveUp);
        resolve(this.pass());
      };
      signal.addEventListener('abort', giveUp);
      this.waiting.add(go);
      this.admit();
    });
  }

  private admit(): void {
    for (const go of this.waiting) {
      if (this.inFlight >= this.limit) return;
      this.waiting.delete(go);
      go();
    }
  }

  private pass(): ThrottlePermit {
    const { era } = this;
    this.inFlight++;
    return {
      leave: (news) => {
        const isCut = era === this.era && news === 'pushed back';
        const isFelt = isCut && this.limit > 1 && this.tasks.size > 1;
        if (isCut) this.cut();
        else if (era === this.era && news === 'served') this.climb();
        this.inFlight--;
        this.admit();
        return isFelt ? this.limit : undefined;
      },
    };
  }

  private cut(): void {
    this.allowed = Math.max(1, Math.floor(this.limit / 2));
    this.served = 0;
    this.era++;
  }

  private climb(): void {
    if (++this.served < this.allowed) return;
    this.served = 0;
    this.allowed = this.allowed + 1 >= this.ceiling ? Infinity : this.allowed + 1;
  }
}

/** One for all the runs of this process, since they share an account's rate limit. */
export const THROTTLE = new Throttle();
