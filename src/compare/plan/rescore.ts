import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import type { RubricChoice } from '../../formats/rubric';
import { describeRubrics, rubricOf } from '../../grading/choose-rubric';
import { ranUnderOldRules } from '../../grading/run-checks';
import { samplesOf } from '../../grading/samples';
import { testsItsCode } from '../../grading/score';
import type { Library } from '../../library/library';
import { consult, policyFor, profileOf, type RunContext } from '../../runner/context';
import { onProfile } from '../../runner/policy';
import { NO_USAGE } from '../../runner/task';
import {
  assertRunnable,
  deriveProject,
  type Project,
  type ProjectConfig,
} from '../../workspace/projects/project';
import { judgeOf, rivalsIn, withJudge } from '../../workspace/projects/project-config';
import { type Result, resultFile } from '../../workspace/projects/results';
import type { EffortLevel } from '../../workspace/settings';
import { toJson } from '../../workspace/storage';
import { isSpared, rescoredRaceNotes, stakesOf } from '../course';
import { schedule, type Slot, type Trial } from '../design';
import type { ResultStore } from '../result-store';
import { withSamples } from '../run/grade-slot';
import { assertScorable } from '../scheme';
import { submissionOf } from '../submission';
import { withCurrentChecks } from './current-checks';
import { casesOf, nameOr, startedAnew } from './freeze';
import { rubricNotes } from './notes';
import { planWork, type ProjectPlan } from './plan';

export interface RescoreRequest {
  name?: string | undefined;
  /** Whatever is left out stays as it was. */
  rubric?: RubricChoice | undefined;
  judgeModel?: string | undefined;
  judgeEffort?: EffortLevel | undefined;
  judgeSamples?: number | undefined;
  /** Scores each case as its baseline in this library now does. */
  checksFrom?: Library | undefined;
}

export function assertRescorable(project: Project): void {
  const before = project.config;
  assertRunnable(project);
  if (rivalsIn(before))
    throw new AssayError('BAD_USAGE', t`A trigger test has no answers to grade.`);
  if (before.status === 'running')
    throw new AssayError('PROJECT_BUSY', t`"${before.name}" is running.`, t`Let it finish first.`);
}

/**
 * Plans a new project that grades the same answers afresh. The first is left whole, so that the two
 * can be held side by side. Answers, runs of code and the user's reviews carry over.
 */
