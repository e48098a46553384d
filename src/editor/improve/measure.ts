import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { z } from '../../base/zod';
import { type ProjectQuote, usualBaselines } from '../../compare';
import {
  choosableParts,
  describeParts,
  FEWEST_CASES,
  partCount,
  planSegments,
  type SegmentsRequest,
  TooFewCasesError,
} from '../../improve';
import { type Library, resolveSource, SKILLS } from '../../library';
import type { RunContext } from '../../runner';
import { openProject } from '../../workspace';
import { pickBaselines } from '../compare/compare';
import {
  budgetOption,
  changeOne,
  freshOption,
  modeOptions,
  numberField,
  type QuoteOption,
} from '../compare/compare-options';
import { runPlan } from '../compare/projects';
import { answered } from '../dialogs';
import type { Host } from '../host';
import { growFirstBaseline } from '../library/baselines';
import { askingForColumnOf } from '../library/columns';
import { type CommandTarget, skillFor } from '../library/pick-entries';
import { contextFromSettings, modeFromSettings } from '../settings';

const TITLE = t`Measure parts`;
const QUICK = t`Measure Roughly, for Less`;
const measuredPart = z.object({ dir: z.string(), part: z.int() });

/** From a skill's lens, its row or the palette, or to open up a part that has been measured as a whole. */
export async function measureParts(host: Host, target: CommandTarget): Promise<void> {
  const { data: opened } = measuredPart.safeParse(target.clicked);
  const request = opened
    ? await openingUp(opened)
    : await askWhat(host, await host.library(), target);
  await quoteMeasurement(host, request);
}

export async function quoteMeasurement(host: Host, request: SegmentsRequest): Promise<void> {
  const [library, context] = [await host.library(), contextFromSettings()];
  const quickly = (): unknown => Object.assign(request, { quick: true, parts: undefined });
  await runPlan(
    host,
    context,
    ({ signal, skipExec }) =>
      planSegments(context, library, { ...request, ...(skipExec && { skipExec }) }, signal),
    {
      asks: 'always',
      around: (prepare) => withEnoughCases(host, request, prepare),
      buttons: (quote) => ({
        [t`Change...`]: () => changeDesign(context, library, request, quote),
        [QUICK]: request.quick ? undefined : quickly,
      }),
    },
  );
}

async function askWhat(
  host: Host,
  library: Library,
  target: CommandTarget,
): Promise<SegmentsRequest> {
  const skill = await skillFor(host, target, TITLE);
  const baselines = await pickBaselines(
    host,
    library,
    TITLE,
    [skill],
    await usualBaselines(library, [skill]),
  );
  return { skill, baselines, simulated: false, ...modeFromSettings() };
}

async function openingUp({ dir, part }: z.infer<typeof measuredPart>): Promise<SegmentsRequest> {
  const { skills, baselines, study, simulated, name, skip_exec, agent } = (await openProject(dir))
    .config;
  return {
    skill: skills.map(({ ref_id, version }) => `${ref_id}@${version}`).join(''),
    baselines: baselines.map(({ ref_id }) => ref_id),
    within: study?.kind === 'segments' ? study.parts[part - 1] : undefined,
    name: t`${name}, inside part ${part}`,
    skipExec: skip_exec,
    mode: agent ? 'agent' : 'prompt',
    maxTurns: agent?.max_turns,
    maxCost: agent?.max_cost_usd,
    simulated,
  };
}

async function withEnoughCases<T>(
  host: Host,
  request: SegmentsRequest,
  prepare: () => Promise<T>,
): Promise<T> {
  try {
    return await askingForColumnOf(request)(prepare);
  } catch (error) {
    if (!(error instanceof TooFewCasesError)) throw error;
    await answered(
      vscode.window.showWarningMessage(
        error.message,
        { modal: true },
        t`Generate ${error.lacking} More...`,
      ),
    );
    await growFirstBaseline(host, request, error.lacking);
    return withEnoughCases(host, request, prepare);
  }
}

async function changeDesign(
  context: RunContext,
  library: Library,
  request: SegmentsRequest,
  quote: ProjectQuote,
): Promise<void> {
  const { content } = (await resolveSource(library, SKILLS, request.skill)).body;
  const pin = async (): Promise<void> => {
    const choices = describeParts(content, choosableParts(content, { within: request.within })).map(
      ({ text, tokens, start, end }) => ({
        label: oneLine(text, 100),
        description: plural(tokens, 'token'),
        span: { start, end },
        picked:
          request.pin?.some((place) => typeof place !== 'string' && place.start === start) ?? false,
      }),
    );
    const picked = await vscode.window.showQuickPick(choices, {
      title: t`Parts to always keep`,
      placeHolder: t`Tick the parts that the skill cannot do without. They stay in every run, and are not measured.`,
      canPickMany: true,
    });
    if (picked) request.pin = picked.map(({ span }) => span);
  };
  const options: QuoteOption[] = [
    {
      label: t`Parts to always keep`,
      description: t`${request.pin?.length ?? 0} chosen`,
      change: pin,
    },
    numberField(
      t`Limit on the number of parts`,
      choosableParts(content, request).length,
      partCount,
      (parts) => (request.parts = parts),
    ),
    numberField(
      t`Cases`,
      quote.cases,
      z.int().min(FEWEST_CASES),
      (cases) => (request.cases = cases),
    ),
    budgetOption(context),
    freshOption(request),
    ...modeOptions(request, quote),
  ];
  await changeOne(TITLE, options);
}
