import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { planRescore, type RescoreRequest } from '../../compare/rescore';
import { describeRubrics } from '../../grading/choose-rubric';
import { modelName } from '../../workspace/settings';
import type { Host } from '../host';
import { labFromSettings } from '../settings';
import { ledgerFor } from './audit';
import { field, gradingsOption, type Option, rubricOption } from './compare-options';
import type { Target } from './pick-entries';
import { answered } from './progress';
import { runPlan } from './projects';

export async function rescore(host: Host, target: Target): Promise<void> {
  const ledger = await ledgerFor(host, target);
  const lab = labFromSettings();
  const request: RescoreRequest = {};
  const before = {
    rubrics: describeRubrics(ledger.design.trials.map(({ rubric }) => rubric)),
    judgeModel: ledger.project.config.cli_config.judge_model,
    judgeSamples: ledger.design.judgeSamples,
  };
  const change = async (now: typeof before): Promise<void> => {
    const options: Option[] = [
      rubricOption(await host.library(), now.rubrics, (rubric) => (request.rubric = rubric)),
      field(
        t`Model that judges`,
        now.judgeModel,
        modelName,
        (model) => (request.judgeModel = model),
      ),
      gradingsOption(now.judgeSamples, (count) => (request.judgeSamples = count)),
      {
        label: t`Use the current checks`,
        description: t`the baseline's checks, expected outputs and rubric, as they are now`,
        change: async () => void (request.checksFrom = await host.library()),
      },
    ];
    const placeHolder = t`What should change? The answers are not bought again.`;
    await (
      await answered(vscode.window.showQuickPick(options, { title: t`Rescore`, placeHolder }))
    ).change();
  };
  while (Object.keys(request).length === 0) await change(before);
  await runPlan(host, lab, ({ signal }) => planRescore(lab, ledger, request, signal), {
    question: ({ name }) => t`Rescore as "${name}"?`,
    buttons: (quote) => ({ [t`Change...`]: () => change(quote) }),
  });
}
