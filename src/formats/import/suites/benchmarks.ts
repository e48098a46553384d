import { type Fields, fieldsOf, listFrom, textOf } from '../fields';

const isHumanEval = (fields: Fields): boolean => 'entry_point' in fields && 'test' in fields;
const isMbpp = (fields: Fields): boolean => Array.isArray(fields.test_list);

export function isBenchmark(entry: unknown): boolean {
  const fields = fieldsOf(entry);
  return isHumanEval(fields) || isMbpp(fields);
}

/** Rewrites a HumanEval or MBPP problem as one of our own cases. */
export function readBenchmark(entry: unknown): unknown {
  const fields = fieldsOf(entry);
  if (isHumanEval(fields)) return fromHumanEval(fields);
  return isMbpp(fields) ? fromMbpp(fields) : entry;
}

function fromHumanEval({ canonical_solution, entry_point, test, ...rest }: Fields): Fields {
  const code = `${textOf(test).trimEnd()}\n\ncheck(${textOf(entry_point)})\n`;
  return {
    ...rest,
    // The solution is only the function's body.
    expected_output: canonical_solution ? textOf(rest.prompt) + textOf(canonical_solution) : '',
    checks: [{ type: 'python_tests', code, entry_point }],
  };
}

function fromMbpp(fields: Fields): Fields {
  const { prompt, text, code, test_imports, test_setup_code, test_list, ...rest } = fields;
  const task = textOf(prompt ?? text);
  const tests = listFrom(test_list).map(textOf);
  const lines = [textOf(test_imports), textOf(test_setup_code), ...tests].filter(Boolean);
  return {
    ...rest,
    // Only the tests say what the function must be called.
    input: task && tests[0] ? `${task}\n\nYour code should pass this test:\n${tests[0]}` : task,
    expected_output: code,
    checks: [{ type: 'python_tests', code: `${lines.join('\n')}\n` }],
  };
}
