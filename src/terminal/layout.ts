import { stringWidth } from '../base/lazy/string-width';
import { oneLine, printable } from '../base/text';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => string;
  right?: boolean;
  widest?: number;
}

const WIDEST_CELL = 60;

/** Columns line up for Chinese too, and no cell can send the terminal a control code. */
export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const laidOut = columns.map(({ title, cell, right, widest = WIDEST_CELL }) => {
    const texts = [title, ...rows.map((row) => oneLine(cell(row), widest))];
    const width = Math.max(...texts.map((text) => stringWidth(text)));
    return texts.map((text) => {
      const padding = ' '.repeat(width - stringWidth(text));
      return right ? padding + text : text + padding;
    });
  });
  const line = (index: number): string =>
    laidOut
      .map((texts) => texts[index])
      .join('  ')
      .trimEnd();
  return Array.from({ length: rows.length + 1 }, (_, index) => line(index)).join('\n');
}

/** Those that have anything to say, with a blank line between them. */
export function paragraphs(...texts: (string | false | null)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export const indented = (text: string, mark = '  '): string => printable(text).replace(/^/gm, mark);

export const toTheMinute = (time: string): string => time.slice(0, 16).replace('T', ' ');

export const SIMULATED = '  [SIMULATED: not a real model]';

export function withNotes(text: string, notes: readonly string[]): string {
  return [text, ...notes.map((note) => `Note: ${oneLine(note, 600)}`)].filter(Boolean).join('\n');
}

export function problemLines(label: 'Note' | 'Broken', problems: readonly string[]): string[] {
  return problems.map((problem) => `${label}: ${oneLine(problem, 500)}`);
}
