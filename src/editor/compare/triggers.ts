import { t } from '../../base/l10n';
import { type ProjectQuote, usualBaselines } from '../../compare';
import { isInstructions, QUERY_BATCH, resolveSource, SKILLS } from '../../library';
import type { RunContext } from '../../runner';
import { assertChoosable, planTriggers, type TriggersRequest } from '../../triggers';
import type { Host } from '../host';
import { generateAndReview } from '../library/baselines';
import { askingForColumnOf } from '../library/columns';
import { type CommandTarget, skillFor } from '../library/pick-entries';
import { GENERATE, pickSources } from '../library/pick-sources';
import { contextFromSettings } from '../settings';
import {
  budgetOption,
  changeOne,
  freshOption,
  modelOption,
  type QuoteOption,
  repeatsOption,
} from './compare-options';
import { runPlan } from './projects';

const TITLE = t`Test triggers`;
const WITH_LIBRARY = t`Add My Other Skills`;

/** From a skill's lens, its row or the palette. */
export async function testTriggers(host: Host, target: CommandTarget): Promise<void> {
  const skill = await skillFor(host, target, TITLE, {
    fits: (entry) => !entry.archived && !isInstructions(entry),
    none: t`There is no skill whose triggers could be tested.`,
  });
  await runTriggers(host, [skill]);
}

/** Tests each of these states of a skill. The last is the skill as it is now. */
export async function runTriggers(host: Host, skills: string[]): Promise<void> {
  const library = await host.library();
  const skill = skills.at(-1) ?? '';
  const { name, body } = await resolveSource(library, SKILLS, skill);
  assertChoosable(name, body.content);
  const baselines = await pickSources(library, 'baseline', {
    title: TITLE,
    placeholder: t`Tick the sets of queries: requests that should load the skill, and requests that should not`,
    ticked: await usualBaselines(library, [skill], 'triggers'),
    generate: t`$(sparkle) Generate queries...`,
  });
  if (baselines.includes(GENERATE)) {
    const { meta } = await generateAndReview(host, { skill, triggers: true, count: QUERY_BATCH });
    baselines[baselines.indexOf(GENERATE)] = meta.id;
  }
  await quoteTriggers(host, { skills, baselines, repeats: 1, simulated: false });
}

export async function quoteTriggers(host: Host, request: TriggersRequest): Promise<void> {
  const [library, context] = [await host.library(), contextFromSettings()];
  await runPlan(host, context, ({ signal }) => planTriggers(context, library, request, signal), {
    asks: 'always',
    around: askingForColumnOf(request),
    buttons: (quote) => ({
      [t`Change...`]: () => changeTerms(context, request, quote),
      [WITH_LIBRARY]: request.withLibrary ? undefined : () => (request.withLibrary = true),
    }),
  });
}

async function changeTerms(
  context: RunContext,
  request: TriggersRequest,
  quote: ProjectQuote,
): Promise<void> {
  const options: QuoteOption[] = [
    repeatsOption(request),
    modelOption(context, t`Model`, 'test_exec', quote.model),
    budgetOption(context),
    freshOption(request),
    {
      label: request.withLibrary ? t`Leave out my other skills` : t`Offer my other skills too`,
      change: () => void (request.withLibrary = !request.withLibrary),
    },
  ];
  await changeOne(TITLE, options);
}
