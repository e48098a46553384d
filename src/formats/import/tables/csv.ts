import type { Options } from 'csv-parse/sync';
import { CsvError, parse } from '../../../base/lazy/csv';
import { oneLine } from '../../../base/text';
import { undefuse } from '../../cells';
import { checkCaseCount } from '../limits';
import { Refusal } from '../notes';
import { fitOf, hasText, type Rows } from './table';

const DELIMITERS = [',', '\t', ';', '|'];
const SAMPLE_ROWS = 50;
const MAX_LINES = 2 ** 20;
const LINES: Options = { record_delimiter: ['\r\n', '\n'], relax_column_count: true };
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=(.)"?(?=[\r\n])/i;

/** The rows of delimited text, with the delimiter that makes the best table of them. */
export function readCsv(source: string): Rows {
  // A file with Windows line ends has them in its cells too. In any other, a CR is meant.
  const unix = /^[^\n\r]*\r/.test(source) ? source.replace(/\r\n?/g, '\n') : source;
  const text = unix.replace(SEP_LINE, '');
  const delimiter = SEP_LINE.exec(unix)?.[1] ?? bestDelimiter(text);
  let filled = 0;
  try {
    return parse(text, {
      ...optionsFor(text, delimiter),
      on_record(row: string[], { records }) {
        if (hasText(row)) filled += 1;
        // The exact count comes later; this only stops a huge file early.
        checkCaseCount(filled - SAMPLE_ROWS);
        if (records > MAX_LINES) throw new Refusal('it has more rows than a spreadsheet can');
        return row.map(undefuse);
      },
    });
  } catch (thrown) {
    if (!(thrown instanceof CsvError)) throw thrown;
    throw new Refusal(
      thrown.code === 'CSV_QUOTE_NOT_CLOSED'
        ? `a quote in row ${Number(thrown.records) + 1} is never closed`
        : `it is not valid CSV (${oneLine(thrown.message, 120)})`,
    );
  }
}

function optionsFor(text: string, delimiter: string): Options {
  // `a, "b, c"` is typed by hand, and there the spaces belong to no cell.
  const [, ...rest] = (/^.*/.exec(text.trimStart())?.[0] ?? '').split(delimiter, 100);
  return {
    ...LINES,
    delimiter,
    relax_quotes: true,
    // Spreadsheets quote whole cells. Any other quote in tab-separated text is just a character.
    quote: delimiter !== '\t' || hasSoundQuotes(text) ? '"' : null,
    trim: rest.length > 0 && rest.every((cell) => /^ +\S/.test(cell)),
  };
}

function hasSoundQuotes(tabbed: string): boolean {
  try {
    parse(tabbed, { ...LINES, delimiter: '\t', on_record: () => null });
    return true;
  } catch (thrown) {
    // A sample may end inside a cell.
    return thrown instanceof CsvError && thrown.code === 'CSV_QUOTE_NOT_CLOSED';
  }
}

function bestDelimiter(text: string): string {
  const start = text.slice(0, 2 ** 18);
  const fits = DELIMITERS.map((delimiter) => {
    const options = { ...optionsFor(start, delimiter), skip_records_with_error: true };
    return fitOf(parse(start, { ...options, skip_empty_lines: true, to: SAMPLE_ROWS }));
  });
  return DELIMITERS[fits.indexOf(Math.max(...fits))] ?? ',';
}
