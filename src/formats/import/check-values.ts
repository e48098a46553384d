import { isRecord, tryJson } from '../../base/values';
import { LENGTH_UNITS } from '../checks/kinds';
import { LENGTH_NAME } from './check-types';
import {
  type Fields,
  fieldsOf,
  flagOf,
  isFilled,
  listFrom,
  numberOf,
  rangeOf,
  textOf,
} from './fields';
import { checkShape } from './limits';
import { Refusal } from './notes';
import { readYaml } from './yaml';

const FLAGS = ['required', 'negate', 'ignore_case'];
const NUMBERS = ['weight', 'threshold', 'count', 'min', 'max', 'timeout_seconds', 'memory_mb'];

export const isReference = (value: unknown): value is string =>
  typeof value === 'string' && value.startsWith('file://');

/** A spreadsheet gives flags and numbers as text. One that is neither stays, and is reported. */
export function withTypedValues(fields: Fields): Fields {
  const entries = Object.entries(fields).flatMap(([key, value]): [string, unknown][] => {
    const read = FLAGS.includes(key) ? flagOf : NUMBERS.includes(key) ? numberOf : undefined;
    if (!read) return [[key, value]];
    return isFilled(value) ? [[key, read(value) ?? value]] : [];
  });
  return Object.fromEntries(entries);
}

const ITEM = /\s*(?:"((?:[^"\\]|\\[^]|"")*)"\s*(?=,|$)|([^,]+))/g;

/** A list, or a text of items between commas. Quotes keep an item's own commas. */
export function valuesOf(written: unknown): unknown[] {
  if (typeof written !== 'string') return listFrom(written);
  const json = tryJson(written);
  if (Array.isArray(json)) return json;
  return [...written.matchAll(ITEM)]
    .map(([, quoted, plain = '']) => quoted?.replace(/\\(["\\])|"(")/g, '$1$2') ?? plain.trim())
    .filter((item) => item !== '');
}

/** The bounds and unit of a length. A bare number is exact, unless the type's name says `min` or `max`. */
export function withBounds({ value, ...fields }: Fields, name: string): Fields {
  const [, side, unitSide = side, sideUnit, named = sideUnit] = LENGTH_NAME.exec(name) ?? [];
  const given = typeof value === 'string' ? (structureIn(value) ?? value) : value;
  const [min, max = min] = rangeOf(given) ?? [];
  const bare = unitSide ? { [unitSide]: given } : min === undefined ? { value } : { min, max };
  const all = { ...(isRecord(given) ? fieldsOf(given) : isFilled(given) && bare), ...fields };
  const said = textOf(fields.unit ?? fieldsOf(given).unit ?? named)
    .trim()
    .toLowerCase();
  const unit = LENGTH_UNITS.find(
    (one) => said.length > 3 && one.startsWith(said.replace(/s$/, '')),
  );
  return { ...all, ...(unit && { unit }) };
}

/** A schema may come as YAML text. JSON text is left as it is, since it compiles so. */
export function schemaOf(written: unknown): unknown {
  const isYaml = typeof written === 'string' && tryJson(written) === undefined;
  return withNumericLimits((isYaml ? structureIn(written) : undefined) ?? written);
}

/** The list or map that a text holds as JSON or YAML, if it holds one. */
export function structureIn(text: string): unknown {
  try {
    const value = tryJson(text) ?? readYaml(text);
    checkShape(value);
    return typeof value === 'object' ? value : undefined;
  } catch (thrown) {
    if (thrown instanceof Refusal) return undefined;
    throw thrown;
  }
}

const LIMIT = /^(m(in|ax)imum|exclusiveM(in|ax)imum|multipleOf)$/;

/** Our YAML reader keeps `1.0` as it is written, and a schema needs the number. */
function withNumericLimits(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withNumericLimits);
  if (!isRecord(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) => [
      key,
      (LIMIT.test(key) ? numberOf(value) : undefined) ?? withNumericLimits(value),
    ]),
  );
}

/** A command's files: paths, `{path, content}`, or a map from path to content. */
export function filesOf(written: unknown): unknown[] {
  if (isRecord(written) && !('path' in written))
    return Object.entries(written).map(([path, content]) => ({ path, content }));
  return listFrom(written).map((file) => (typeof file === 'string' ? { path: file } : file));
}
