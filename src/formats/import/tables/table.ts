import { isBlank } from '../../../base/text';
import { fieldOf } from '../fields';
import { checkCaseCount } from '../limits';
import { type Notes, Refusal } from '../notes';

export type Rows = string[][];

export interface Table {
  /** A record for each row below the header, without its empty cells. */
  data: Record<string, string>[];
  /** Each record's row number, as a spreadsheet shows it. */
  rows: number[];
}

const HEADER_WITHIN = 20;
const MAX_COLUMNS = 1000;

export const hasText = (row: string[]): boolean => !row.every(isBlank);
const widthOf = (row: string[]): number => row.filter((cell) => !isBlank(cell)).length;
const isKnown = (cell: string): boolean =>
  fieldOf(cell) !== undefined || /^\s*__[a-z]+[\w:[\]]*\s*$/i.test(cell);
const knownIn = (row: string[]): number => row.filter(isKnown).length;
const overflows = (row: string[], header: string[]): boolean => hasText(row.slice(header.length));

/** The header is the row with most names that we know, or else the first of full width. */
function headerOf(rows: Rows): string[] {
  const top = rows.filter(hasText).slice(0, HEADER_WITHIN);
  const full = Math.max(...top.map(widthOf));
  const firstFull = top.findIndex((row) => widthOf(row) === full);
  // Further down, one known word is more likely a value than a name.
  const scores = top.map((row, at) => (at > firstFull && knownIn(row) < 2 ? 0 : knownIn(row)));
  const best = Math.max(...scores);
  if (best === 1 && scores[firstFull] === 1 && full > 1) return top[firstFull] ?? [];
  return top[best > 0 ? scores.indexOf(best) : firstFull] ?? [];
}

export function namesInput(rows: Rows): boolean {
  return headerOf(rows).some((cell) => fieldOf(cell) === 'input' || /^__expected/i.test(cell));
}

/** How much these rows look like a table of cases: known names first, then an even width. */
export function fitOf(rows: Rows): number {
  const header = headerOf(rows);
  const body = rows.slice(rows.indexOf(header) + 1).filter(hasText);
  const share = (test: (row: string[]) => boolean): number =>
    body.filter(test).length / Math.max(1, body.length);
  const even = header.length > 1 ? share((row) => row.length === header.length) : 0;
  return 4 * knownIn(header) + even - share((row) => overflows(row, header));
}

export function readTable(rows: Rows, notes: Notes): Table {
  const header = headerOf(rows);
  if (header.length > MAX_COLUMNS) throw new Refusal(`it has over ${MAX_COLUMNS} columns`);
  const start = rows.indexOf(header) + 1;
  const names = columnNames(header);
  const table: Table = { data: [], rows: [] };
  rows.forEach((row, at) => {
    if (!hasText(row) || row === header) return;
    if (at < start) {
      notes.warn('rows above the header are not read', String(at + 1));
      return;
    }
    // Tables that were joined repeat their header.
    if (header.length > 1 && header.every((cell, column) => cell === row[column])) return;
    if (overflows(row, header)) {
      throw new Refusal(
        `row ${at + 1} has more cells than the header; put quotes around text that holds the delimiter`,
      );
    }
    const cells = names.map((name, column) => [name, row[column] ?? ''] as const);
    table.data.push(Object.fromEntries(cells.filter(([, cell]) => cell !== '')));
    checkCaseCount(table.rows.push(at + 1));
  });
  return table;
}

function columnNames(header: string[]): string[] {
  const seen = new Map<string, number>();
  return header.map((cell, at) => {
    const name = cell.trim() || `column ${at + 1}`;
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
