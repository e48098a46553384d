import { unique } from '../base/values';
import type { RunnableCheck } from '../formats/checks/kinds';
import { DOCUMENT_FILE, documentText } from '../formats/documents/text';
import type { GitRecord } from '../system/checkout/history';
import type { JobFolder } from '../system/sandbox/command';
import { changedPaths } from '../system/snapshot';
import { textOf } from './folder';

/** What an agent did for one case, as checks and the judge see it. */
export interface Work {
  /** The case's files, and the whole folder as the agent left it. Paths have forward slashes. */
  before: ReadonlyMap<string, Buffer>;
  after: ReadonlyMap<string, Buffer>;
  /** In order. One that was denied or blocked never ran. */
  calls: readonly {
    tool: string;
    input: unknown;
    denied: boolean;
    standIn?: { reply: string; outcome: string } | undefined;
  }[];
  git?: GitRecord | undefined;
  /** The parts of its answer, when there are several. */
  messages?: readonly string[] | undefined;
  /** The text of its Word, Excel, PowerPoint and PDF files, from `withDocuments`. */
  documents?: ReadonlyMap<Buffer, string>;
  /** Lays `after` out with all that a list of files lacks: links, modes and installed packages. */
  folder?: JobFolder | undefined;
}

/** Undefined for a binary file. */
export function textIn(bytes: Buffer): string | undefined {
  // A PDF need hold no zero byte, and would pass for text.
  return bytes.toString('latin1', 0, 5) === '%PDF-' ? undefined : textOf(bytes);
}

/** A text file's text, or a document's. */
export const textOrDocument = ({ documents }: Work, bytes: Buffer): string | undefined =>
  documents?.get(bytes) ?? textIn(bytes);

const MOST_DOCUMENTS = 50;

/** The work with the text of the documents that the agent touched, or that a check names. */
export async function withDocuments(work: Work, checks: readonly RunnableCheck[]): Promise<Work> {
  const named = checks.flatMap((check) => ('path' in check ? check.path : fileTargetOf(check)));
  const paths = unique([...named, ...changedPaths(work.before, work.after)]);
  const documents = new Map<Buffer, string>();
  for (const path of paths.filter((one) => DOCUMENT_FILE.test(one)).slice(0, MOST_DOCUMENTS)) {
    for (const bytes of unique([work.before.get(path), work.after.get(path)])) {
      const text = bytes && (await documentText(path, bytes));
      if (bytes && text !== undefined) documents.set(bytes, text);
    }
  }
  return { ...work, documents };
}

export function fileTargetOf(check: RunnableCheck): string[] {
  return 'target' in check && typeof check.target === 'object' ? [check.target.path] : [];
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
