import { isRecord } from '../../../base/values';
import { type Fields, fieldsOf, flagOf, isFilled, listFrom, snakeCase, textOf } from '../fields';
import { ALWAYS_CHECKED, each, kept, sharing } from './graders';
import { toolChecks } from './tools';

type Rule = (value: unknown, servers: readonly string[]) => Fields[];

const text =
  (check: Fields): Rule =>
  (value) =>
    each(value, 'value', { type: 'contains', ...check });
const has = text({ ignore_case: true });
const lacks = text({ ignore_case: true, negate: true });

const tools =
  (isBan: boolean): Rule =>
  (value, servers) =>
    listFrom(value).flatMap((entry) => {
      const { tool: name = entry, command_pattern, path_pattern, skill_pattern } = fieldsOf(entry);
      if (skill_pattern) return kept({ ...fieldsOf(entry), type: 'tool_constraint' });
      return toolChecks({ name, command: command_pattern, path: path_pattern, isBan }, servers);
    });

/** The keys of a grader's `config` and of a task's `expected` that mean the same as a check of ours. */
const RULES = new Map<string, Rule>(
  Object.entries({
    contains: has,
    must_contain: has,
    output_contains: has,
    not_contains: lacks,
    must_not_contain: lacks,
    output_not_contains: lacks,
    output_excludes: lacks,
    contains_cs: text({}),
    not_contains_cs: text({ negate: true }),
    output_contains_any: (values) => [{ type: 'contains_any', values, ignore_case: true }],
    regex_match: (value) => each(value, 'pattern', { type: 'regex' }),
    regex_not_match: (value) => each(value, 'pattern', { type: 'regex', negate: true }),
    must_exist: (value) => each(value, 'path', { type: 'file_exists' }),
    must_not_exist: (value) => each(value, 'path', { type: 'file_exists', negate: true }),
    content_patterns: (value) =>
      listFrom(value)
        .map(fieldsOf)
        .flatMap(({ path, must_match, must_not_match }) => [
          ...each(must_match, 'pattern', { type: 'file_contains', path }),
          ...each(must_not_match, 'pattern', { type: 'file_contains', path, negate: true }),
        ]),
    schema: (schema) => [{ type: 'is_json', schema }],
    required_tools: tools(false),
    expect_tools: tools(false),
    forbidden_tools: tools(true),
    reject_tools: tools(true),
    required_skills: (value) => each(value, 'value', { type: 'skill_used' }),
    forbidden_skills: (value) => each(value, 'value', { type: 'not_skill_used' }),
    behavior: (value, servers) => expectedChecks(fieldsOf(value), servers),
    outcomes: (value, servers) =>
      listFrom(value)
        .map(fieldsOf)
        .flatMap((outcome) => {
          if (outcome.type === 'tool_called')
            return tools(false)(outcome.tool_name ?? outcome.value, servers);
          return outcome.type === 'task_completed' ? kept(outcome, ALWAYS_CHECKED) : kept(outcome);
        }),
  } satisfies Record<string, Rule>),
);

/** What has no rule is kept, under its key as its type. */
export function expectedChecks(expected: Fields, servers: readonly string[]): Fields[] {
  return Object.entries(expected)
    .filter(([, value]) => isFilled(value))
    .flatMap(([key, value]) => RULES.get(key)?.(value, servers) ?? kept({ type: key, value }));
}

export function graderChecks(entry: unknown, servers: readonly string[]): Fields[] {
  if (!isRecord(entry)) return [{ type: 'assertion', text: entry }];
  const { weight, ...grader } = fieldsOf(entry);
  return sharing(unweighted(grader, servers), weight);
}

function unweighted(grader: Fields, servers: readonly string[]): Fields[] {
  const config = fieldsOf(grader.config);
  const { must_match, must_not_match, mode, allow_extra, ...rest } = config;
  switch (snakeCase(textOf(grader.type))) {
    case 'prompt':
    case 'llm': {
      const rubric = config.prompt ?? config.rubric ?? grader.rubric;
      return rubric && mode !== 'pairwise' ? [{ type: 'assertion', text: rubric }] : kept(grader);
    }
    case 'regex':
      return expectedChecks(
        { regex_match: must_match, regex_not_match: must_not_match, ...rest },
        servers,
      );
    case 'skill_invocation': {
      const isOrdered = mode !== 'any_order' && listFrom(rest.required_skills).length > 1;
      const isStricter = isOrdered || flagOf(allow_extra) === false;
      return [...expectedChecks(rest, servers), ...(isStricter ? kept(grader) : [])];
    }
    case 'text':
    case 'keyword':
    case 'file':
    case 'json_schema':
    case 'behavior':
    case 'tool_constraint':
      return expectedChecks(config, servers);
    default:
      return kept(grader);
  }
}
