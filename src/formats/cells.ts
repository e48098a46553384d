import { stringify } from '../base/lazy/csv';
import { isRecord, tryJson } from '../base/values';
import { namesCheck } from './import/checks';

/** Apostrophes count too, so that `undefuse` undoes `defuse` for every text. */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r])/;

export const EXCEL_CELL_LENGTH = 32_767;

/** CSV for Excel, which needs the BOM to read UTF-8. Quoting keeps cells whole where it splits at semicolons. */
export function spreadsheetOf(rows: string[][]): string {
  return stringify(rows, { bom: true, quoted_match: /[;\t\r]/ });
}

/** Keeps a spreadsheet from taking a cell for a formula. */
export function defuse(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function undefuse(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** The items in a cell: a JSON list, or one a line, with or without bullets. An item may be a check in JSON. */
export function listInCell(cell: string): unknown[] {
  const json = cell.trimStart().startsWith('[') ? tryJson(cell) : undefined;
  if (Array.isArray(json)) return json;
  const whole = checkIn(cell.trim());
  if (whole) return [whole];
  return cell
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^\s*([-*•]\s|\d+[.)]\s|\d+、)/, '').trim())
    .filter(Boolean)
    .map((line) => checkIn(line) ?? line);
}

function checkIn(text: string): object | undefined {
  const json = text.startsWith('{') ? tryJson(text) : undefined;
  return isRecord(json) && namesCheck(json) ? json : undefined;
}
