// promptfoo's `javascript` and `python` assertions: a function of the answer's text, and how its value is read.

/** Each harness prints one line of JSON last: what the script returned or threw, or else why it cannot run. */
const JAVASCRIPT = String.raw`
const { code, file, name, output, context } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const report = (found) => process.stdout.write('\n' + JSON.stringify(found) + '\n', () => process.exit(0));
const lacking = (error) => /MODULE_NOT_FOUND/.test(error?.code) && /'(.+?)'/.exec(error.message)?.[1];
const compile = (body) => new (async () => {}).constructor('output', 'context', 'require', body);

async function load() {
  if (file) {
    const exported = await import(require('url').pathToFileURL(file).href);
    const found = name ? (exported[name] ?? exported.default?.[name]) : (exported.default?.default ?? exported.default);
    if (typeof found !== 'function') throw new Error(file + ' exports no function ' + (name ?? ''));
    return found;
  }
  try {
    return compile('return (' + code.replace(/[;\s]+$/, '') + '\n)');
  } catch {
    const body = compile(code);
    return /\breturn\b/.test(code) ? body : compile('return eval(' + JSON.stringify(code) + ')');
  }
}

load().then(
  async (run) => {
    if (output === undefined) return report({});
    try {
      report({ value: await run(output, context, require) });
    } catch (error) {
      report(lacking(error) ? { missing: lacking(error) } : { error: String(error) });
    }
  },
  (error) => report(lacking(error) ? { missing: lacking(error) } : { fault: String(error) }),
);
`;

const PYTHON = String.raw`
import ast, json, math, os, re, runpy, sys

given = json.load(sys.stdin)

def load():
    if 'file' in given:
        sys.path.insert(0, os.path.dirname(os.path.abspath(given['file'])))
        return runpy.run_path(given['file'])[given.get('name', 'get_assert')]
    body = ast.parse(given['code'].strip()).body
    if len(body) == 1 and isinstance(body[0], ast.Expr):
        body = [ast.Return(body[0].value)]
    module = ast.parse('def check(output, context): pass')
    module.body[0].body = body
    scope = {'json': json, 'math': math, 're': re}
    exec(compile(ast.fix_missing_locations(module), 'assertion', 'exec'), scope)
    return scope['check']

kind = 'fault'
try:
    run = load()
    kind = 'error'
    found = {'value': run(given['output'], given['context'])} if 'output' in given else {}
except ModuleNotFoundError as error:
    found = {'missing': error.name}
except Exception as error:
    found = {kind: type(error).__name__ + ': ' + str(error)}
print('\n' + json.dumps(found, default=lambda value: getattr(value, '__dict__', None) or bool(value)))
`;
import type { PreparedCode } from './prepare';
import type { SandboxCommand } from '../../system/sandbox/command';
import { folderOf } from '../folder';
import type { ScriptCheck } from '../../formats/checks/kinds';
import type { CodeAttempt } from './prepare';
import { tryJson } from '../../base/values';
import { isRecord } from '../../base/values';

export const interpreterOf = ({ language }: ScriptCheck): string =>
  language === 'python' ? 'python3' : 'node';

/** Without an attempt, the job only loads the script, to find its faults. */
export function scriptJob(
  check: ScriptCheck,
  programs: SandboxCommand['programs'],
  attempt?: Pick<CodeAttempt, 'answer' | 'input'>,
): PreparedCode {
  const { language, code, files, vars = {}, config = {} } = check;
  const [, file, name] = /^file:\/\/(.+?)(?::(\w+))?$/.exec(code) ?? [];
  const harness =
    language === 'python'
      ? { path: '.assay/run.py', content: PYTHON }
      : { path: '.assay/run.cjs', content: JAVASCRIPT };
  const context = { prompt: attempt?.input, vars, config, test: { vars } };
  return {
    argv: [programs.get(interpreterOf(check))?.path ?? interpreterOf(check), harness.path],
    files: folderOf([...files, harness]),
    stdin: JSON.stringify({ code, file, name, output: attempt?.answer, context }),
  };
}

/** As in promptfoo, a script that throws fails the answer: `JSON.parse(output)` is meant to. */
export function verdictOfScript(
  { threshold, negate }: ScriptCheck,
  { value, error }: { value?: unknown; error?: string },
): { passed: boolean; words: string } {
  if (error !== undefined) return { passed: false, words: error };
  const read = typeof value === 'string' ? (tryJson(value.toLowerCase()) ?? value) : value;
  const { pass, pass_ = pass, score, reason } = isRecord(read) ? read : { pass: read, score: read };
  const reaches =
    typeof score === 'number' && (threshold === undefined ? score > 0 : score >= threshold);
  const words =
    typeof reason === 'string' ? reason : `It returned ${JSON.stringify(value ?? null)}.`;
  if (typeof pass_ !== 'boolean' && typeof score !== 'number') return { passed: false, words };
  const isHeldToScore =
    typeof score === 'number' && (threshold !== undefined || typeof pass_ !== 'boolean');
  return { passed: (pass_ !== false && (!isHeldToScore || reaches)) !== negate, words };
}
