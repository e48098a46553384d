import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { z } from '../../base/zod';
import { spareCases } from '../../compare/additions';
import {
  assertExtendable,
  type ExtendRequest,
  isExtendable,
  planExtension,
} from '../../compare/extend';
import { Ledger } from '../../compare/ledger';
import { ENOUGH_CASES } from '../../compare/notes';
import { summarise } from '../../compare/summary';
import { openProject } from '../../workspace/project';
import type { Host } from '../host';
import { notify } from '../messages';
import { labFromSettings } from '../settings';
import { askForCount, generateAndReview } from './baselines';
import { budgetOption, field, type Option, repeatCount } from './compare-options';
import type { Target } from './pick-entries';
import { pickSources } from './pick-sources';
import { answered } from './progress';
import { projectDir, runPlan } from './projects';
import { askingForColumnOf } from './columns';

const NOTHING: ExtendRequest = { skills: [], baselines: [] };
const GENERATE = {
  label: t`$(sparkle) Generate cases...`,
  alwaysShow: true,
  reference: 'generate',
};

export async function extendProject(host: Host, target: Target): Promise<void> {
  const [ledger, request] = [await finishedLedger(host, target), { ...NOTHING }];
  const options = await additions(host, ledger, request);
  while (request.skills.length + request.baselines.length === 0 && !request.repeats)
    await (await answered(pick(options))).change();
  await quoteAndExtend(host, ledger, request);
}

/** Makes the extension that an undecided verdict offers, and has the cases written that it lacks. */
export async function takeNextStep(host: Host, target: Target): Promise<void> {
  const ledger = await finishedLedger(host, target);
  const { sentence, next_step: step } = summarise(ledger).verdict;
  if (step?.repeats) {
    await quoteAndExtend(host, ledger, { ...NOTHING, repeats: step.repeats });
  } else if (step?.cases && step.baseline_id) {
    const extend = step.baseline_id;
    const spare = await spareCases(await host.library(), ledger, extend);
    if (spare === undefined) {
      const message = t`The project's baseline is no longer in the library, or cannot be read.`;
      throw new AssayError('NOT_FOUND', message, t`Extend the project with another.`);
    }
    if (spare < step.cases)
      await generateAndReview(host, { extend, count: await askForCount(step.cases - spare) });
    await quoteAndExtend(host, ledger, { ...NOTHING, baselines: [extend] });
  } else {
    notify('info', step?.sentence ?? sentence);
  }
}

async function finishedLedger(host: Host, { clicked }: Target): Promise<Ledger> {
  const none = t`There is no finished comparison to extend.`;
  const dir = await projectDir(host, clicked, ({ config }) => isExtendable(config), none);
  const project = await openProject(dir);
  assertExtendable(project);
  return Ledger.load(project);
}

function pick(options: Option[]): Thenable<Option | undefined> {
  const placeHolder = t`What should be added? Only what is new is bought.`;
  return vscode.window.showQuickPick(options, { title: t`Extend`, placeHolder });
}

async function additions(host: Host, ledger: Ledger, request: ExtendRequest): Promise<Option[]> {
  const library = await host.library();
  const { repeats, baselines } = ledger.project.config;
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
      extra: GENERATE,
    });
    request.baselines = picked.filter((one) => one !== GENERATE.reference);
    if (!picked.includes(GENERATE.reference)) return;
    const count = await askForCount(ENOUGH_CASES);
    const { meta } = await generateAndReview(host, { extend: baselines.at(-1)?.ref_id, count });
    request.baselines = [...request.baselines, meta.id];
  };
  const more = z.coerce.number().pipe(repeatCount.gt(repeats));
  const suggested = String(request.repeats ?? repeats + 1);
  return [
    { label: t`Cases...`, description: t`from a baseline, or newly written`, change: addCases },
    { label: t`Skills...`, description: t`on the same cases`, change: addSkills },
    {
      ...field(t`Repeats in all`, suggested, more, (count) => (request.repeats = count)),
      label: t`Repeats...`,
      description: t`it has ${plural(repeats, 'answer')} to each case`,
    },
  ];
}

async function quoteAndExtend(host: Host, ledger: Ledger, request: ExtendRequest): Promise<void> {
  const [library, lab] = [await host.library(), labFromSettings()];
  const change = async (): Promise<void> =>
    (await pick([...(await additions(host, ledger, request)), budgetOption(lab)]))?.change();
  await runPlan(host, lab, ({ signal }) => planExtension(lab, library, ledger, request, signal), {
    asks: 'always',
    around: askingForColumnOf(request),
    question: ({ name }) => t`Extend "${name}"?`,
    buttons: () => ({ [t`Change...`]: change }),
  });
}
