import { t } from '../../src/base/l10n';
import type { Check, CheckTypeOption } from '../../src/editor/case-editor/protocol';

interface TypeForm {
  title: string;
  /** The field that holds its text, which a change of type carries over. */
  main?: 'text' | 'value' | 'values' | 'pattern' | 'code' | 'command' | 'path' | 'tool';
  /** Which of "not" and "any case" it has. */
  marks: ('negate' | 'ignore_case')[];
  forAgents?: true;
}

const BOTH: TypeForm['marks'] = ['ignore_case', 'negate'];

export const TYPES: Record<CheckTypeOption, TypeForm> = {
  assertion: { title: t`Assertion`, main: 'text', marks: [] },
  equals: { title: t`Equals`, main: 'value', marks: BOTH },
  contains: { title: t`Contains`, main: 'value', marks: BOTH },
  contains_any: { title: t`Contains any`, main: 'values', marks: BOTH },
  contains_all: { title: t`Contains all`, main: 'values', marks: BOTH },
  starts_with: { title: t`Starts with`, main: 'value', marks: BOTH },
  regex: { title: t`Regex`, main: 'pattern', marks: BOTH },
  is_json: { title: t`Is JSON`, marks: ['negate'] },
  contains_json: { title: t`Contains JSON`, marks: ['negate'] },
  length: { title: t`Length`, marks: ['negate'] },
  python_tests: { title: t`Python tests`, main: 'code', marks: [] },
  javascript_tests: { title: t`JavaScript tests`, main: 'code', marks: [] },
  script: { title: t`Script`, main: 'code', marks: ['negate'] },
  command: { title: t`Command`, main: 'command', marks: [] },
  file_exists: { title: t`File exists`, main: 'path', marks: ['negate'], forAgents: true },
  dir_exists: { title: t`Folder exists`, main: 'path', marks: ['negate'], forAgents: true },
  file_contains: { title: t`File contains`, main: 'path', marks: BOTH, forAgents: true },
  tool_used: { title: t`Tool used`, main: 'tool', marks: ['negate'], forAgents: true },
  tool_order: { title: t`Tool order`, marks: [], forAgents: true },
  command_succeeds: { title: t`Folder passes`, main: 'command', marks: [], forAgents: true },
};

export const isListed = (type: string): type is CheckTypeOption => Object.hasOwn(TYPES, type);

/** An assertion or a check on the text, which can look at something other than the answer. */
export function takesTarget(type: CheckTypeOption): boolean {
  return (
    type === 'assertion' ||
    (TYPES[type].marks.length > 0 && type !== 'script' && !TYPES[type].forAgents)
  );
}

/** A field's value as text to edit, whatever the file holds there. */
export function asText(value: unknown): string {
  if (value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

export const asLines = (value: unknown): string =>
  Array.isArray(value) ? value.map(asText).join('\n') : asText(value);

export const linesIn = (text: string): string[] => text.split('\n').filter((line) => line.trim());

/** The check as another type. What the two have in common stays. */
export function retyped(check: Check, type: CheckTypeOption): Check {
  const { weight, required, criterion } = check;
  const before = isListed(check.type) ? TYPES[check.type].main : undefined;
  const text = before ? asLines(check[before]) : '';
  const { main, marks } = TYPES[type];
  return {
    type,
    ...(main && { [main]: main === 'values' ? linesIn(text) : text }),
    ...(type.endsWith('json') && { schema: check.schema }),
    ...(takesTarget(type) && { target: check.target }),
    ...(type === 'script' && { language: 'javascript' }),
    ...(type === 'tool_order' && { before: '', after: '' }),
    ...(main === 'command' && { files: check.files }),
    ...Object.fromEntries(marks.map((mark) => [mark, check[mark]])),
    weight,
    required,
    criterion,
  };
}
