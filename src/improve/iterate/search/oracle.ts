import { AssayError } from '../../../base/errors';
import type { Note } from '../../../memory/notes';
import type { Prompt } from '../../../runner/task';
import type { SearchCandidate, SearchLog } from '../../../workspace/projects/iteration-log';
import type { Proposal } from './edits';

/** An unsealed case, as the search knows it. */
export interface SearchCase {
  id: string;
  input: string;
  expected: string;
}

/** One scored answer. */
export interface Graded {
  caseId: string;
  score: number;
  output: string;
  /** Each failed check, or why there was no answer. */
  failures: string[];
  dimensions: { key: string; description: string; points: number; max: number; reason: string }[];
}

/** The model or the judge keeps failing on one candidate's answers, and on nothing else. */
export class Unscorable extends AssayError {
  constructor(message: string) {
    super('RESULTS_UNSCORED', message);
  }
}

/**
 * All that the search knows of the world. Each method throws when the run has to stop, and asking
 * again for what was once bought costs nothing, so a round that was cut off is simply played again.
 */
export interface Oracle {
  /** The training and validation cases. There is no way to ask for a sealed one. */
  cases: readonly SearchCase[];
  /** Undefined when the model gave no usable edit of `text`. */
  propose: (
    candidate: SearchCandidate,
    prompt: Prompt,
    text: string,
  ) => Promise<Proposal | undefined>;
  /** How the candidate breaks the author's rules in plain words, if it does. */
  breach: (candidate: SearchCandidate, parent: SearchCandidate) => Promise<string | undefined>;
  /** An answer that could not be scored is left out. */
  test: (candidate: SearchCandidate, caseIds: readonly string[]) => Promise<Graded[]>;
  /** How many more answers the budget pays for, with the proof's share set aside. */
  answersLeft: () => number;
  notes: () => Promise<Note[]>;
  remember: (note: Note) => Promise<void>;
  save: (log: SearchLog) => Promise<void>;
}
