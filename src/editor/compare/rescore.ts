import { t } from '../../base/l10n';
import { assertRescorable, hasOutdatedRuns, planRescore, type RescoreRequest } from '../../compare';
import { describeRubrics } from '../../grading';
import { judgeOf, modelName } from '../../workspace';
import { askToPick } from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { contextFromSettings } from '../settings';
import { storeFor } from './audit';
import {
  field,
  gradingsOption,
  judgeEffortOption,
  type QuoteOption,
  rubricOption,
} from './compare-options';
import { runPlan } from './projects';

export async function rescore(host: Host, target: CommandTarget): Promise<void> {
  const store = await storeFor(host, target);
  assertRescorable(store.project);
  const context = contextFromSettings();
  const request: RescoreRequest = {};
  const before = {
    rubrics: describeRubrics(store.design.trials.map(({ rubric }) => rubric)),
    judgeModel: store.project.config.cli_config.judge_model,
    judgeEffort: judgeOf(store.project.config.cli_config).effort,
    judgeSamples: store.design.judgeSamples,
  };
  const chosen = { runAgain: false };
  const change = async (now: typeof before): Promise<void> => {
    const options: QuoteOption[] = [
      rubricOption(await host.library(), now.rubrics, (rubric) => (request.rubric = rubric)),
      field(
        t`Model that judges`,
        now.judgeModel,
        modelName,
        (model) => (request.judgeModel = model),
      ),
      judgeEffortOption(now.judgeEffort, (level) => (request.judgeEffort = level)),
      gradingsOption(now.judgeSamples, (count) => (request.judgeSamples = count)),
      {
        label: t`Use the current checks`,
        description: t`the baseline's checks, expected outputs and rubric, as they are now`,
        change: async () => void (request.checksFrom = await host.library()),
      },
    ];
    if (hasOutdatedRuns(store))
      options.unshift({
        label: t`Run the code again`,
        description: t`Skill Assay now finds and tests the code in an answer differently`,
        change: () => void (chosen.runAgain = true),
      });
    const placeHolder = t`What should change in the grading? The same answers are used, so you pay only for grading.`;
    await (await askToPick(options, { title: t`Rescore`, placeHolder })).change();
  };
  while (!chosen.runAgain && Object.keys(request).length === 0) await change(before);
  await runPlan(host, context, ({ signal }) => planRescore(context, store, request, signal), {
    question: ({ name }) => t`Rescore as "${name}"?`,
    buttons: (quote) => ({ [t`Change...`]: () => change(quote) }),
  });
}
