import { estimateTokens } from '../base/text';
import { sum } from '../base/values';
import { wordsOf } from '../base/words';

export const NOTE_TYPES = ['user', 'feedback', 'project', 'reference'] as const;

/** One thing worth remembering. */
export interface Note {
  /** Unique, and safe as a file's name. */
  name: string;
  type: (typeof NOTE_TYPES)[number];
  /** Its line in the index. */
  summary: string;
  body: string;
}

/** The index for a prompt: the latest notes that fit into so many tokens. */
export function indexWithin(notes: readonly Note[], tokens: number): string {
  const leftOut = (count: number): string => `(${count} earlier notes are left out.)`;
  let room = tokens - estimateTokens(leftOut(notes.length));
  const lines = notes.map(({ summary }) => `- ${summary}`).reverse();
  const fitting = lines.filter((line) => (room -= estimateTokens(`${line}\n`)) >= 0).reverse();
  const lacking = notes.length - fitting.length;
  return [...(lacking > 0 ? [leftOut(lacking)] : []), ...fitting].join('\n');
}

/** The notes that share the most telling words with a text. A word tells more, the fewer notes have it. */
export function relevantTo(notes: readonly Note[], text: string, most: number): Note[] {
  const wanted = new Set(wordsOf(text));
  const shared = notes.map((note) => ({
    note,
    words: new Set(wordsOf(note.body).filter((word) => wanted.has(word))),
  }));
  const weightOf = (word: string): number =>
    Math.log((notes.length + 1) / shared.filter(({ words }) => words.has(word)).length);
  return shared
    .map(({ note, words }) => ({ note, weight: sum([...words].map(weightOf)) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, most)
    .map(({ note }) => note);
}
