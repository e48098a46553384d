import { createContext, Script } from 'node:vm';
import type { AnySchema, ValidateFunction } from 'ajv';
import { addFormats, Ajv, Ajv2019, Ajv2020 } from '../../base/lazy/json-schema';
import { isRecord, tryJson, unique } from '../../base/values';

/** What Python writes where JavaScript has another spelling. Each pair of characters is read once. */
const PYTHON = /\\[^]|\(\?P<|\(\?P=(\w+)\)/g;
const SPELLINGS: Record<string, string> = {
  '\\A': '(?<![^])',
  '\\Z': '(?![^])',
  '(?P<': '(?<',
};

/** Always global. Python's spellings are read too, since many checks were written for it. Throws when invalid. */
export function compileRegex(pattern: string, flags: string): RegExp {
  const [prefix = '', inline = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(prefix.length)
    .replace(PYTHON, (found, name?: string) =>
      name ? `\\k<${name}>` : (SPELLINGS[found] ?? found),
    );
  const unicode = /\\[pP]\{/.test(source) && !flags.includes('v') ? 'u' : '';
  return new RegExp(source, unique(Array.from(`g${flags}${inline}${unicode}`)).join(''));
}

const compiled = new Map<string, ValidateFunction>();
const MOST_KEPT = 500;

/** Draft 7, unless `$schema` names 2019-09 or 2020-12. Nothing is fetched. Throws when invalid. */
export function compileSchema(written: unknown): ValidateFunction {
  const key = JSON.stringify(written);
  const validate = compiled.get(key) ?? compile(written);
  if (compiled.size >= MOST_KEPT) compiled.clear();
  compiled.set(key, validate);
  return validate;
}

function compile(written: unknown): ValidateFunction {
  const given = typeof written === 'string' ? tryJson(written) : written;
  if (!isRecord(given)) throw new Error('it is not a JSON object');
  const { $schema, ...schema } = given;
  const draft = String($schema);
  const Validator = draft.includes('2020') ? Ajv2020 : draft.includes('2019') ? Ajv2019 : Ajv;
  const ajv = new Validator({
    strict: false,
    strictSchema: 'log',
    logger: { log: refuseTypos, warn: refuseTypos, error: refuseTypos },
    code: { regExp: Object.assign(schemaPattern, { code: '' }) },
  });
  addFormats(ajv);
  // An asynchronous validator would return a promise, which passes for true.
  return ajv.compile({ ...schema, $async: false } as AnySchema);
}

function schemaPattern(pattern: string): RegExp {
  const { source, flags } = compileRegex(pattern, '');
  return new RegExp(source, flags.replace('g', ''));
}

/** A misspelt keyword would be ignored, and the check would pass everything. Annotations are harmless. */
function refuseTypos(message: unknown): void {
  const keyword = /unknown keyword: "(.*)"/.exec(String(message))?.[1];
  if (keyword !== undefined && !/^(x-|example$|id$|discriminator$|\w+Description$)/.test(keyword))
    throw new Error(`"${keyword}" is no keyword of JSON Schema`);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export const PATTERN_MS = 500;
const CALL = new Script('work()');
const timed = createContext();

/** Undefined when the work takes too long. A script's timeout is the one thing that can interrupt a regex. */
export function inPatternTime<T>(work: () => T): { value: T } | undefined {
  try {
    return {
      value: CALL.runInContext(Object.assign(timed, { work }), { timeout: PATTERN_MS }) as T,
    };
  } catch (error) {
    const { code } = error as { code?: string };
    if (code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof RangeError) return undefined;
    throw error;
  }
}
