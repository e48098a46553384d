import { basename } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import { LOGIN, splitModel } from '../../claude/providers/profile';
import type { ResultStore } from '../../compare/result-store';
import { submissionOf } from '../../compare/submission';
import { consult, type RunContext } from '../../runner/context';
import { onProfile } from '../../runner/policy';
import type { ShortJob } from '../../runner/short-job';
import { CLEAR_GAP, FEWEST_TELLING_CASES } from '../../stats/same-order';
import { judgeOf, type ProjectConfig, withJudge } from '../../workspace/projects/project-config';
import { otherGradingsOf } from '../../workspace/projects/records';
import type { JudgeChoice } from '../../workspace/settings';
import { gradingCall, planJudgeCalls } from '../judge-calls';
import { gradingName, tellingCases } from './sample';

export const TRIAL_CASES = 20;
export const trialCases = z.int().min(FEWEST_TELLING_CASES).max(1000);

/** The usual ways to pay less for this project's judge, the larger saving first. */
export function cheaperJudges({ cli_config }: ProjectConfig): JudgeChoice[] {
  const { model, effort } = judgeOf(cli_config);
  return [
    ...(model.includes('haiku') ? [] : [{ model: 'haiku', effort }]),
    ...(effort === 'low' ? [] : [{ model, effort: 'low' as const }]),
  ];
}

/** Why no sample of this project could vouch for another judge, if that is so. */
export function whyNoTrial(store: ResultStore): AssayError | undefined {
  const { length } = tellingCases(store);
  if (length >= FEWEST_TELLING_CASES) return undefined;
  return new AssayError(
    'BAD_USAGE',
    t`To try another judge, the project needs ${FEWEST_TELLING_CASES} cases in which your judge scored two answers at least ${CLEAR_GAP} points apart. It has ${length}.`,
    t`Try it on a project with more cases, or harder ones.`,
  );
}

/** Has another judge grade the answers to some cases. Those that it graded before cost nothing. */
export async function planJudgeTrial(
  context: RunContext,
  store: ResultStore,
  { cases, ...wanted }: JudgeChoice & { cases: number },
  signal: AbortSignal,
): Promise<ShortJob<undefined>> {
  const refusal = whyNoTrial(store);
  if (refusal) throw refusal;
  const { project } = store;
  const { config, dir } = project;
  const own = judgeOf(config.cli_config);
  const name = onProfile(wanted.model, splitModel(own.model).profile ?? LOGIN);
  const { info } = await consult(context, project, signal, name);
  const judge = { model: info.model(name).id, effort: wanted.effort };
  if (judge.model === own.model && judge.effort === own.effort)
    throw new AssayError(
      'BAD_USAGE',
      t`That is the project's own judge.`,
      t`Choose another model, or another effort.`,
    );

  const gradings = otherGradingsOf(dir);
  const calls = tellingCases(store)
    .slice(0, cases)
    .flat()
    .map((answer) =>
      gradingCall(project, answer, submissionOf(answer.slot.trial, answer.result), {
        purpose: 'another judge',
        stored: () => gradings.read(gradingName(answer, judge)),
        keep: (bought) =>
          gradings.write(gradingName(answer, judge), {
            ...bought,
            ...judge,
            at: new Date().toISOString(),
          }),
      }),
    );
  return planJudgeCalls(
    context,
    { ...project, config: { ...config, cli_config: withJudge(config.cli_config, judge) } },
    {
      name: t`Trying a cheaper judge`,
      scope: { kind: 'other_judge', project: basename(dir), ...judge, cases },
      calls,
    },
    signal,
  );
}
