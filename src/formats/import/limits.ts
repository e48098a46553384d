import { Refusal } from './notes';

export const MAX_CASES = 100_000;
export const MAX_BYTES = 100 * 2 ** 20;
const MAX_DEPTH = 64;

export function checkCaseCount(count: number): void {
  if (count > MAX_CASES) throw new Refusal(`it has over ${MAX_CASES.toLocaleString('en')} cases`);
}

/** Counts what a small file grows into, and ends the import at the limit. */
export class SizeAllowance {
  private left = MAX_BYTES;

  /** `when` completes "it is over the limit of 100 MB". */
  constructor(private readonly when: string) {}

  spend(size: number): void {
    this.left -= size;
    if (this.left < 0) {
      throw new Refusal(`it is over the limit of ${MAX_BYTES / 2 ** 20} MB ${this.when}`);
    }
  }

  /** Spends a value's size, with what it shares counted each time, and bounds its nesting. */
  spendOn(value: unknown, depth = 0): void {
    this.spend(typeof value === 'string' ? value.length + 1 : 2);
    if (typeof value !== 'object' || value === null) return;
    if (depth >= MAX_DEPTH) throw new Refusal(`it is nested too deeply (over ${MAX_DEPTH} levels)`);
    if (!Array.isArray(value)) for (const key of Object.keys(value)) this.spend(key.length);
    for (const item of Object.values(value)) this.spendOn(item, depth + 1);
  }
}

export function checkShape(value: unknown): void {
  new SizeAllowance('once its aliases are expanded').spendOn(value);
}
