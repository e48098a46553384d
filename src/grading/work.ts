import { textOf } from './folder';

/** What an agent did for one case, as checks and the judge see it. */
export interface Work {
  /** The case's files, and the whole folder as the agent left it. Paths have forward slashes. */
  before: ReadonlyMap<string, Buffer>;
  after: ReadonlyMap<string, Buffer>;
  /** In order. One that was denied or blocked never ran. */
  calls: readonly { tool: string; input: unknown; denied: boolean }[];
  /** The parts of its answer, when there are several. */
  messages?: readonly string[] | undefined;
}

/** Undefined for a binary file. */
export function textIn(bytes: Buffer): string | undefined {
  // A PDF need hold no zero byte, and would pass for text.
  return bytes.toString('latin1', 0, 5) === '%PDF-' ? undefined : textOf(bytes);
}

export const isBinary = (bytes: Buffer): boolean => textIn(bytes) === undefined;

export function addedPaths({ before, after }: Work): string[] {
  return [...after.keys()].filter((path) => !before.has(path)).sort();
}

/** Whether the agent added, changed or deleted it. */
export function isTouched({ before, after }: Work, path: string): boolean {
  const [old, now] = [before.get(path), after.get(path)];
  return old && now ? !old.equals(now) : old !== now;
}
