import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AssayError } from '../base/errors';

/** Why a run is stopping, and how hard. */
export class StopController {
  /** The first reason given. No call starts once there is one. */
  reason: AssayError | undefined;
  private readonly starts = new AbortController();
  private readonly calls = new AbortController();
  private heldUntil = 0;

  constructor() {
    setMaxListeners(0, this.starts.signal, this.calls.signal);
  }

  /** Fires when the calls in flight must end too. */
  get signal(): AbortSignal {
    return this.calls.signal;
  }

  /** Fires when no more calls may start. */
  get stopped(): AbortSignal {
    return this.starts.signal;
  }

  /** Calls in flight are paid for, so they may finish, unless `graceMs` is given and runs out. */
  stop(reason: AssayError, graceMs?: number): void {
    this.reason ??= reason;
    this.starts.abort();
    if (graceMs === 0) this.calls.abort();
    else if (graceMs) setTimeout(() => this.calls.abort(), graceMs).unref();
  }

  /** Keeps every call from starting for a while. True when that is news: no hold was on, or a far shorter one. */
  hold(ms: number): boolean {
    const isNews = this.heldUntil - Date.now() <= ms / 2;
    this.heldUntil = Math.max(this.heldUntil, Date.now() + ms);
    return isNews;
  }

  /** Waits `ms`, and for any hold to end. False when `signal` fired first: by default, when the run stopped. */
  async clearAfter(ms: number, signal = this.stopped): Promise<boolean> {
    const until = Date.now() + ms;
    while (!signal.aborted) {
      const left = Math.max(until, this.heldUntil) - Date.now();
      if (left <= 0) return true;
      await sleep(left, undefined, { signal }).catch(() => undefined);
    }
    return false;
  }
}
