import type { WorkerPool } from '../claude/pool';

export interface QueuedTask {
  /** Tickets with one key can share a worker. An agent's has none. */
  key: string | undefined;
}

/** What the line needs to know of the pool. */
type Workers = Pick<WorkerPool, 'hasRoom' | 'hasIdle' | 'hasBusy'>;

interface Group<T> {
  key: string | undefined;
  waiting: { ticket: T; place: number }[];
  /** The places of those that went before an earlier ticket which still waits. */
  ahead: number[];
}

const placeOf = ({ waiting }: Group<unknown>): number => waiting[0]?.place ?? Infinity;

/** Tickets in the order of their arrival, which one with a worker ready may overtake, a little. */
export class PromptQueue<T extends QueuedTask> {
  length = 0;
  private readonly groups = new Map<string | undefined, Group<T>>();
  private arrivals = 0;

  /** How many keys are waiting. */
  get width(): number {
    return this.inOrder().length;
  }

  /** The first ticket of each key, in order. */
  get heads(): T[] {
    return this.inOrder().flatMap(({ waiting }) => waiting[0]?.ticket ?? []);
  }

  add(ticket: T): void {
    const { key } = ticket;
    const group = this.groups.get(key) ?? { key, waiting: [], ahead: [] };
    this.groups.set(key, group);
    group.waiting.push({ ticket, place: this.arrivals++ });
    this.length++;
  }

  /** Whether a ticket with this key could go now. */
  wants(key: string, lead: number): boolean {
    return this.eligible(lead).some((group) => group.key === key);
  }

  /** The ticket that costs least to start, among those whose key is fewer than `lead` ahead. */
  take(workers: Workers, lead: number): T | undefined {
    const groups = this.eligible(lead);
    const isReady = ({ key }: Group<T>): boolean => key === undefined || workers.hasIdle(key);
    const isUnserved = ({ key }: Group<T>): boolean => key === undefined || !workers.hasBusy(key);
    // While there is room, every key gets a worker of its own and the order is kept.
    const cheap = groups.find(workers.hasRoom ? (one) => isReady(one) || isUnserved(one) : isReady);
    const group = cheap ?? groups.find(isUnserved) ?? groups[0];
    const taken = group?.waiting.shift();
    if (!group || !taken) return undefined;
    this.length--;
    group.ahead.push(taken.place);
    this.catchUp();
    return taken.ticket;
  }

  private inOrder(): Group<T>[] {
    const groups = [...this.groups.values()].filter(({ waiting }) => waiting.length > 0);
    return groups.sort((a, b) => placeOf(a) - placeOf(b));
  }

  private eligible(lead: number): Group<T>[] {
    return this.inOrder().filter(({ ahead }, rank) => rank === 0 || ahead.length < lead);
  }

  private catchUp(): void {
    const front = Math.min(...[...this.groups.values()].map(placeOf));
    for (const group of this.groups.values()) {
      group.ahead = group.ahead.filter((place) => place > front);
      if (group.waiting.length + group.ahead.length === 0) this.groups.delete(group.key);
    }
  }
}
