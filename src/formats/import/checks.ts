import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import { type Check, CRITERIA } from '../case';
import { CHECK_KINDS } from '../checks/kinds';
import { type CheckType, isCheckType, isOwnType, typeOf } from './check-types';
import {
  filesOf,
  isReference,
  schemaOf,
  valuesOf,
  withBounds,
  withTypedValues,
} from './check-values';
import { type Fields, fieldsOf, flagOf, isFilled, snakeCase, textOf } from './fields';
import type { Notes } from './notes';
import { skillChecks } from './triggers';

/** For each type, our names for its parameters and the names that they come by. */
const PARAMETERS: Partial<Record<CheckType, Record<string, string[]>>> = {
  assertion: {
    text: ['criteria', 'value', 'assertion', 'check', 'description', 'name'],
  },
  equals: { value: ['expected'] },
  contains: { value: ['phrase', 'substring', 'text'] },
  contains_any: { values: ['value'] },
  contains_all: { values: ['value'] },
  regex: { pattern: ['value', 'regex'] },
  is_json: { schema: ['value', 'json_schema'] },
  contains_json: { schema: ['value'] },
  length: { value: ['length', 'count', 'limit'], min: ['min_length'], max: ['max_length'] },
  python_tests: { code: ['value'] },
  javascript_tests: { code: ['value'] },
  command: { command: ['value'] },
  file_exists: { path: ['glob'], pattern: ['content_pattern'] },
  file_contains: { path: ['glob'], pattern: ['content_pattern'] },
  script: { code: ['value'] },
};

/** Reads a check of any tool into our vocabulary. Parameters that we do not know stay on it. */
export function readCheck(entry: unknown, notes: Notes): Check[] {
  if (!isFilled(entry)) return [];
  if (!isRecord(entry)) return [{ type: 'assertion', text: textOf(entry).trim() }];
  return withTypes(fieldsOf(entry)).flatMap((fields) => {
    const { type, ...rest } = fields;
    const name = snakeCase(textOf(type));
    if (typeof fields.unrun === 'string') {
      notes.unrun(`these checks are kept and not run, because ${oneLine(fields.unrun)}`, name);
      return [{ ...fields, type: name || 'unknown', ...labelOf(fields) }];
    }
    if (!/^(not_)?skill_used$/.test(name)) return [readTyped(fields, notes)];
    const { negate, ...given } = withTypedValues(rest);
    return skillChecks(given, name.startsWith('not') !== (negate === true));
  });
}

/** What is kept as another tool wrote it must still fit a stored check. */
function labelOf({ text, criterion }: Fields): Pick<Check, 'text' | 'criterion'> {
  return {
    ...(text !== undefined && { text: textOf(text) }),
    ...(criterion !== undefined && { criterion: CRITERIA.find((one) => one === criterion) }),
  };
}

/** Whether an object says by itself that it is a check. */
export function namesCheck(entry: Fields): boolean {
  const fields = fieldsOf(entry);
  return isCheckType(textOf(fields.type)) || Object.keys(fields).some(isShorthand);
}

/** Never a check that runs code: only a `type` asks for that. */
function isShorthand(key: string): boolean {
  const kinds: Fields = CHECK_KINDS;
  return kinds[typeOf(key).type ?? ''] === 'text';
}

/** `{"contains": "a", "max_length": 80}` is two checks. With no such key, it is an assertion. */
function withTypes(fields: Fields): Fields[] {
  const keys = isFilled(fields.type) ? [] : Object.keys(fields).filter(isShorthand);
  if (keys.length === 0) return [fields];
  const shared = Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
  return keys.map((type) => {
    const value = fields[type];
    const flag = typeOf(type).type?.endsWith('json') ? flagOf(value) : undefined;
    return { ...shared, type, ...(flag === undefined ? { value } : !flag && { negate: true }) };
  });
}

function readTyped({ type: written, ...given }: Fields, notes: Notes): Check {
  const name = snakeCase(textOf(written)).replace(/\.$/, '');
  const { type: named, base, ...marks } = typeOf(name || 'assertion');
  const type = named === 'contains' ? kindOfContains({ ...given, ...marks }) : named;
  const { text, criterion, ...fields } = renamed(given, {
    ...(type && PARAMETERS[type]),
    ...(type !== 'assertion' && { text: ['description'] }),
  });
  const parameters = withTypedValues(type ? parametersOf(type, base, fields) : fields);
  const check: Check = { type: type ?? name, ...parameters, ...(type && marks) };
  if (isFilled(text)) check.text = textOf(text).trim();

  const kind = CRITERIA.find((one) => one === snakeCase(textOf(criterion)));
  if (kind) check.criterion = kind;
  else if (isFilled(criterion) && !check.text) check.text = textOf(criterion).trim();
  else if (isFilled(criterion)) notes.unused(['criterion']);
  if (type === 'assertion') {
    if (!check.text && !check.unread) check.type = 'unknown';
    // The judge reads nothing but the text.
    else if (check.text && check.negate === true) {
      check.text = `This is not true of the answer: ${check.text}`;
      delete check.negate;
    }
  }
  for (const value of [check.value, check.values, check.pattern].flat()) {
    if (isReference(value) && /\.\w+$/.test(value))
      notes.warn('these values are compared as they are written, and no file is read', value);
  }
  if (!isOwnType(check.type))
    notes.unrun('these types of check are kept, but not understood', check.type);
  return check;
}

/** Of a list, an answer should have all, or none. */
function kindOfContains(given: Fields): CheckType {
  if ('pattern' in given && !('value' in given)) return 'regex';
  if (!Array.isArray(given.value ?? given.values)) return 'contains';
  return flagOf(given.negate) ? 'contains_any' : 'contains_all';
}

function parametersOf(type: CheckType, base: string, given: Fields): Fields {
  const { case_sensitive, case_insensitive } = given;
  const isBlind = flagOf(case_sensitive) === false || flagOf(case_insensitive);
  const fields = isBlind && isShorthand(type) ? { ignore_case: true, ...given } : given;
  switch (type) {
    case 'contains_any':
    case 'contains_all':
      return 'values' in fields ? { ...fields, values: valuesOf(fields.values) } : fields;
    case 'is_json':
    case 'contains_json':
      return withSchema(fields, base === 'json_schema');
    case 'length':
      return withBounds(fields, base);
    case 'command':
    case 'command_succeeds':
      return 'files' in fields ? { ...fields, files: filesOf(fields.files) } : fields;
    case 'script': {
      const language = ['python', 'ruby'].includes(base) ? base : 'javascript';
      return base === 'script' ? fields : { ...fields, language };
    }
    default:
      return fields;
  }
}

/** A schema that is needed and missing must not leave a check that any JSON passes. */
function withSchema(fields: Fields, isNeeded: boolean): Fields {
  const { schema, ...rest } = fields;
  if (isReference(schema)) return { ...rest, unread: schema };
  if (schema === undefined) return isNeeded ? { ...rest, schema: '' } : rest;
  return { ...fields, schema: schemaOf(schema) };
}

function renamed(fields: Fields, names: Record<string, string[]>): Fields {
  const entries = new Map(Object.entries(fields));
  for (const [ours, theirs] of Object.entries(names)) {
    const key = theirs.find((one) => isFilled(entries.get(one)));
    if (key === undefined || entries.has(ours)) continue;
    entries.set(ours, entries.get(key));
    entries.delete(key);
  }
  return Object.fromEntries(entries);
}
