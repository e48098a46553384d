import { isBlank, oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import type { Attachment, Check, Surroundings, TestCase } from '../case';
import { listInCell } from '../cells';
import { readCheck } from './checks';
import {
  aliasOf,
  type CaseField,
  categoryOf,
  fieldOf,
  type Fields,
  fieldsOf,
  flagOf,
  isFilled,
  listFrom,
  numberedId,
  otherKeys,
  snakeCase,
  textOf,
} from './fields';
import { askedFor, chooseInput, type ColumnChoice, columnsOf, inputOf } from './input';
import { checkShape, SizeAllowance } from './limits';
import { type Notes, Refusal, SKIPPED_ROWS } from './notes';
import { conversationIn, readSurrounding } from './surroundings';
import { decideTriggers, expectedSkills, type SuiteOwner } from './triggers';

/** SkillManager writes these on every case, and they say nothing about it. */
const isBookkeeping = (key: string): boolean =>
  ['created_at', 'updated_at'].includes(snakeCase(key));

/** A record's filled values under our names for them, the best name first. */
type Found = Map<CaseField, { key: string; value: unknown; rank: number }[]>;

export interface RecordOptions extends ColumnChoice {
  /** For a table: each record's row number. */
  rows?: number[] | undefined;
  owner?: SuiteOwner;
}

/** Reads one case from each record: our own files, evals.json, trigger sets and tables. */
export function readRecords(
  list: readonly unknown[],
  { rows, inputColumn, expectedColumn, owner }: RecordOptions,
  notes: Notes,
): TestCase[] {
  const isTable = rows !== undefined;
  const records = list.map((entry): Fields => {
    if (isRecord(entry)) return inputColumn ? entry : withUsualNames(entry, isTable);
    return typeof entry === 'string' ? { input: entry } : {};
  });
  const expected = expectedColumn ? askedFor(records, expectedColumn, 'expected') : undefined;
  const rule = chooseInput(records, inputColumn, expected?.columns);
  const [only] = rule.columns;
  if (rows?.length && only === undefined && !inputColumn) {
    throw new Refusal('its "input" column is missing or empty');
  }
  if (!inputColumn && !expected && only !== undefined && fieldOf(only) !== 'input') {
    notes.warn(
      'its only column is taken as the input, and its first row as a header, not a case',
      only,
    );
  }
  const allowance = new SizeAllowance('once its inputs are filled in');
  if (rows && !expected) notes.spare(spareColumns(records, rule.columns, notes));
  const sort = sorter([...rule.columns, ...(expected?.columns ?? [])], isTable, notes);
  // In a table, an empty cell is the only way to write null.
  const namesSkills = rows && columnsOf(records).some((key) => fieldOf(key) === 'skill');
  const skills = new Map<TestCase, string[]>();
  const cases = records.flatMap((record, index) => {
    const written = rule.template ? '' : rule.columns.map((key) => record[key]).find(isFilled);
    const { input, reply, ...talk } = conversationIn(written, notes) ?? {
      input: inputOf(record, rule, allowance),
    };
    if (rule.template) allowance.spend(rule.template.length);
    const { sorted, around } = sort(record);
    if (expected) {
      const value = inputOf(record, expected, allowance);
      const passedOver = sorted.get('expected') ?? [];
      notes.unused(passedOver.filter((one) => isFilled(one.value)).map(({ key }) => key));
      sorted.set('expected', [{ key: '', value, rank: 0 }]);
    }
    const found = readCase(sorted, isTable, notes);
    // People number their rows before they fill them.
    if (rows && isBlank(input) && found.id && Object.values(record).filter(isFilled).length === 1)
      return [];
    if (isBlank(input) && rows) {
      notes.warn(SKIPPED_ROWS, String(rows[index]));
      return [];
    }
    if (isBlank(input)) {
      const which = found.id ? ` (id ${oneLine(found.id, 40)})` : '';
      notes.error(`case ${index + 1}${which} has no text in "${oneLine(only ?? 'input', 40)}"`);
    }
    const id = found.id || numberedId(index);
    const one = { ...found, id, name: found.name || id, input, ...around, ...talk };
    if (talk.turns && around.turns) one.turns = [...talk.turns, ...around.turns];
    if (talk.history && around.history) one.history = [...around.history, ...talk.history];
    one.expected_output ||= reply ?? '';
    const named = sorted.get('skill')?.flatMap(({ value }) => expectedSkills(value));
    if (named ?? namesSkills) skills.set(one, named ?? []);
    return one;
  });
  if (rows?.length && cases.length === 0) throw new Refusal('none of its rows has an input');
  decideTriggers(cases, skills, notes, owner);
  return cases;
}

const LISTS_OF_CHECKS = ['judge', 'rubric'];

/** Some keys are an input or a list of checks only by their shape, or by what stands beside them. */
function withUsualNames(record: Fields, isRow: boolean): Fields {
  const keys = Object.keys(record);
  const has = (field: CaseField): boolean => keys.some((key) => fieldOf(key) === field);
  const isList = (key: string): boolean => Array.isArray(record[key]);
  const input = has('input')
    ? undefined
    : (['turns', 'messages', 'conversation'].find(isList) ??
      ['text', 'message', 'utterance'].find((key) => key in record && has('trigger')));
  const checks = isRow ? [] : LISTS_OF_CHECKS.filter(isList);
  if (input === undefined && checks.length === 0) return record;
  const nameOf = (key: string): string =>
    key === input ? 'input' : checks.includes(key) ? `checks (${key})` : key;
  return Object.fromEntries(keys.map((key) => [nameOf(key), record[key]]));
}

/** The columns that could hold the expected answer, when none is named like it. */
function spareColumns(
  records: readonly Fields[],
  inputColumns: readonly string[],
  notes: Notes,
): string[] {
  const columns = columnsOf(records).filter((column) => !inputColumns.includes(column));
  if (columns.some((column) => fieldOf(column) === 'expected')) return [];
  const isUsed = (column: string): boolean =>
    isBookkeeping(column) ||
    readSurrounding(column, records.find((one) => column in one)?.[column], true, notes) !==
      undefined;
  return columns.filter(
    (column) => [undefined, 'input'].includes(fieldOf(column)) && !isUsed(column),
  );
}

function sorter(
  chosen: string[],
  isTable: boolean,
  notes: Notes,
): (record: Fields) => { sorted: Found; around: Surroundings } {
  const aliases = new Map<string, ReturnType<typeof aliasOf>>();
  return (record) => {
    const found: Found = new Map();
    const around: Surroundings = {};
    for (const [key, value] of Object.entries(record)) {
      if (chosen.includes(key)) continue;
      if (!aliases.has(key)) aliases.set(key, aliasOf(key));
      const alias = aliases.get(key);
      if (alias && alias.field !== 'input') {
        const entries = [...(found.get(alias.field) ?? []), { key, value, rank: alias.rank }];
        entries.sort((a, b) => a.rank - b.rank);
        found.set(alias.field, entries);
      } else if (isFilled(value) && !isBookkeeping(key)) {
        const field = readSurrounding(key, value, isTable, notes);
        if (field) Object.assign(around, field);
        else notes.unused([key]);
      }
    }
    return { sorted: found, around };
  };
}

function readCase(found: Found, isTable: boolean, notes: Notes): TestCase {
  const text = (field: CaseField): string => {
    const entries = (found.get(field) ?? []).map(({ key, value }) => [key, textOf(value)] as const);
    const [, chosen = ''] = entries.find(([, value]) => !isBlank(value)) ?? entries[0] ?? [];
    notes.unused(entries.filter(([, one]) => !isBlank(one) && one !== chosen).map(([key]) => key));
    return chosen;
  };
  const lists = (field: CaseField): unknown[][] =>
    (found.get(field) ?? []).map(({ value }) => {
      if (!isTable) return listFrom(value);
      const items = listInCell(textOf(value));
      checkShape(items);
      return items;
    });

  const label = text('category').trim();
  const category = categoryOf(label);
  if (label && !category) notes.warn('these categories are read as "standard"', label);
  const trigger = text('trigger').trim();
  const should_trigger = flagOf(trigger);
  if (trigger && should_trigger === undefined)
    notes.warn('these values of should_trigger are not true or false', trigger);
  const forbidden = lists('mustNot')
    .flat()
    .filter(isFilled)
    .flatMap((entry) => readCheck({ text: entry, negate: true }, notes));
  return {
    id: text('id').trim(),
    name: text('name'),
    category: category ?? 'standard',
    input: '',
    expected_output: text('expected'),
    description: text('description'),
    checks: [...readChecks(lists('checks'), notes), ...forbidden],
    files: lists('files')
      .flat()
      .flatMap((entry) => readAttachment(entry, notes)),
    ...(should_trigger !== undefined && { should_trigger }),
    ...(flagOf(text('passed')) && { passed_screening: true }),
    ...(/^[1-9]\d{0,6}$/.test(text('screened')) && { screened_from: Number(text('screened')) }),
  };
}

/** An assertion that two fields both hold counts once. */
function readChecks(lists: unknown[][], notes: Notes): Check[] {
  let all: Check[] = [];
  for (const list of lists) {
    const said = new Set(all.filter(({ type }) => type === 'assertion').map(({ text }) => text));
    const checks = list.flatMap((entry) => readCheck(entry, notes));
    all = all.concat(checks.filter(({ type, text }) => type !== 'assertion' || !said.has(text)));
  }
  return all;
}

function readAttachment(entry: unknown, notes: Notes): Attachment[] {
  const fields = isRecord(entry) ? fieldsOf(entry) : { path: entry };
  const pathKey = ['path', 'name', 'filename'].find((key) => isFilled(fields[key]));
  const used = pathKey ? [pathKey, 'content', 'base64', 'from'] : [];
  notes.unused(otherKeys(fields, used).map((key) => `files.${key}`));
  if (!pathKey) return [];
  const path = textOf(fields[pathKey]);
  const file =
    (fields.content ?? null) === null ? { path } : { path, content: textOf(fields.content) };
  if (typeof fields.from === 'string') return [{ ...file, from: fields.from }];
  return [typeof fields.base64 === 'string' ? { ...file, base64: fields.base64 } : file];
}
