import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import type { Problem } from '../parsed';
import { fieldOf, type Fields, isFilled, squeeze, textOf } from './fields';
import type { SizeAllowance } from './limits';
import { listNames, Refusal } from './notes';

const PLACEHOLDER = /\{\{([^{}]{1,200})\}\}/g;

/** What the user said about columns: each is a name, or a template such as `Translate {{text}}`. */
export interface ColumnChoice {
  inputColumn?: string | undefined;
  expectedColumn?: string | undefined;
}

/** Which columns make a case's input, or its expected answer. */
export interface InputRule {
  columns: string[];
  /** Without one, the input is the first of the columns that is filled. */
  template?: string;
}

/** The columns that hold something in at least one record. */
export function columnsOf(records: readonly Fields[]): string[] {
  const columns = new Set<string>();
  for (const record of records) {
    for (const [key, value] of Object.entries(record)) if (isFilled(value)) columns.add(key);
  }
  return [...columns];
}

/** The columns that the user named, by one name or in a template. */
export function askedFor(
  records: readonly Fields[],
  asked: string,
  choice?: Problem['choice'],
): InputRule {
  const all = columnsOf(records);
  const wanted = asked.includes('{{') ? variablesIn(asked) : [asked];
  const columns = wanted.map((name) => {
    const column = all.includes(name) ? name : all.find((one) => squeeze(one) === squeeze(name));
    if (column !== undefined) return column;
    const message = `it has no column "${oneLine(name, 60)}", only ${listNames(all)}`;
    throw new Refusal(message, all, choice);
  });
  return asked.includes('{{') ? { columns, template: asked } : { columns };
}

/** Settles where the input comes from, and refuses to guess between columns. `taken` hold the expected answer. */
export function chooseInput(
  records: readonly Fields[],
  asked: string | undefined,
  taken: readonly string[] = [],
): InputRule {
  if (asked) return askedFor(records, asked);
  const all = columnsOf(records).filter((column) => !taken.includes(column));
  const named = all.filter((key) => fieldOf(key) === 'input');
  const isTorn = (record: Fields): boolean =>
    new Set(named.map((key) => record[key]).filter(isFilled)).size > 1;
  if (named.length > 0 && !records.some(isTorn)) return { columns: named };

  const free = all.filter((key) => ['name', 'description', undefined].includes(fieldOf(key)));
  if (named.length === 0 && free.length === 0) return { columns: [] };
  const columns = named.length > 0 ? named : free;
  if (all.length === 1) return { columns };
  const doubt = named.length > 0 ? 'more than one column' : 'no column';
  throw new Refusal(
    `${doubt} is named like the input, which could be ${listNames(columns)}`,
    columns,
  );
}

export function inputOf(record: Fields, rule: InputRule, allowance: SizeAllowance): string {
  if (rule.template === undefined) {
    return textOf(rule.columns.map((key) => record[key]).find(isFilled));
  }
  // A cell that is empty in this row is still a column.
  const blanks = Object.fromEntries(rule.columns.map((key) => [key, '']));
  return render(rule.template, { ...blanks, ...record }, allowance);
}

export function variablesIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, inner = '']) => pathOf(inner)[0] ?? '');
}

/** Fills in `{{name}}` and `{{name.field}}`. Nothing is evaluated, and the unknown stays. */
export function render(template: string, variables: Fields, allowance: SizeAllowance): string {
  return template.replace(PLACEHOLDER, (whole, inner: string) => {
    const value = pathOf(inner).reduce<unknown>(member, variables);
    const text = value === undefined ? whole : textOf(value);
    allowance.spend(text.length);
    return text;
  });
}

function pathOf(placeholder: string): string[] {
  return placeholder
    .replace(/\|[^]*/, '')
    .trim()
    .split('.');
}

function member(value: unknown, name: string): unknown {
  if (!isRecord(value)) return undefined;
  if (Object.hasOwn(value, name)) return value[name];
  return Object.entries(value).find(([key]) => squeeze(key) === squeeze(name))?.[1];
}
