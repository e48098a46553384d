/** These say how a check works, and not what it looks for. */
const UNSEARCHED = ['type', 'role', 'key', 'flags', 'unit', 'criterion'];

/** Every text in a value, a line for each. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    UNSEARCHED.includes(key) ? [] : textsIn(part),
  );
}

const SEARCHED = [
  'input',
  'expected_output',
  'description',
  'checks',
  'history',
  'turns',
  'user',
  'setup',
  'mocks',
  'network',
] as const;

/** All that a search looks through in a case. Its files may be large, so only their paths count. */
export function textOfCase(
  one: Partial<Record<(typeof SEARCHED)[number], unknown>> & { files: { path: string }[] },
): string {
  return textsIn([SEARCHED.map((key) => one[key]), one.files.map(({ path }) => path)]).join('\n');
}
