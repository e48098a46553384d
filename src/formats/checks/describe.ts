import { listOf } from '../../base/english';
import { oneLine } from '../../base/text';
import {
  type CallPattern,
  type CheckTarget,
  type ExecutableCheck,
  isCommand,
  isExecutable,
  isWorkCheck,
  type RunnableCheck,
  type TextCheck,
  type WorkCheck,
} from './kinds';
import { boundsOf } from './on-work';

export const quoted = (value: unknown): string => oneLine(JSON.stringify(value), 80);

/** What a check asks for, in a line: its author's words, or else ours. */
export function describeCheck(check: RunnableCheck): string {
  if (check.text) return check.text;
  if (check.type === 'assertion') return '';
  if (isExecutable(check)) return describeRun(check);
  if (isWorkCheck(check)) return describeOnWork(check);
  const [affirmed, denied, object] = phrase(check);
  const where = check.target ? `${nameOfTarget(check.target)}: ` : '';
  return `${where}${check.negate ? denied : affirmed} ${object}${anyCase(check)}`;
}

const anyCase = (check: { ignore_case: boolean }): string =>
  check.ignore_case ? ', in any case' : '';

export function nameOfTarget(target: CheckTarget): string {
  if (typeof target !== 'string') return oneLine(target.path);
  return {
    last_message: 'The answer',
    trace: 'The trace',
    files: 'The list of new files',
    mock_calls: 'The list of calls to stand-ins',
  }[target];
}

export function describeCall({ tool, input_match }: CallPattern): string {
  return oneLine(tool, 80) + (input_match ? ` with /${oneLine(input_match, 80)}/` : '');
}

function describeOnWork(check: WorkCheck): string {
  switch (check.type) {
    case 'dir_exists':
      return `Leaves ${check.negate ? 'no' : 'a'} folder ${oneLine(check.path)}`;
    case 'file_exists': {
      const content = check.pattern ? ` that matches /${oneLine(check.pattern, 80)}/` : '';
      return `Leaves ${check.negate ? 'no' : 'a'} file ${oneLine(check.path)}${content}`;
    }
    case 'file_contains': {
      const wanted = check.pattern ? `/${oneLine(check.pattern, 80)}/` : quoted(check.value);
      const verb = check.negate ? 'does not contain' : 'contains';
      return `${oneLine(check.path)} ${verb} ${wanted}${anyCase(check)}`;
    }
    case 'tool_used': {
      const [min, max] = boundsOf(check);
      const range = max === Infinity ? `at least ${min}` : min === max ? min : `${min} to ${max}`;
      const times =
        max === 0 || (min === 1 && max === Infinity) ? '' : ` ${range} time${max === 1 ? '' : 's'}`;
      const verb = (max === 0) === check.negate ? 'Uses' : 'Does not use';
      return `${verb} ${describeCall(check)}${times}`;
    }
    case 'tool_order':
      return `Uses ${describeCall(check.before)} before ${describeCall(check.after)}`;
  }
}

function describeRun(check: ExecutableCheck): string {
  if (check.type === 'script')
    return `${check.negate ? 'Fails' : 'Passes'} ${oneLine(check.code, 120)}`;
  if (isCommand(check)) return `Passes ${oneLine(check.command, 120)}`;
  return `Passes the ${check.type === 'python_tests' ? 'Python' : 'JavaScript'} tests`;
}

function phrase(check: TextCheck): [affirmed: string, denied: string, object: string] {
  switch (check.type) {
    case 'equals':
      return ['Equals', 'Does not equal', quoted(check.value)];
    case 'contains':
      return ['Contains', 'Does not contain', quoted(check.value)];
    case 'starts_with':
      return ['Starts with', 'Does not start with', quoted(check.value)];
    case 'contains_any':
      return ['Contains one of', 'Contains none of', listOf(check.values.map(quoted))];
    case 'contains_all':
      return ['Contains all of', 'Lacks one of', listOf(check.values.map(quoted))];
    case 'regex': {
      const times = check.count === undefined ? '' : ` exactly ${check.count} times`;
      return ['Matches', 'Does not match', `/${oneLine(check.pattern, 80)}/${check.flags}${times}`];
    }
    case 'is_json':
    case 'contains_json': {
      const json = check.schema === undefined ? 'JSON' : 'JSON that fits the schema';
      return check.type === 'is_json' ? ['Is', 'Is not', json] : ['Contains', 'Contains no', json];
    }
    case 'length': {
      const { min, max, unit } = check;
      const open = max === undefined ? `at least ${min ?? 0}` : `at most ${max}`;
      const range = min !== undefined && max !== undefined ? `${min} to ${max}` : open;
      return ['Has', 'Does not have', `${range} ${unit}`];
    }
  }
}
