import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import type { TestCase } from '../formats/case';
import { isExecutable } from '../formats/checks/kinds';
import { checksOf, type PlacedCheck, wasOnlyKept } from '../formats/checks/read';
import type { Mode } from '../formats/mode';
import type { RunAbilities } from '../formats/needs/of-case';
import type { Rubric } from '../formats/rubric';
import { hasFollowUps, withoutSurroundings } from '../formats/surroundings/fields';
import { type ScoringScheme, totalWeightOf } from '../grading/score';
import { nameDispenser } from '../workspace/names';
import { type ProjectConfig, rivalsIn } from '../workspace/projects/project-config';

/** What decides how a project's cases are run, and which of their checks count. */
export interface CheckCounting extends RunAbilities {
  /** A case that has no follow-ups of its own gets a simulated user. */
  withUser?: boolean | undefined;
  /** Only whether the skill was loaded counts. */
  triggers?: boolean | undefined;
}

export function countingOf({
  agent,
  skip_exec,
  study,
  simulated_user,
}: ProjectConfig): CheckCounting & { mode: Mode } {
  return {
    mode: agent ? 'agent' : 'prompt',
    skipExec: skip_exec,
    lacksBash: agent?.bash === false,
    withUser: simulated_user,
    triggers: rivalsIn({ study }) !== undefined,
  };
}

/** Of the rules by which a case is run. A project keeps those under which its cases were frozen. */
export const EDITION = 2;

export function caseAsRun(
  written: TestCase,
  { triggers, withUser }: CheckCounting,
  edition: number | undefined,
): TestCase {
  if (edition === undefined) {
    const checks = written.checks.map((check) =>
      wasOnlyKept(check) ? { ...check, unrun: '' } : check,
    );
    return { ...withoutSurroundings(written), checks };
  }
  // A trigger test ends at Claude's first choice, which only what came before can sway.
  if (triggers) return { ...withoutSurroundings(written), history: written.history };
  return withUser && !hasFollowUps(written) ? { ...written, user: { brief: '' } } : written;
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
