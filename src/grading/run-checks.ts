import { AssayError } from '../base/errors';
import { describeCheck } from '../formats/checks/describe';
import {
  type CodeOutcome,
  type ExecutableCheck,
  isExecutable,
  isTextCheck,
  isWorkCheck,
  testsCode,
} from '../formats/checks/kinds';
import type { PlacedCheck } from '../formats/checks/read';
import type { CheckResult } from '../workspace/projects/results';
import type { Execution } from './execution/executor';
import { runTextCheck } from './text-checks';
import type { Work } from './work';
import { runOnTarget, runWorkCheck } from './work-checks';

const OUTCOMES: Record<CodeOutcome, string> = {
  passed: 'The code ran and passed.',
  failed: 'The code ran and failed.',
  no_code: 'The answer holds no code.',
  time_limit: 'The code was stopped at the time limit.',
  memory_limit: 'The code was stopped at the limit on memory and processes.',
  output_limit: 'The code was stopped at the limit on output and files.',
  write_blocked: 'The code was stopped from writing outside its folder.',
  network_blocked: 'The code was stopped from using the network.',
};

/** Raise it when the same answer and tests could end otherwise, so that a rescore runs them again. */
const CODE_RULES = 2;

/** Whether any of these is a run of code under earlier rules. */
export function ranUnderOldRules(results: readonly CheckResult[] = []): boolean {
  return results.some(({ outcome, rules = 1 }) => outcome !== undefined && rules < CODE_RULES);
}

/** Decides every check that needs no judge. Throws when one can be neither passed nor failed. */
export async function runChecks(
  checks: readonly PlacedCheck[],
  answer: string,
  execute: (check: ExecutableCheck) => Promise<Execution>,
  work?: Work,
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  const done = (): Work => {
    if (work) return work;
    throw new AssayError('BAD_USAGE', "A check needs an agent's work, and this result has none.");
  };
  for (const check of checks) {
    const { index } = check;
    if (isTextCheck(check)) {
      const found = check.target
        ? runOnTarget(check, answer, done())
        : runTextCheck(check, answer, work?.messages);
      results.push({ index, ...found });
    } else if (isWorkCheck(check)) results.push({ index, ...runWorkCheck(check, done()) });
    else if (isExecutable(check)) {
      const run = await execute(check);
      results.push({
        index,
        passed: run.outcome === 'passed',
        reason:
          check.type === 'script' ? `The script ${run.outcome} the answer.` : OUTCOMES[run.outcome],
        ...run,
        rules: CODE_RULES,
      });
    }
  }
  return results;
}

/** How the code's runs went, for a judge. What the code printed is quoted, so that it cannot pose as ours. */
export function evidenceOf(
  checks: readonly PlacedCheck[],
  results: readonly CheckResult[],
): string {
  const reports = checks.filter(testsCode).flatMap((check) => {
    const result = results.find(({ index }) => index === check.index);
    if (!result) return [];
    const printed = result.output?.trim() ? result.output.trim().split(/[\n\r\u2028\u2029]+/) : [];
    const heading = `${result.passed ? 'PASSED' : 'FAILED'}: ${describeCheck(check)}. ${result.reason}`;
    return [heading, ...printed.map((line) => `> ${line}`)].join('\n');
  });
  return reports.join('\n\n');
}
