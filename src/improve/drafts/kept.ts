import { locate } from '../../formats/parts/places';
import type { Passage } from '../../workspace/projects/skill-drafts';

/** The kept passages that a text does not have word for word. */
export function missingFrom(content: string, kept: readonly Passage[]): string[] {
  const lines = (text: string): string => text.replace(/[ \t\r]+$/gm, '');
  // In code the indentation is part of the words.
  const isThere = (text: string): boolean =>
    /^\s*(```|~~~)/m.test(text) ? lines(content).includes(lines(text)) : !!locate(content, text);
  return kept.map(({ text }) => text).filter((text) => !isThere(text));
}
