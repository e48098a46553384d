import { messageOf } from '../../base/errors';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import { describeIssues } from '../../base/zod';
import type { Check, TestCase } from '../case';
import { IMAGE_FILE } from '../documents/images';
import { DOCUMENT_FILE } from '../documents/text';
import type { Mode } from '../mode';
import { CHECK_KINDS, type RunnableCheck, runnableCheck, SCRIPT_LANGUAGES } from './kinds';
import { canSeeTarget, isForAgents, needsSkill, withSubject } from './on-work';
import { compileRegex, compileSchema } from './patterns';

/** A case's check that counts, with its position among all the case's checks. */
export type PlacedCheck = RunnableCheck & Pick<Check, 'criterion'> & { index: number };

/** An import gives an assertion with a target a type of its own. */
const asRun = (check: Check): Check =>
  check.type === 'llm_on_target' ? { ...check, type: 'assertion' } : check;

/** Whether it is of a type that we run, on something that this mode has. The others are only kept. */
export function isRun(written: Check, mode: Mode = 'prompt'): boolean {
  const check = mode === 'agent' ? asRun(written) : written;
  if (!Object.hasOwn(CHECK_KINDS, check.type)) return false;
  if (check.transform !== undefined || check.unrun !== undefined) return false;
  if (check.type === 'script' && !isRunnableScript(check)) return false;
  return mode === 'agent' ? canSeeTarget(check) : !isForAgents(check);
}

/** One in another language, or whose file was not read, is only kept. */
function isRunnableScript({ language, code, files }: Check): boolean {
  const isUnread = typeof code !== 'string' || (code.startsWith('file://') && !files);
  return SCRIPT_LANGUAGES.some((one) => one === language) && !isUnread;
}

/** Whether release 0.1.0 only kept it, so that the projects of that release have no outcome for it. */
export function wasOnlyKept({ type, target }: Check): boolean {
  const path = isRecord(target) ? String(target.path) : '';
  return (
    type === 'script' ||
    target === 'mock_calls' ||
    DOCUMENT_FILE.test(path) ||
    IMAGE_FILE.test(path)
  );
}

/** Whether it has a check that runs only in agent mode. */
export function needsAgent({ checks }: Pick<TestCase, 'checks'>): boolean {
  return checks.some((check) => isRun(check, 'agent') && !isRun(check));
}

/** Whether agent mode gives it no weight: the control could never pass it, so it would hand every skill free points. */
export function isOnlyShown(check: Check): boolean {
  const { data } = runnableCheck.safeParse(check);
  return check.arm === 'with-only' || (data !== undefined && needsSkill(data));
}

/** The checks that count. Faulty ones are left out; `checkProblems` names them. */
export function checksOf(
  { checks }: Pick<TestCase, 'checks'>,
  mode: Mode = 'prompt',
): PlacedCheck[] {
  return checks.flatMap((check, index) => {
    const { data } = isRun(check, mode) ? runnableCheck.safeParse(asRun(check)) : {};
    if (!data) return [];
    return {
      ...withSubject(data),
      ...(mode === 'agent' && isOnlyShown(check) && { weight: 0, required: false }),
      criterion: check.criterion,
      index,
    };
  });
}

/** Why a check that should run cannot. */
export function problemOf(written: Check, mode: Mode = 'prompt'): string | undefined {
  if (!isRun(written, mode)) return undefined;
  // An import leaves this in place of a value whose file it could not read.
  if (typeof written.unread === 'string')
    return `${oneLine(written.unread)} was not read; put its content in the check`;
  const { data: check, error } = runnableCheck.safeParse(asRun(written));
  if (error) return describeIssues(error);
  if (written.negate === true && !('negate' in check))
    return isForAgents(written)
      ? 'negate: this type of check cannot be negated'
      : 'negate: only a check on the text can be negated';
  try {
    if ('flags' in check && check.pattern !== undefined)
      compileRegex(check.pattern, check.flags + (check.ignore_case ? 'i' : ''));
    if (check.type === 'tool_used') compileRegex(check.input_match ?? '', '');
    if (check.type === 'tool_order')
      for (const step of [check.before, check.after]) compileRegex(step.input_match ?? '', '');
    if ('schema' in check && check.schema !== undefined) compileSchema(check.schema);
    return undefined;
  } catch (thrown) {
    const field = 'flags' in check ? 'pattern' : 'schema' in check ? 'schema' : 'input_match';
    return `${field}: ${oneLine(messageOf(thrown), 300)}`;
  }
}

/** Each faulty check, with its place. */
export function checkProblems(
  cases: readonly Pick<TestCase, 'id' | 'checks'>[],
  mode: Mode = 'prompt',
): string[] {
  return cases.flatMap(({ id, checks }) =>
    checks.flatMap((check, index) => {
      const problem = problemOf(check, mode);
      return problem
        ? `case ${oneLine(id, 40)}, check ${index + 1} (${check.type}), ${problem}`
        : [];
    }),
  );
}
