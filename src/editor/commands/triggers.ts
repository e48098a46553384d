import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import type { Quote } from '../../compare/quote';
import { usualBaselines } from '../../compare/usual-baselines';
import { QUERY_BATCH } from '../../library/trigger-writer';
import type { Lab } from '../../runner/lab';
import { planTriggers, type TriggersRequest } from '../../triggers/plan';
import type { Host } from '../host';
import { labFromSettings } from '../settings';
import { generateAndReview } from './baselines';
import {
  budgetOption,
  freshOption,
  modelOption,
  type Option,
  repeatsOption,
} from './compare-options';
import { skillFor, type Target } from './pick-entries';
import { pickSources } from './pick-sources';
import { runPlan } from './projects';
import { askingForColumnOf } from './columns';

const TITLE = t`Test triggers`;
const GENERATE = {
  label: t`$(sparkle) Generate queries...`,
  alwaysShow: true,
  reference: 'generate',
};
const WITH_LIBRARY = t`Add My Other Skills`;

/** From a skill's lens, its row or the palette. */
export async function testTriggers(host: Host, target: Target): Promise<void> {
  const [library, lab] = [await host.library(), labFromSettings()];
  const skill = await skillFor(host, target, TITLE);
  const baselines = await pickSources(library, 'baseline', {
    title: TITLE,
    placeholder: t`Tick the queries that should and should not load it`,
    ticked: await usualBaselines(library, [skill], 'triggers'),
    extra: GENERATE,
  });
  if (baselines.includes(GENERATE.reference)) {
    const { meta } = await generateAndReview(host, { skill, triggers: true, count: QUERY_BATCH });
    baselines[baselines.indexOf(GENERATE.reference)] = meta.id;
  }
  const request: TriggersRequest = { skills: [skill], baselines, repeats: 1, simulated: false };
  await runPlan(host, lab, ({ signal }) => planTriggers(lab, library, request, signal), {
    asks: 'always',
    around: askingForColumnOf(request),
    buttons: (quote) => ({
      [t`Change...`]: () => changeTerms(lab, request, quote),
      [WITH_LIBRARY]: request.withLibrary ? undefined : () => (request.withLibrary = true),
    }),
  });
}

async function changeTerms(lab: Lab, request: TriggersRequest, quote: Quote): Promise<void> {
  const options: Option[] = [
    repeatsOption(request),
    modelOption(lab, t`Model`, 'test_exec', quote.model),
    budgetOption(lab),
    freshOption(request),
    {
      label: request.withLibrary ? t`Leave out my other skills` : t`Offer my other skills too`,
      change: () => void (request.withLibrary = !request.withLibrary),
    },
  ];
  await (await vscode.window.showQuickPick(options, { title: TITLE }))?.change();
}
