import * as vscode from 'vscode';
import { adoptJudge, auditOf, cheaperJudges, planJudgeTrial, TRIAL_CASES } from '../../audit';
import { t } from '../../base/l10n';
import { type JudgeChoice, judgeOf, modelName } from '../../workspace';
import { askToPick } from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { runShortJob } from '../jobs/perform';
import { notify } from '../messages';
import { storeFor } from './audit';
import { field, type QuoteOption } from './compare-options';

export async function tryCheaperJudge(host: Host, target: CommandTarget): Promise<void> {
  const store = await storeFor(host, target);
  const { config, dir } = store.project;
  const { other_judges: tried } = await auditOf(store);
  const open = tried.filter(({ status, cases_left }) => status === 'unknown' && cases_left > 0);
  const named = ({ model, effort }: JudgeChoice): string => t`${model} at ${effort} effort`;
  const chosen: { trial?: JudgeChoice & { cases: number } } = {};
  const option = (judge: JudgeChoice, cases: number, description = ''): QuoteOption => ({
    label: named(judge),
    description,
    change: () => void (chosen.trial = { model: judge.model, effort: judge.effort, cases }),
  });
  const options = [
    ...open.map((trial) => option(trial, trial.cases + TRIAL_CASES, t`try it on more cases`)),
    ...cheaperJudges(config).map((judge) => option(judge, TRIAL_CASES)),
    field(t`Another model...`, '', modelName, (model) => {
      chosen.trial = { ...judgeOf(config.cli_config), model, cases: TRIAL_CASES };
    }),
  ];
  const placeHolder = t`Pick a model to grade some of the answers again. Your scores do not change.`;
  await (await askToPick(options, { title: t`Try a cheaper judge`, placeHolder })).change();
  const { trial } = chosen;
  if (!trial) return;
  host.dashboards.show(dir, 'judge');
  const { stop } = await runShortJob(host, async (context, signal) => {
    const job = await planJudgeTrial(context, store, trial, signal);
    // There will be no quote and no change on the page.
    if (job.estimate.calls === 0)
      notify('info', t`That judge has already graded this sample. The Judge tab shows how it did.`);
    return job;
  });
  if (stop) throw stop;
}

export async function useCheaperJudge(host: Host, target: CommandTarget): Promise<void> {
  const { model, effort, file } = await adoptJudge(await storeFor(host, target));
  notify(
    'info',
    t`New comparisons are now judged by ${model} at ${effort} effort. Their scores are ranked separately from earlier ones. The choice is saved in the workspace's cli/config.json, which overrides the editor's settings.`,
    [t`Open`, 'vscode.open', vscode.Uri.file(file)],
  );
}
