import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import type { TestCase } from '../../formats/case';
import { filesKey } from '../../formats/packs';
import { surroundingsKey } from '../../formats/surroundings/fields';
import { rubricChooser } from '../../grading/choose-rubric';
import { BASELINES } from '../../library/baselines/baselines';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import { BASELINE } from '../../workspace/asset-kinds';
import { type ProjectConfig, readBaselines } from '../../workspace/projects/project';
import type { Files } from '../../workspace/storage';
import { imagesOf, userMessageOf } from '../answer-prompt';
import { type Trial, withholding } from '../design';
import type { ResultStore } from '../result-store';
import { caseAsRun, countedChecks, countingOf, EDITION, rubricKeeper } from '../scheme';
import { checkFinished } from './inputs';

/** A project's cases, with the frozen baselines that hold them. */
export interface CurrentChecks {
  trials: Trial[];
  baselines: ProjectConfig['baselines'];
  files: Files;
}

/**
 * The project's cases as its baselines would score them today: checks, expected output and rubric.
 * A case whose input has changed, or is gone, stays as it was, since its answers are to that input.
 */
export async function withCurrentChecks(
  library: Library,
  { project, design }: ResultStore,
): Promise<CurrentChecks> {
  const { config } = project;
  const frozen = await readBaselines(project);
  const counting = countingOf(config);
  // An agent has also had the files that do not fit in a message.
  const askedOf = (one: TestCase): string =>
    hashOf(
      config.agent ? [one.input, filesKey(one.files)] : [userMessageOf(one).text, imagesOf(one)],
      ...surroundingsKey(one),
    );
  const keep = rubricKeeper();
  const regraded: CurrentChecks = { trials: [], baselines: [], files: {} };
  for (const [position, entry] of config.baselines.entries()) {
    const source = await resolveSource(library, BASELINES, entry.ref_id);
    checkFinished(source, counting.mode);
    const { cases, rubric, rubric_weight } = source.body;
    const byMessage = new Map(cases.map((one) => [askedOf(one), one]));
    const byBoth = new Map(cases.map((one) => [hashOf(one.id, askedOf(one)), one]));
    const rubricFor = rubricChooser(cases, rubric, counting.mode);
    const changed = new Map<number, TestCase>();
    const trials = design.trials
      .filter(({ baseline }) => baseline === position)
      .map((trial) => {
        const asked = askedOf(frozen[position]?.cases[trial.index] ?? trial.testCase);
        const written = byBoth.get(hashOf(trial.testCase.id, asked)) ?? byMessage.get(asked);
        if (!written) return { ...trial, rubric: keep(trial.rubric), rubricWeight: rubric_weight };
        changed.set(trial.index, written);
        const testCase = caseAsRun(written, counting, EDITION);
        const checks = countedChecks(testCase, counting);
        return {
          ...trial,
          testCase,
          edition: EDITION,
          checks,
          rubric: keep(rubricFor({ ...testCase, checks })),
          rubricWeight: rubric_weight,
        };
      });
    const body = {
      ...source.body,
      cases: (frozen[position]?.cases ?? []).map((one, index) => changed.get(index) ?? one),
    };
    const version = entry.version.replace(/(, with later checks)?$/, t`, with later checks`);
    for (const [path, text] of Object.entries(
      BASELINE.toFiles(body, { id: entry.ref_id, version }),
    ))
      regraded.files[`${entry.local_path}/${path}`] = text;
    regraded.trials = regraded.trials.concat(trials.map((one) => withholding(one, one.withheld)));
    regraded.baselines.push({ ...entry, version });
  }
  return regraded;
}
