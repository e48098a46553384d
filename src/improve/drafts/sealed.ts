import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { type Design, layOutTrials, type Trial } from '../../compare/design';
import { countingOf } from '../../compare/scheme';
import type { TestCase } from '../../formats/case';
import { listProjects, type Project } from '../../workspace/projects/project';
import { inputHash } from '../../workspace/provenance';

/** With fewer sealed cases than this, only a large gain can be proved. */
export const ENOUGH_SEALED = 20;

/** The only cases that may guide a change to a skill. */
export function unsealedTrials({ trials }: Pick<Design, 'trials'>): Trial[] {
  return trials.filter(({ sealed }) => !sealed);
}

/** The seal moves when a baseline changes, so a source may have been built on a case that is sealed now. */
export function unseenTrials({ config }: Project, { trials }: Pick<Design, 'trials'>): Trial[] {
  const seen = new Set(config.skills.flatMap(({ built_on = [] }) => built_on));
  return trials.filter(({ sealed, testCase }) => sealed && !seen.has(inputHash(testCase.input)));
}

export function assertEnoughSealed({ config }: Project, count: number, nextStep: string): void {
  if (count >= 2) return;
  const message = t`To test a draft takes two held-back cases that none of its skills was built from, and "${config.name}" has ${count}.`;
  throw new AssayError('BAD_USAGE', message, nextStep);
}

/** Cases that were written for a proof, as one more baseline. They are scored like the project's first case. */
export function furtherTrials(
  { config }: Project,
  [like]: readonly Trial[],
  cases: TestCase[],
): Trial[] {
  if (!like) return [];
  const taken = new Set(config.cases.map(({ id }) => id.toLowerCase()));
  const free = (id: string): string => (taken.has(id.toLowerCase()) ? free(`more_${id}`) : id);
  return layOutTrials([{ cases }], { ...countingOf(config), rubric: 'none' }).map((trial) => ({
    ...trial,
    id: free(trial.id),
    rubric: like.rubric,
    sealed: true,
    baseline: config.baselines.length,
  }));
}

/** How many drafts of these skills any of these cases has tested, from whichever project. */
export async function earlierTests(
  { workspace, config }: Project,
  trials: readonly Trial[],
): Promise<number> {
  const inputs = new Set(trials.map(({ testCase }) => inputHash(testCase.input)));
  const skillIds = new Set(config.skills.map(({ ref_id }) => ref_id));
  return (await listProjects(workspace)).items.filter(
    ({ config: { study, skills, simulated, rescored_from } }) =>
      study?.kind === 'proof' &&
      !rescored_from &&
      simulated === config.simulated &&
      study.inputs.some((hash) => inputs.has(hash)) &&
      [...skills.map(({ ref_id }) => ref_id), ...(study.source_ids ?? [])].some((id) =>
        skillIds.has(id),
      ),
  ).length;
}