export async function planRescore(
  context: RunContext,
  store: ResultStore,
  request: RescoreRequest,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  const { project } = store;
  const before = project.config;
  assertRescorable(project);
  const current = request.checksFrom && (await withCurrentChecks(request.checksFrom, store));
  const cases = current?.trials ?? store.design.trials;
  const wanted = request.rubric ? rubricOf(request.rubric) : undefined;
  const rubric = cases.find((trial) => trial.rubric.id === wanted?.id)?.rubric ?? wanted;
  const trials = cases.map((trial) => (rubric ? { ...trial, rubric } : trial));
  assertScorable(trials);
  const judgeSamples = request.judgeSamples ?? store.design.judgeSamples;
  const design = { ...store.design, trials, judgeSamples };

  const judge = request.judgeModel
    ? onProfile(request.judgeModel, await profileOf(context))
    : before.cli_config.judge_model;
  const { info } = await consult(context, project, signal, judge);
  const old = judgeOf(before.cli_config);
  const chosen = { model: info.model(judge).id, effort: request.judgeEffort ?? old.effort };
  const sameJudge = chosen.model === old.model && chosen.effort === old.effort;
  const earlier = new Map(store.design.trials.map((trial) => [trial.id, trial]));
  const differs = (of: (trial: Trial) => unknown): boolean =>
    trials.some((trial) => hashOf(of(trial)) !== hashOf(of(earlier.get(trial.id) ?? trial)));
  const change = [
    differs((trial) => trial.rubric.id) && describeRubrics(trials.map((trial) => trial.rubric)),
    differs((trial) => [trial.checks, trial.rubricWeight, submissionOf(trial)]) &&
      t`current checks`,
    chosen.model !== old.model && chosen.model,
    chosen.effort !== old.effort && t`the judge at ${chosen.effort} effort`,
    judgeSamples !== store.design.judgeSamples && plural(judgeSamples, 'grading'),
    hasOutdatedRuns(store) && t`code run again`,
  ].find((words) => words !== false);
  if (change === undefined) {
    const message = t`"${before.name}" is already scored in just this way.`;
    throw new AssayError(
      'BAD_USAGE',
      message,
      t`Choose another rubric, judge or number of gradings.`,
    );
  }

  const config: ProjectConfig = {
    ...startedAnew(before, nameOr(request.name, `${oneLine(before.name, 60)} (${change})`)),
    ...casesOf(trials),
    baselines: current?.baselines ?? before.baselines,
    rescored_from: { id: before.id, name: before.name },
    judge_samples: judgeSamples,
    cli_config: withJudge(before.cli_config, chosen),
  };
  const slots = schedule(design, before.seed, before.shard);
  const carried = new Map<Slot, Result>();
  for (const slot of slots) {
    const [result, was] = [store.get(slot), earlier.get(slot.caseId) ?? slot.trial];
    if (result) carried.set(slot, carry(result, was, slot.trial, sameJudge, judgeSamples));
  }
  const due = slots
    .filter((slot) => !isSpared(before, slot) && store.standing(slot).state !== 'failed')
    .map((slot) => ({ slot, result: carried.get(slot) }));
  const unanswered = due.filter(({ result }) => result?.status !== 'completed').length;
  const work = await planWork(context, {
    name: config.name,
    workspace: project.workspace,
    design,
    due,
    policy: await policyFor(context, project.workspace, config),
    info,
    ...stakesOf(before),
    notes: [
      ...rescoredRaceNotes(before),
      ...(unanswered > 0
        ? [
            t`The original project lacks ${plural(unanswered, 'answer')}. This one pays for them, so if you also resume the original, you pay for them twice.`,
          ]
        : []),
      ...rubricNotes(design),
    ],
  });
  const files = [...carried].map(([slot, result]) => [resultFile(slot), toJson(result)] as const);
  return {
    ...work,
    accept: () =>
      deriveProject(project, config, { ...Object.fromEntries(files), ...current?.files }, true),
  };
}

/** Whether any code of the project was run under earlier rules, so that a rescore would run it again. */
export function hasOutdatedRuns(store: ResultStore): boolean {
  const { seed, shard } = store.project.config;
  const slots = schedule(store.design, seed, shard);
  return slots.some((slot) => ranUnderOldRules(store.get(slot)?.checks));
}

/** Whatever would only be done again in the same way is kept: the outcomes of checks, and gradings. */
function carry(
  result: Result,
  was: Trial,
  trial: Trial,
  sameJudge: boolean,
  wanted: number,
): Result {
  const sameChecks =
    hashOf(was.checks) === hashOf(trial.checks) && !ranUnderOldRules(result.checks);
  const checked = {
    ...result,
    checks: sameChecks ? result.checks : undefined,
    check_error: undefined,
  };
  const sameQuestion =
    was.rubric.id === trial.rubric.id &&
    (sameChecks || !testsItsCode(trial)) &&
    hashOf(submissionOf(was, result)) === hashOf(submissionOf(trial, checked));
  const samples = sameJudge && sameQuestion ? samplesOf(result) : [];
  return {
    ...withSamples(checked, samples.slice(0, wanted), trial, wanted),
    reused_answer: true,
    cached: result.cached && { ...result.cached, gradings: 0, gradings_usd: 0 },
    rubric: trial.rubric.id,
    hashes: { ...result.hashes, rubric: hashOf(trial.rubric) },
    judge_model: samples.length > 0 ? result.judge_model : null,
    usage: { ...result.usage, judge: NO_USAGE },
  };
}
