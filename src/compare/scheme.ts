import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import type { TestCase } from '../formats/case';
import { isExecutable } from '../formats/checks/kinds';
import { checksOf, type PlacedCheck } from '../formats/checks/read';
import type { Mode } from '../formats/mode';
import type { Rubric } from '../formats/rubric';
import { type ScoringScheme, totalWeightOf } from '../grading/score';
import { nameDispenser } from '../workspace/names';
import { type ProjectConfig, rivalsIn } from '../workspace/projects/project-config';

/** What decides which checks count in a project. */
export interface CheckCounting {
  mode?: Mode | undefined;
  skipExec?: boolean | undefined;
  /** Only whether the skill was loaded counts. */
  triggers?: boolean | undefined;
}

export function countingOf({
  agent,
  skip_exec,
  study,
}: ProjectConfig): CheckCounting & { mode: Mode } {
  return {
    mode: agent ? 'agent' : 'prompt',
    skipExec: skip_exec,
    triggers: rivalsIn({ study }) !== undefined,
  };
}

export function countedChecks(
  testCase: TestCase,
  { mode, skipExec, triggers }: CheckCounting,
): PlacedCheck[] {
  if (triggers) {
    const negate = testCase.should_trigger === false;
    const text = negate ? 'Does not load the skill' : 'Loads the skill';
    // The trigger solver decides it. Its type and value are only what reports show.
    return checksOf({ checks: [{ type: 'equals', value: 'Loaded the skill.', negate, text }] });
  }
  return checksOf(testCase, mode).filter((check) => !skipExec || !isExecutable(check));
}

/**
 * Returns one copy of each rubric, with keys that no earlier rubric has: a report lists the
 * dimensions of all its rubrics together.
 */
export function rubricKeeper(): (rubric: Rubric) => Rubric {
  const kept = new Map<string, Rubric>();
  const keyFor = nameDispenser();
  return (rubric) => {
    const copy = kept.get(rubric.id) ?? {
      ...rubric,
      dimensions: rubric.dimensions.map((one) => ({ ...one, key: keyFor(one.key) })),
    };
    kept.set(rubric.id, copy);
    return copy;
  };
}

export function assertScorable(trials: readonly (ScoringScheme & { testCase: TestCase })[]): void {
  const bare = trials.find((trial) => totalWeightOf(trial) === 0);
  if (!bare) return;
  const message = `Nothing would score case ${oneLine(bare.testCase.id, 40)}: it has no rubric, and no check that is run and has a weight.`;
  throw new AssayError('INVALID_FILE', message, 'Give it a check, or choose a rubric.');
}
