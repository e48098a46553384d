import { setTimeout as sleep } from 'node:timers/promises';
import type { Approval } from '../claude/agent/spec';

/** Puts a question to the user. When `signal` fires, the answer is no longer wanted. */
export type Approver = (approval: Approval, signal: AbortSignal) => Promise<boolean>;

const PATIENCE_MS = 10 * 60_000;

/** Asks about each thing once in a run, one at a time, so that every variant gets the same answer. */
export class Approvals {
  private readonly answers = new Map<string, Promise<boolean>>();
  private last = Promise.resolve(false);

  constructor(
    private approver: Approver | undefined,
    private readonly signal: AbortSignal,
  ) {}

  readonly approve = (approval: Approval): Promise<boolean> => {
    // Writing and editing one file are one question.
    const key = `${String(approval.tool === 'Bash')} ${approval.subject}`;
    const answer = this.answers.get(key) ?? (this.last = this.last.then(() => this.ask(approval)));
    this.answers.set(key, answer);
    return answer;
  };

  private async ask(approval: Approval): Promise<boolean> {
    if (!this.approver || this.signal.aborted) return false;
    const done = new AbortController();
    const signal = AbortSignal.any([this.signal, done.signal]);
    const nobodyIsThere = async (): Promise<boolean> => {
      await sleep(PATIENCE_MS, undefined, { signal });
      this.approver = undefined;
      return false;
    };
    return Promise.race([this.approver(approval, signal), nobodyIsThere()])
      .catch(() => false)
      .finally(() => done.abort());
  }
}
