import { messageOf } from '../../../base/errors';
import { readXlsxFile, zipSync } from '../../../base/lazy/office';
import { oneLine } from '../../../base/text';
import { SizeAllowance } from '../limits';
import { type Notes, Refusal } from '../notes';
import { unzip } from '../unpack';
import { numberStyles, showPlainly } from './number-formats';
import { hasText, namesInput, type Rows } from './table';

const MAX_CELLS = 10_000_000;
const ADDRESS = /\sr\s*=\s*["']([^"'\d<]{0,99})([^"'<]*)["']([^<>]{0,200}>)?/g;
/** A cell's opening tag up to its attributes, those, any formula with the start of its value, and the value. */
const CELL =
  /(<(?:\w+:)?c)(\s[^<>]*)(>\s*(?:<(?:\w+:)?f\b[^<]*(?:<\/(?:\w+:)?f>\s*)?)?<(?:\w+:)?v>)([^<]+)/g;
/** A formula with no value, as a program other than a spreadsheet writes it. Empty text has the type "str". */
const UNCALCULATED = /<c(?![^<>]*"str")\s[^<>]*><f\b[^<]*<\/f>(<v\s*\/>|<v><\/v>)?<\/c>/;
const FORMULA = /<c(\s[^<>]*)><f\b[^<>]*>([^<]+)<\/f>(?:<v\s*\/>|<v>([^<]*)<\/v>)?<\/c>/g;
const PARTS = /\.(xml|rels)$/;
const STYLE = /\ss\s*=\s*["'](\d+)["']/;
const TYPE = /\st\s*=\s*["'](\w+)["']/;

interface Sheet {
  sheet: string;
  rows: Rows;
}

/** The rows of the first sheet that has an input column, or else of the first with anything. */
export async function readWorkbook(bytes: Buffer, notes: Notes): Promise<Rows> {
  const parts = unzip(bytes, PARTS);
  const sheets = await filledSheets(parts);
  const chosen = sheets.find(({ rows }) => namesInput(rows)) ?? sheets[0];
  if (!chosen) throw new Refusal('it is empty');
  for (const { sheet } of sheets) {
    if (sheet !== chosen.sheet) notes.warn('these sheets are not read', sheet);
  }
  if (Object.values(parts).some((part) => UNCALCULATED.test(part.toString('latin1'))))
    notes.warn('formulas with no saved value are read as empty; open and save the workbook first');
  return chosen.rows;
}

/** Every sheet, with each formula before its value. A program that writes a workbook saves no values. */
export function sheetsWithFormulas(bytes: Buffer): Promise<Sheet[]> {
  const asText = (_: string, attributes: string, formula: string, value = ''): string =>
    `<c t="str"${attributes.replace(TYPE, '')}><v>=${formula}${value && ` (${value})`}</v></c>`;
  const parts = Object.entries(unzip(bytes, PARTS)).map(([name, part]): [string, Buffer] => [
    name,
    Buffer.from(part.toString().replace(FORMULA, asText)),
  ]);
  return filledSheets(Object.fromEntries(parts));
}

async function filledSheets(parts: Record<string, Buffer>): Promise<Sheet[]> {
  if (!('xl/workbook.xml' in parts)) {
    throw new Refusal('it is a zip file, but not an Excel workbook (.xlsx)');
  }
  checkExtent(Object.values(parts));
  const workbook = await readSheets(parts).catch((thrown: unknown) => {
    if (thrown instanceof Refusal) throw thrown;
    throw new Refusal(`it is a damaged workbook (${oneLine(messageOf(thrown), 100)})`);
  });
  return workbook
    .map(({ sheet, data }) => ({ sheet, rows: data.map((row) => row.map(cellText)) }))
    .filter(({ rows }) => rows.some(hasText));
}

async function readSheets(parts: Record<string, Buffer>): ReturnType<typeof readXlsxFile> {
  const textOf = (name: string): string => parts[name]?.toString() ?? '';
  const styles = numberStyles(textOf('xl/styles.xml'), textOf('xl/workbook.xml'));
  const allowance = new SizeAllowance('once unpacked');
  const shown = Object.entries(parts).map(([name, part]): [string, Buffer] => [
    name,
    name.startsWith('xl/worksheets/')
      ? Buffer.from(asShown(part.toString(), styles, allowance))
      : part,
  ]);
  // The reader is given only what has been counted.
  return readXlsxFile(zipSync(Object.fromEntries(shown), { level: 0 }), { trim: false });
}

/** The reader drops number formats and errors such as #N/A, so those cells are made text beforehand. */
function asShown(
  sheet: string,
  styles: ReturnType<typeof numberStyles>,
  allowance: SizeAllowance,
): string {
  return sheet.replace(
    CELL,
    (cell, tag: string, attributes: string, start: string, value: string) => {
      const type = TYPE.exec(attributes)?.[1] ?? 'n';
      const show = styles[Number(STYLE.exec(attributes)?.[1] ?? 0)];
      const asText = `${tag} t="str"${attributes.replace(TYPE, '')}${start}`;
      if (type === 'e') return asText + value;
      if (type !== 'n' || !show || !Number.isFinite(Number(value))) return cell;
      const text = show(Number(value));
      allowance.spend(text.length);
      return asText + (text.replaceAll('&', '&amp;').replaceAll('<', '&lt;') || ' ');
    },
  );
}

/** The reader fills in every cell up to the last, so one far-off cell could use all memory. */
function checkExtent(parts: Buffer[]): void {
  let cells = 0;
  for (const part of parts) {
    let [lastRow, height, width] = [0, 0, 0];
    for (const [, letters = '', digits, tail] of part.toString('latin1').matchAll(ADDRESS)) {
      const row = Number(digits) || 0;
      lastRow = Math.max(lastRow, row);
      if (letters === '' || tail?.endsWith('/>')) continue;
      const column = Buffer.from(letters).reduce((sum, code) => sum * 26 + code - 64, 0);
      [height, width] = [Math.max(height, row), Math.max(width, column)];
    }
    cells += lastRow + height * width;
  }
  if (cells > MAX_CELLS) {
    throw new Refusal(`its sheets span over ${MAX_CELLS.toLocaleString('en')} cells`);
  }
}

function cellText(cell: unknown): string {
  if (typeof cell === 'string') return cell.replaceAll('\r\n', '\n');
  if (typeof cell === 'number') return showPlainly(cell);
  if (typeof cell === 'boolean') return cell ? 'TRUE' : 'FALSE';
  if (!(cell instanceof Date) || Number.isNaN(cell.getTime())) return '';
  return cell.toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
}
