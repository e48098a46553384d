import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { sum } from '../../base/values';
import type { CommandCheck } from '../../formats/checks/kinds';
import type { Execution } from '../../grading/execution/executor';
import type { Work } from '../../grading/work';
import type { SkipReason } from './history';
import type { CommitReplay } from './replay';

export type RunTests = (check: CommandCheck, work: Work) => Promise<Execution>;

/** A commit's tests fail without its change and pass with it, every time. */
export interface TestProof {
  /** What they print without it. */
  failure: string;
  slowestMs: number;
}

export interface FailedProof extends SkipReason {
  /** Set when the tests never passed, which may be the fault of the command. */
  neverPassed?: boolean;
}

/** Each side of a kept commit runs at least twice, and more often while that is quick. */
const [FEWEST_ROUNDS, MOST_ROUNDS] = [2, 5];
const QUICK_MS = 10_000;

const hasPassed = ({ outcome }: Execution): boolean => outcome === 'passed';

/** Runs the check as a comparison will: on the commit's own change, and on an answer that does nothing. */
export async function verifyCommit(
  { check, ownChange, nothing }: CommitReplay,
  run: RunTests,
): Promise<TestProof | FailedProof> {
  const [withIt, without]: [Execution[], Execution[]] = [[], []];
  const isSound = (): boolean => withIt.every(hasPassed) && !without.some(hasPassed);
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    for (const [runs, work] of [
      [withIt, ownChange],
      [without, nothing],
    ] as const) {
      const execution = await run(check, work);
      runs.push(execution);
      const limit = limitReachedBy(execution, check);
      if (limit) return { reason: limit, neverPassed: !withIt.some(hasPassed) };
      if (runs.some((other) => hasPassed(other) !== hasPassed(execution)))
        return {
          reason: t`Its tests are flaky: on the same code, they passed once and failed once.`,
        };
      if (!withIt.some(hasPassed)) break;
    }
    const spentMs = sum([...withIt, ...without].map(({ duration_ms }) => duration_ms));
    if (spentMs > QUICK_MS && (round >= FEWEST_ROUNDS || !isSound())) break;
  }
  if (!withIt.some(hasPassed)) return { reason: whyFailed(withIt), neverPassed: true };
  if (!isSound()) return { reason: t`Its tests already pass without its change.` };
  return {
    failure: without[0]?.output ?? '',
    slowestMs: Math.max(...withIt.map(({ duration_ms }) => duration_ms)),
  };
}

/** The last of what tests printed, which is where they sum up, on one line. */
export function endOf(output: string, length: number): string {
  const line = oneLine(output, Infinity);
  return line.length > length ? `…${line.slice(-length).replace(/^\S* /, '')}` : line;
}

function limitReachedBy({ outcome, output }: Execution, check: CommandCheck): string | undefined {
  if (outcome === 'time_limit')
    return t`Its tests timed out after ${plural(check.timeout_seconds, 'second')}.`;
  if (outcome === 'memory_limit' || outcome === 'output_limit')
    return t`Its tests were stopped at one of the sandbox's limits. ${output.split('\n')[0] ?? ''}`;
  return undefined;
}

function whyFailed([first]: readonly Execution[]): string {
  if (first?.outcome === 'network_blocked')
    return t`Its tests fail even with its change, as they need the network.`;
  return t`Its tests fail even with its change. Their output: ${endOf(first?.output ?? '', 200)}`;
}
