import { isDeepStrictEqual } from 'node:util';
import { listOf } from '../base/english';
import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import { tryJson } from '../base/values';
import { describeCheck, nameOfTarget, quoted } from '../formats/checks/describe';
import type { RunnableCheck, TextCheck } from '../formats/checks/kinds';
import { compileRegex, compileSchema, inPatternTime, PATTERN_MS } from '../formats/checks/patterns';
import { jsonIn, wholeJson } from './json-in-text';

export interface CheckFinding {
  passed: boolean;
  /** What was found, whether or not that is what the check wanted. */
  reason: string;
}

type Of<Type> = TextCheck & { type: Type };

/** These are about where a text starts and ends, which a remark before or after it must not spoil. */
const ON_ANY_MESSAGE: TextCheck['type'][] = ['equals', 'starts_with', 'is_json', 'regex'];

/** `messages` are the parts of an agent's answer. Throws CHECK_TOO_SLOW when a pattern cannot finish. */
export function runTextCheck(
  check: TextCheck,
  answer: string,
  messages: readonly string[] = [],
): CheckFinding {
  const isCount = check.type === 'regex' && check.count !== undefined;
  const parts = ON_ANY_MESSAGE.includes(check.type) && !isCount ? messages : [];
  // A pattern may be about a file's first indent or its last line break.
  const isWhole = check.type === 'regex' && typeof check.target === 'object';
  const findingOn = (text: string): CheckFinding =>
    examine(check, (isWhole ? text : text.trim()).replaceAll('\r\n', '\n'));
  const { passed, reason } = parts.map(findingOn).find((one) => one.passed) ?? findingOn(answer);
  return { passed: passed !== check.negate, reason };
}

function examine(check: TextCheck, answer: string): CheckFinding {
  const fold = (text: string): string =>
    (check.ignore_case ? text.toLowerCase() : text).normalize('NFC').replaceAll('\r\n', '\n');
  const opening = `${nameOfTarget(check.target ?? 'last_message')} is ${quoted(answer)}.`;
  const lookFor = (values: string[], needed: number): CheckFinding => {
    const folded = fold(answer);
    const found = values.filter((value) => folded.includes(fold(value)));
    const lacking = values.filter((value) => !found.includes(value));
    return found.length >= needed
      ? { passed: true, reason: `Found ${listOf(found.map(quoted))}.` }
      : { passed: false, reason: `Not found: ${listOf(lacking.map(quoted))}.` };
  };
  switch (check.type) {
    case 'equals': {
      const { value } = check;
      const passed =
        typeof value === 'string'
          ? fold(answer) === fold(value.trim())
          : isDeepStrictEqual(wholeJson(fold(answer)), tryJson(fold(JSON.stringify(value))));
      return { passed, reason: opening };
    }
    case 'starts_with':
      return { passed: fold(answer).startsWith(fold(check.value.trimStart())), reason: opening };
    case 'contains':
      return lookFor([check.value], 1);
    case 'contains_any':
      return lookFor(check.values, 1);
    case 'contains_all':
      return lookFor(check.values, check.values.length);
    case 'regex':
      return match(check, answer);
    case 'is_json':
      return fit(check, [wholeJson(answer)]);
    case 'contains_json':
      return fit(check, jsonIn(answer));
    case 'length': {
      const size = SIZES[check.unit](answer);
      const passed = size >= (check.min ?? 0) && size <= (check.max ?? Infinity);
      return { passed, reason: `It has ${size.toLocaleString('en')} ${check.unit}.` };
    }
  }
}

/** As a word processor counts: each Chinese or Japanese character is a word. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+/gu;
const SIZES = {
  characters: (text: string): number => Array.from(text).length,
  words: (text: string): number =>
    text.match(WORD)?.filter((word) => /[\p{L}\p{N}]/u.test(word)).length ?? 0,
  lines: (text: string): number => text.split('\n').filter((line) => line.trim()).length,
};

function match(check: Of<'regex'>, answer: string): CheckFinding {
  const regex = compileRegex(check.pattern, check.flags + (check.ignore_case ? 'i' : ''));
  const matches = withinTime(check, (): string[] => answer.match(regex) ?? []);
  if (check.count !== undefined)
    return { passed: matches.length === check.count, reason: `Matches: ${matches.length}.` };
  const [first] = matches;
  return first === undefined
    ? { passed: false, reason: 'No match.' }
    : { passed: true, reason: `Matched ${quoted(first)}.` };
}

function fit(check: Of<'is_json' | 'contains_json'>, values: unknown[]): CheckFinding {
  const found = values.filter((value) => value !== undefined);
  if (found.length === 0) return { passed: false, reason: 'No valid JSON.' };
  if (check.schema === undefined) return { passed: true, reason: 'Valid JSON.' };
  const validate = compileSchema(check.schema);
  if (withinTime(check, () => found.some((value) => validate(value))))
    return { passed: true, reason: 'The JSON fits the schema.' };
  const { instancePath = '', message = '' } = validate.errors?.[0] ?? {};
  return { passed: false, reason: oneLine(`${instancePath || 'The JSON'} ${message}.`) };
}

/** Throws CHECK_TOO_SLOW for a regex that does not finish, also one inside a schema. */
export function withinTime<T>(check: RunnableCheck, work: () => T): T {
  const done = inPatternTime(work);
  if (done) return done.value;
  const message = `The check "${describeCheck(check)}" did not finish in ${PATTERN_MS} ms.`;
  const nextStep =
    'A repeat inside a repeat can take for ever. Simplify it in the baseline, and rescore with the current checks.';
  throw new AssayError('CHECK_TOO_SLOW', message, nextStep);
}
