import { createScanner } from 'jsonc-parser';
import { isBlank } from '../../base/text';
import { isRecord } from '../../base/values';
import { decodeText } from '../decode';
import { parseJson } from '../json';
import type { Parsed } from '../parsed';
import { checkCaseCount, checkShape } from './limits';
import { type Notes, Refusal } from './notes';
import { readCsv } from './tables/csv';
import { namesInput, readTable } from './tables/table';
import { readWorkbook } from './tables/xlsx';
import { gunzip } from './unpack';
import { readYaml } from './yaml';

/** A file's values, before anyone asks what they mean. */
export interface Document {
  data: unknown;
  /** For a table, where `data` is a list of records: each one's row number. */
  rows?: number[];
}

const YAML_START = /^(---|%YAML|-(\s|$)|["']?[\p{L}$_][\p{L}\d$_ -]*["']?:(\s|$))/u;

export async function readDocumentBytes(
  packed: Buffer,
  name: string,
  notes: Notes,
): Promise<Document> {
  const bytes = packed.toString('hex', 0, 2) === '1f8b' ? gunzip(packed) : packed;
  const magic = bytes.toString('hex', 0, 4);
  if (magic === '504b0304') return readTable(await readWorkbook(bytes, notes), notes);
  if (magic === 'd0cf11e0') {
    throw new Refusal('it is an old or password-protected Office file; save it as .xlsx or CSV');
  }
  return readDocument(notes.take(decodeText(bytes)), name.replace(/\.gz$/i, ''), notes);
}

/** Reads JSON, JSON Lines, YAML or a table, whichever the text is. */
export function readDocument(source: string, name: string, notes: Notes): Document {
  // Ctrl+Z ends some files from Windows.
  const marked = source.endsWith('\x1a') ? source.slice(0, -1) : source;
  const text = unfence(marked.replace(/^\uFEFF+/, ''), notes);
  if (isBlank(text)) throw new Refusal('it is empty');
  const isTableName = /\.[ct]sv$/i.test(name);
  const isYamlName = /\.ya?ml$/i.test(name);
  const looksJson = /^[[{]/.test(text.slice(firstToken(text)));
  const looksYaml = YAML_START.test(/^[ \t]*([^#\s].*)/m.exec(text)?.[1] ?? '');

  const asJson = (): Document => ({ data: readJson(text, notes) });
  const asYaml = (): Document => ({ data: readYaml(text) });
  const asTable = (): Document => {
    const rows = readCsv(text);
    const isEven = rows
      .slice(0, 2)
      .every((row) => row.length > 1 && row.length === rows[0]?.length);
    if (isTableName || namesInput(rows) || (isEven && !looksYaml)) return readTable(rows, notes);
    throw new Refusal('it is not JSON, YAML or a table with a header such as "input"');
  };
  const likeliestFirst = [
    looksJson && asJson,
    (isYamlName || (looksYaml && !isTableName)) && asYaml,
    !looksJson && /\.json[lc]?$/i.test(name) && asJson,
    (isTableName || !(looksJson || isYamlName)) && asTable,
  ];
  const document = firstThatReads(likeliestFirst.filter((reader) => reader !== false));
  checkShape(document.data);
  return document;
}

/** When none can, the likeliest reader has the most useful complaint. */
function firstThatReads(readers: (() => Document)[]): Document {
  const refusals: unknown[] = [];
  for (const read of readers) {
    try {
      return read();
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      refusals.push(thrown);
    }
  }
  throw refusals[0];
}

/** Where the first thing that is neither a space nor a JSON comment starts. */
function firstToken(text: string): number {
  const scanner = createScanner(text, true);
  scanner.scan();
  return scanner.getTokenOffset();
}

/** Takes the text out of a code fence, keeping its line numbers. */
function unfence(source: string, notes: Notes): string {
  const isIndented = /^\s*[ \t]```/.test(source);
  const text = isIndented ? source.replace(/^[ \t]+(?=```)/gm, '') : source;
  const open = /^```\w*[ \t]*$/m.exec(text);
  if (!open) return text;
  const before = text.slice(0, open.index);
  // After a quote, it may be part of a cell.
  if (before.includes('"')) return text;
  const start = open.index + open[0].length;
  const close = text.lastIndexOf('\n```');
  const end = close >= start ? close + 1 : text.length;
  if (!isBlank(before + text.slice(end + 3))) notes.warn('text outside its code fence is not read');
  return before.replace(/[^\r\n]/g, '') + text.slice(start, end);
}

/** One JSON value, or one object on each line. */
function readJson(text: string, notes: Notes): unknown {
  const whole = parseJson(text);
  if (whole.problems.length === 0) return whole.value;

  const lines = text.split(/\r\n?|\n/);
  const isContent = (line: string): boolean => firstToken(line) < line.length;
  const parseLine = (line: string): Parsed<unknown> => parseJson(line.trim().replace(/,$/, ''));
  const content = lines.filter(isContent);
  if (!isRecord(parseLine(content[0] ?? '').value)) return notes.take(whole);

  checkCaseCount(content.length);
  return lines.flatMap((line, at) => {
    if (!isContent(line)) return [];
    const { value, problems } = parseLine(line);
    const [problem] = problems;
    if (problem) throw new Refusal(problem.message.replace('line 1,', `line ${at + 1},`));
    return [value];
  });
}
