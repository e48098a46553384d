import { t } from '../base/l10n';
import { listOf, plural } from '../base/text';
import { groupBy, unique } from '../base/values';
import { LOGIN, splitModel } from '../claude/providers/profile';
import { chosenRubric } from '../compare/design';
import { type Batch, batchOf } from '../compare/plan/batch';
import { type CompareRequest, planComparison } from '../compare/plan/comparison';
import { countingOf } from '../compare/scheme';
import type { OwnRubric, Rubric } from '../formats/rubric';
import { RUBRIC_IDS } from '../grading/rubrics';
import type { RunContext } from '../runner/context';
import { isReadOnly, type Project } from '../workspace/projects/project';
import { staleMeasurements } from './leaderboard';
import type { BoardFilter } from './report';
import type { DatedMeasurement, Survey } from './survey';

/** Plans to measure each stale row again: today's skill and cases, under its project's own settings. */
export async function planStaleReruns(
  context: RunContext,
  survey: Survey,
  { skipExec, ...filter }: BoardFilter & Pick<CompareRequest, 'skipExec'>,
  signal: AbortSignal,
): Promise<Batch> {
  const has = (id: string): boolean =>
    [...survey.skills, ...survey.baselines].some((entry) => entry.id === id);
  const canRerun = ({ ranked, baselineHashes, project: { config } }: DatedMeasurement): boolean =>
    !ranked.hooks &&
    !config.simulated &&
    !isReadOnly(config) &&
    [ranked.skill_id, ...baselineHashes.keys()].every(has);
  const stale = staleMeasurements(survey, filter);
  const left = unique(stale.filter((one) => !canRerun(one)).map(({ ranked }) => ranked.label));
  const problems =
    left.length > 0
      ? [
          t`These are not run again, because they used hooks, came from the simulator or SkillManager, or tested something since deleted: ${listOf(left)}.`,
        ]
      : [];

  const parts = [];
  const questionOf = ({ baselineHashes, project: { config } }: DatedMeasurement): string =>
    JSON.stringify([
      [...baselineHashes.keys()].sort(),
      config.agent,
      config.simulated_user,
      config.cli_config.settings.scenarios,
      config.cli_config.settings.effort,
      config.cli_config.settings.judge_effort,
    ]);
  for (const [first, ...others] of groupBy(stale.filter(canRerun), questionOf)) {
    if (!first) continue;
    const request = {
      ...(await termsOf(first.project)),
      ...(skipExec && { skipExec }),
      skills: unique([first, ...others].map(({ ranked }) => ranked.skill_id)),
      baselines: [...first.baselineHashes.keys()],
    };
    const flags = { ...context.flags, ...first.project.config.cli_config.settings };
    const { profile = LOGIN } = splitModel(first.project.config.cli_config.model);
    parts.push(
      await planComparison({ ...context, flags, profile }, survey.library, request, signal),
    );
  }
  const scope = t`${plural(stale.filter(canRerun).length, 'stale record')}, in ${plural(parts.length, 'new project')}`;
  return batchOf(survey.library.workspace, parts, {
    name: t`Rerun what is stale`,
    scope,
    problems,
  });
}

async function termsOf(project: Project): Promise<Omit<CompareRequest, 'skills' | 'baselines'>> {
  const { repeats, control, margin, judge_samples, agent } = project.config;
  const { mode, skipExec, withUser } = countingOf(project.config);
  const chosen = await chosenRubric(project);
  return {
    mode,
    skipExec,
    withUser,
    repeats,
    control,
    margin,
    judgeSamples: judge_samples,
    maxTurns: agent?.max_turns,
    maxCost: agent?.max_cost_usd,
    rubric: chosen && (RUBRIC_IDS.includes(chosen.id) ? chosen.id : ownRubricOf(chosen)),
    simulated: false,
  };
}

function ownRubricOf({ name, drafted_from, dimensions }: Rubric): OwnRubric {
  return { name, drafted_from, dimensions };
}
