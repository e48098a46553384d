import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import {
  assertExtendable,
  ENOUGH_CASES,
  type ExtendRequest,
  isExtendable,
  planExtension,
  ResultStore,
  spareCases,
  summarise,
} from '../../compare';
import { harderCasesFor, skillsOf } from '../../improve';
import { judgeOf, openProject } from '../../workspace';
import { answered } from '../dialogs';
import type { Host } from '../host';
import { askForCount, generateAndReview } from '../library/baselines';
import { askingForColumnOf } from '../library/columns';
import type { CommandTarget } from '../library/pick-entries';
import { GENERATE, pickSources } from '../library/pick-sources';
import { notify } from '../messages';
import { contextFromSettings } from '../settings';
import { quoteAndRun } from './compare';
import { budgetOption, numberField, type QuoteOption, repeatCount } from './compare-options';
import { projectDir, runPlan } from './projects';

const NOTHING: ExtendRequest = { skills: [], baselines: [] };

export async function extendProject(host: Host, target: CommandTarget): Promise<void> {
  const [store, request] = [await finishedStore(host, target), { ...NOTHING }];
  const options = await additions(host, store, request);
  while (request.skills.length + request.baselines.length === 0 && !request.repeats)
    await (await answered(pick(options))).change();
  await quoteAndExtend(host, store, request);
}

/** Makes the extension that an undecided verdict offers, and has the cases written that it lacks. */
export async function takeNextStep(host: Host, target: CommandTarget): Promise<void> {
  const store = await finishedStore(host, target);
  const { sentence, next_step: step } = summarise(store).verdict;
  if (step?.kind === 'harder') {
    await compareOnHarderCases(host, store);
  } else if (step?.repeats) {
    await quoteAndExtend(host, store, { ...NOTHING, repeats: step.repeats });
  } else if (step?.cases && step.baseline_id) {
    const extend = step.baseline_id;
    const spare = await spareCases(await host.library(), store, extend);
    if (spare === undefined) {
      const message = t`The project's baseline is no longer in the library, or cannot be read.`;
      throw new AssayError('NOT_FOUND', message, t`Extend the project with another.`);
    }
    if (spare < step.cases)
      await generateAndReview(host, { extend, count: await askForCount(step.cases - spare) });
    await quoteAndExtend(host, store, { ...NOTHING, baselines: [extend] });
  } else {
    notify('info', step?.sentence ?? sentence);
  }
}

export async function writeHarderCases(host: Host, target: CommandTarget): Promise<void> {
  await compareOnHarderCases(host, await finishedStore(host, target));
}

/** They get a comparison of their own: among the easy cases they would count for little. */
async function compareOnHarderCases(host: Host, { project }: ResultStore): Promise<void> {
  const request = harderCasesFor(project);
  const { meta } = await generateAndReview(host, request);
  const { control, cli_config: frozen } = project.config;
  const choice = { skills: skillsOf(project), baselines: [meta.id], control, mode: request.mode };
  const scenarios = { test_exec: { model: frozen.model }, scoring: { model: frozen.judge_model } };
  await quoteAndRun(host, await host.library(), choice, {
    scenarios,
    effort: frozen.effort,
    judge_effort: judgeOf(frozen).effort,
  });
}

async function finishedStore(host: Host, target: CommandTarget): Promise<ResultStore> {
  const none = t`There is no finished comparison to extend.`;
  const dir = await projectDir(host, target, ({ config }) => isExtendable(config), none);
  const project = await openProject(dir);
  assertExtendable(project);
  return ResultStore.load(project);
}

function pick(options: QuoteOption[]): Thenable<QuoteOption | undefined> {
  const placeHolder = t`What do you want to add? You pay only for what is new.`;
  return vscode.window.showQuickPick(options, { title: t`Extend`, placeHolder });
}

async function additions(
  host: Host,
  store: ResultStore,
  request: ExtendRequest,
): Promise<QuoteOption[]> {
  const library = await host.library();
  const { repeats, baselines } = store.project.config;
  const addSkills = async (): Promise<void> => {
    request.skills = await pickSources(library, 'skill', {
      title: t`Add skills`,
      placeholder: t`Tick the skills to add`,
      ticked: request.skills,
    });
  };
  const addCases = async (): Promise<void> => {
    const picked = await pickSources(library, 'baseline', {
      title: t`Add cases`,
      placeholder: t`Tick baselines. Only the cases that the project lacks are added.`,
      ticked: request.baselines,
      generate: t`$(sparkle) Generate cases...`,
    });
    request.baselines = picked.filter((one) => one !== GENERATE);
    if (!picked.includes(GENERATE)) return;
    const count = await askForCount(ENOUGH_CASES);
    const { meta } = await generateAndReview(host, { extend: baselines.at(-1)?.ref_id, count });
    request.baselines = [...request.baselines, meta.id];
  };
  const more = repeatCount.gt(repeats);
  const suggested = request.repeats ?? repeats + 1;
  return [
    { label: t`Cases...`, description: t`from a baseline, or newly written`, change: addCases },
    { label: t`Skills...`, description: t`on the same cases`, change: addSkills },
    {
      ...numberField(
        t`How many answers to each case, in all?`,
        suggested,
        more,
        (count) => (request.repeats = count),
      ),
      label: t`Repeats...`,
      description: t`each skill now gives ${plural(repeats, 'answer')} to each case`,
    },
  ];
}

async function quoteAndExtend(
  host: Host,
  store: ResultStore,
  request: ExtendRequest,
): Promise<void> {
  const [library, context] = [await host.library(), contextFromSettings()];
  const change = async (): Promise<void> =>
    (await pick([...(await additions(host, store, request)), budgetOption(context)]))?.change();
  await runPlan(
    host,
    context,
    ({ signal }) => planExtension(context, library, store, request, signal),
    {
      asks: 'always',
      around: askingForColumnOf(request),
      question: ({ name }) => t`Extend "${name}"?`,
      buttons: () => ({ [t`Change...`]: change }),
    },
  );
}
