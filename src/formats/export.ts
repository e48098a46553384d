import { listOf, plural } from '../base/english';
import {
  assertionsOf,
  type BaselineFile,
  type Check,
  isHeld,
  surroundings,
  type TestCase,
} from './case';
import { defuse, EXCEL_CELL_LENGTH, listInCell, spreadsheetOf } from './cells';
import { looksLikeCommand } from './import/surroundings';
import { type Parsed, warning } from './parsed';

export const EXPORT_FORMATS = ['json', 'csv', 'evals'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const COLUMNS: Record<string, (one: TestCase) => string> = {
  id: (one) => one.id,
  name: (one) => one.name,
  category: (one) => one.category,
  input: (one) => one.input,
  expected_output: (one) => one.expected_output,
  description: (one) => one.description,
  assertions: (one) =>
    listCell(one.checks, one.checks.every(isPlain) ? assertionsOf(one) : undefined),
  files: (one) => listCell(one.files),
  should_trigger: (one) => String(one.should_trigger ?? ''),
};
const SURROUNDINGS = Object.keys(surroundings.shape);

/** The text of a file that imports as the same cases. Warnings say what it cannot hold. */
export function exportBaseline(format: ExportFormat, baseline: BaselineFile): Parsed<string> {
  return { json: toJson, csv: toCsv, evals: toEvals }[format](baseline);
}

/** What a file says before its cases. */
function headOf({ name, description, rubric, rubric_weight, source_skill }: BaselineFile): object {
  return { name, description, rubric, rubric_weight, source_skill };
}

/** A case's conversation, stand-ins and set-up. A command that could pass for a sentence is marked as one. */
function surroundingsOf(one: TestCase): Record<string, unknown> {
  const { setup } = one;
  const fields = SURROUNDINGS.filter((key) => one[key] !== undefined);
  return {
    ...Object.fromEntries(fields.map((key) => [key, one[key]])),
    ...(setup && !looksLikeCommand(setup) && { setup: { command: setup } }),
  };
}

function toJson(baseline: BaselineFile): Parsed<string> {
  const cases = baseline.cases.map((one) => ({ ...one, ...surroundingsOf(one) }));
  return { value: jsonText({ ...headOf(baseline), cases }), problems: [] };
}

function toCsv(baseline: BaselineFile): Parsed<string> {
  const { description, rubric, rubric_weight, source_skill, cases } = baseline;
  const extra = [...SURROUNDINGS, 'screened_from', 'passed_screening'].filter((key) =>
    cases.some((one) => one[key] !== undefined),
  );
  const rows = cases.map((one) =>
    [
      ...Object.values(COLUMNS).map((cell) => cell(one)),
      ...extra.map((key) => cellOf({ ...one, ...surroundingsOf(one) }[key])),
    ].map(defuse),
  );
  const rowsWith = (test: (cell: string) => boolean): number =>
    rows.filter((row) => row.some(test)).length;
  const long = rowsWith((cell) => cell.length > EXCEL_CELL_LENGTH);
  const binary = rowsWith((cell) => /[\0\p{Cs}]/u.test(cell));
  const lost = Object.entries({
    description,
    rubric,
    'rubric weight': rubric_weight,
    'source skill': source_skill,
  })
    .filter(([, value]) => value)
    .map(([what]) => what);
  const text = spreadsheetOf([[...Object.keys(COLUMNS), ...extra], ...rows]);
  return withWarnings(text.replace(/[\0\p{Cs}]/gu, '\uFFFD'), [
    lost.length > 0 && `CSV has no place for the baseline's ${listOf(lost)}`,
    long > 0 && `Excel cannot hold a cell of over 32,767 characters, as in ${plural(long, 'case')}`,
    binary > 0 && `characters that are not text were replaced in ${plural(binary, 'case')}`,
  ]);
}

function withWarnings(value: string, messages: (string | false)[]): Parsed<string> {
  return { value, problems: messages.filter((message) => message !== false).map(warning) };
}

function cellOf(value: unknown = ''): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** One item a line where that reads back the same, and JSON otherwise. */
function listCell(items: unknown[], lines?: string[]): string {
  if (items.length === 0) return '';
  const text = lines?.join('\n') ?? '';
  const readsBack = JSON.stringify(listInCell(text)) === JSON.stringify(lines);
  return readsBack ? text : JSON.stringify(items);
}

function toEvals(baseline: BaselineFile): Parsed<string> {
  const { name, source_skill, cases } = baseline;
  const evals = cases.map(toEval);
  const machine = cases.flatMap(({ checks }) => checks).filter(({ type }) => type !== 'assertion');
  const inline = cases.flatMap(({ files }) => files).filter(isHeld);
  const surrounded = cases.filter((one) => Object.keys(surroundingsOf(one)).length > 0);
  const skill_name = source_skill?.name ?? name.replace(/ evals$/, '');
  return withWarnings(jsonText({ skill_name, ...headOf(baseline), evals }), [
    surrounded.length > 0 &&
      `skill-creator will not see the turns, stand-ins or set-up of ${plural(surrounded.length, 'case')}`,
    machine.length > 0 &&
      `skill-creator will not see ${plural(machine.length, 'machine check')}, kept under "checks"`,
    inline.length > 0 &&
      `skill-creator expects paths, and the text of ${plural(inline.length, 'attached file')} is written inline`,
  ]);
}

function toEval(one: TestCase): object {
  return {
    id: /^(0|[1-9]\d{0,14})$/.test(one.id) ? Number(one.id) : one.id,
    name: one.name,
    category: one.category,
    description: one.description || undefined,
    prompt: one.input,
    expected_output: one.expected_output,
    files: one.files.map((file) => (isHeld(file) ? file : file.path)),
    expectations: assertionsOf(one),
    checks: one.checks.every(isPlain) ? undefined : one.checks,
    should_trigger: one.should_trigger,
    screened_from: one.screened_from,
    passed_screening: one.passed_screening,
    ...surroundingsOf(one),
  };
}

/** Whether a string says all that the check does. */
function isPlain({ type, text, ...rest }: Check): boolean {
  return type === 'assertion' && !!text && Object.values(rest).every((one) => one === undefined);
}

function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
