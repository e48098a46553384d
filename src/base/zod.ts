import * as z from 'zod';
import { t } from './l10n';

// zod's compiler probes `navigator`, which VS Code's extension host logs as an error.
z.config({ jitless: true, customError: inPlainWords });

export { z };

/** What is wrong and where, on one line: `cases[2].input: it must be text`. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length ? `${z.core.toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/** For what a model reads, which is zod's own English whatever language the user has. */
export const FOR_A_MODEL: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => z.config().localeError?.(issue),
};

type Issue<Code = string> = Extract<z.core.$ZodRawIssue, { code: Code }>;

/** Stands in for each of zod's own messages. A schema's message comes before it. */
function inPlainWords(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined
        ? t`it is missing, and must be ${typeInWords(issue.expected)}`
        : t`it must be ${typeInWords(issue.expected)}`;
    case 'too_small':
      return tooSmall(issue);
    case 'too_big':
      return tooBig(issue);
    case 'invalid_value':
      return oneOf(issue.values);
    case 'unrecognized_keys':
      return t`these fields are not known: ${issue.keys.join(', ')}`;
    case 'invalid_format':
      return wrongFormat(issue);
    case 'invalid_key':
      return issue.issues[0]?.message ?? t`this value is not allowed`;
    case 'invalid_union':
      return 'options' in issue && Array.isArray(issue.options)
        ? oneOf(issue.options)
        : t`it is in none of the forms that are allowed`;
    default:
      return t`this value is not allowed`;
  }
}

function typeInWords(type: string): string {
  const names: Record<string, string> = {
    string: t`text`,
    number: t`a number`,
    int: t`a whole number`,
    boolean: t`true or false`,
    array: t`a list`,
    tuple: t`a list`,
    object: t`an object with named fields`,
    record: t`an object with named fields`,
  };
  return names[type] ?? t`a value of another kind`;
}

function oneOf(values: readonly unknown[]): string {
  const allowed = values.map((value) => JSON.stringify(value)).join(', ');
  return values.length === 1 ? t`it must be ${allowed}` : t`it must be one of ${allowed}`;
}

function tooSmall({ origin, minimum, inclusive }: Issue<'too_small'>): string {
  const least = String(minimum);
  if (origin !== 'string' && origin !== 'array')
    return inclusive ? t`it must be ${least} or more` : t`it must be more than ${least}`;
  if (minimum === 1) return t`it must not be empty`;
  return origin === 'string'
    ? t`it must have at least ${least} characters`
    : t`it must have at least ${least} items`;
}

function tooBig({ origin, maximum, inclusive }: Issue<'too_big'>): string {
  const most = String(maximum);
  if (origin === 'string') return t`it must have at most ${most} characters`;
  if (origin === 'array') return t`it must have at most ${most} items`;
  return inclusive ? t`it must be ${most} or less` : t`it must be less than ${most}`;
}

function wrongFormat({ format, pattern }: Issue<'invalid_format'>): string {
  if (format === 'url') return t`it must be a web address, such as https://example.com`;
  if (format === 'datetime') return t`it must be a date and time, such as 2025-01-31T09:00:00Z`;
  return format === 'regex' && pattern
    ? t`it must match the pattern ${pattern}`
    : t`it must be a valid ${format}`;
}
