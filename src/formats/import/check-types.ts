import { snakeCase } from './fields';

/** Our types of check, each with the names that other tools have for it. */
const TYPES = {
  assertion:
    'semantic llm llm_rubric llm_judge grade rubric model_graded_closedqa g_eval qualitative',
  equals: 'exact_match',
  contains: 'output_contains contains_phrase',
  contains_any: '',
  contains_all: '',
  starts_with: '',
  regex: 'contains_pattern matches output_matches',
  is_json: 'json_schema valid_json',
  contains_json: '',
  length: '',
  python_tests: '',
  javascript_tests: '',
  command: '',
  similar: '',
  file_exists: 'file_matches_glob',
  dir_exists: '',
  file_contains: 'file_matches',
  tool_used: '',
  tool_order: '',
  // It is about an agent's working folder, where our `command` is about the answer.
  command_succeeds: '',
  script: 'javascript fn eval python ruby',
};
export type CheckType = keyof typeof TYPES;

const OURS = new Map(
  Object.entries(TYPES).flatMap(([type, names]) =>
    `${type} ${names}`
      .trim()
      .split(' ')
      .map((name) => [name, type as CheckType] as const),
  ),
);

/** `max_length`, `min_words`, `word_count`: a length with its bound or unit in the name. */
export const LENGTH_NAME =
  /^(?:(min|max)_length|(min|max)_(word|line|char)(?:acter)?(?:s|_count)|(word|line|char)(?:acter)?_count)$/;

export interface TypeName {
  type?: CheckType | undefined;
  /** The name without its marks. */
  base: string;
  negate?: true;
  ignore_case?: true;
}

/** Reads `not_icontains` and `file_not_contains` as a type and its marks. */
export function typeOf(name: string): TypeName {
  const positive = name.replace(/(^|_)not_/, '$1');
  const base = positive.replace(/^i(?=contains|equals|starts_with|regex)/, '');
  return {
    type: LENGTH_NAME.test(base) ? 'length' : OURS.get(base),
    base,
    ...(positive !== name && { negate: true }),
    ...(base !== positive && { ignore_case: true }),
  };
}

export function isCheckType(name: string): boolean {
  return typeOf(snakeCase(name)).type !== undefined;
}

/** Whether it is our own name for a type, rather than another tool's. */
export function isOwnType(name: string): boolean {
  return Object.hasOwn(TYPES, name);
}
