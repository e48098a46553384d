import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { dollars, oneLine } from '../../base/text';
import { z } from '../../base/zod';
import type { CompareRequest, ModeRequest, ProjectQuote } from '../../compare';
import type { RubricChoice } from '../../formats';
import { judgeSamples, RUBRICS } from '../../grading';
import { type Library, ownRubrics, resolveRubric } from '../../library';
import type { RunContext } from '../../runner';
import {
  agentTerms,
  budgetUsd,
  type EffortLevel,
  EFFORTS,
  MAX_REPEATS,
  modelName,
  type Scenario,
} from '../../workspace';
import { problemIn } from '../dialogs';
import { browse } from '../library/pick-sources';
import { pickHooks } from '../setup/hooks';

export interface QuoteOption extends vscode.QuickPickItem {
  change: () => Promise<void> | void;
}

export const repeatCount = z.int().min(1).max(MAX_REPEATS);

/** Lets the user change one thing, in place. Backing out leaves all as it was. */
export async function changeOne(
  title: string,
  options: QuoteOption[] | Promise<QuoteOption[]>,
): Promise<void> {
  await (await vscode.window.showQuickPick(options, { title }))?.change();
}

export async function changeTerms(
  context: RunContext,
  library: Library,
  request: CompareRequest,
  quote: ProjectQuote,
): Promise<void> {
  const options: QuoteOption[] = [
    field(t`Name`, quote.name, z.string().trim().min(1), (name) => (request.name = name)),
    ...modeOptions(request, quote),
    {
      label: t`Also run with hooks...`,
      description: oneLine(request.hooks?.join(', ') ?? ''),
      change: async () => {
        const hooks = [...(request.hooks ?? []), await pickHooks(library)];
        Object.assign(request, { hooks, mode: 'agent' });
      },
    },
    modelOption(context, t`Model that answers`, 'test_exec', quote.model),
    modelOption(context, t`Model that judges`, 'scoring', quote.judgeModel),
    judgeEffortOption(quote.judgeEffort, (judge_effort) => {
      context.flags = { ...context.flags, judge_effort };
    }),
    field(
      t`Also on these models`,
      request.alsoModels?.join(', ') ?? '',
      z
        .string()
        .transform((text) => text.split(/[\s,]+/).filter(Boolean))
        .pipe(z.array(modelName)),
      (models) => (request.alsoModels = models),
    ),
    repeatsOption(request),
    gradingsOption(quote.judgeSamples, (count) => (request.judgeSamples = count)),
    budgetOption(context),
    freshOption(request),
    rubricOption(library, quote.rubrics, (rubric) => (request.rubric = rubric)),
    {
      label: request.control ? t`Do not also run with no skill` : t`Also run with no skill`,
      change: () => void (request.control = !request.control),
    },
    {
      label: request.race ? t`Run every case for every skill` : t`Drop losing skills early`,
      description: request.race
        ? t`no skill is dropped early`
        : t`a race: the cases run in rounds, and you stop paying for skills that have clearly lost`,
      change: () => void (request.race = !request.race),
    },
  ];
  await changeOne(t`Change this comparison`, options);
}

export function field<T>(
  label: string,
  value: string,
  schema: z.ZodType<T>,
  set: (value: T) => void,
): QuoteOption {
  const validateInput = (text: string): string | undefined => problemIn(schema, text);
  return {
    label,
    description: value,
    change: async () => {
      const text = await vscode.window.showInputBox({ title: label, value, validateInput });
      if (text !== undefined) set(schema.parse(text));
    },
  };
}

export function numberField(
  label: string,
  value: number | null | undefined,
  schema: z.ZodType<number, number>,
  set: (value: number) => void,
): QuoteOption {
  return field(label, String(value ?? ''), z.coerce.number().pipe(schema), set);
}

export function modelOption(
  context: RunContext,
  label: string,
  scenario: Scenario,
  now: string,
): QuoteOption {
  return field(label, now, modelName, (model) => {
    context.flags = {
      ...context.flags,
      scenarios: { ...context.flags.scenarios, [scenario]: { model } },
    };
  });
}

export function judgeEffortOption(
  now: EffortLevel,
  set: (level: EffortLevel) => void,
): QuoteOption {
  const label = t`Effort of the judge`;
  const change = async (): Promise<void> => {
    const levels = EFFORTS.map((level) => ({ label: level }));
    const placeHolder = t`A judge that thinks less costs less`;
    const picked = await vscode.window.showQuickPick(levels, { title: label, placeHolder });
    if (picked) set(picked.label);
  };
  return { label, description: now, change };
}

export function freshOption(request: Pick<CompareRequest, 'fresh'>): QuoteOption {
  return {
    label: request.fresh ? t`Reuse answers from earlier projects` : t`Get every answer again`,
    description: request.fresh ? '' : t`reuses nothing from earlier projects, so it can cost more`,
    change: () => void (request.fresh = !request.fresh),
  };
}

export function repeatsOption(request: { repeats: number }): QuoteOption {
  return numberField(
    t`Repeats`,
    request.repeats,
    repeatCount,
    (count) => (request.repeats = count),
  );
}

export function modeOptions(request: ModeRequest, { agent }: ProjectQuote): QuoteOption[] {
  if (!agent) {
    const description = t`Claude loads the skill as it does in real use, with tools and files`;
    return [{ label: t`Use agent mode`, description, change: () => void (request.mode = 'agent') }];
  }
  const { max_turns: turns, max_cost_usd: cost } = agentTerms.shape;
  return [
    {
      label: t`Use prompt mode`,
      description: t`far cheaper, but tests only the skill's text, with no tools`,
      change: () => void Object.assign(request, { mode: 'prompt', hooks: undefined }),
    },
    numberField(
      t`Limit on an agent's turns, per answer`,
      agent.max_turns,
      turns,
      (value) => (request.maxTurns = value),
    ),
    numberField(
      t`Limit on an agent's cost, per answer (USD)`,
      agent.max_cost_usd,
      cost,
      (value) => (request.maxCost = value),
    ),
  ];
}

export function budgetOption(context: RunContext): QuoteOption {
  const option = numberField(
    t`Budget`,
    context.budgetUsd,
    budgetUsd,
    (usd) => (context.budgetUsd = usd),
  );
  return { ...option, description: dollars(context.budgetUsd) };
}

export function gradingsOption(count: number, set: (count: number) => void): QuoteOption {
  return numberField(t`Gradings of each answer`, count, judgeSamples, set);
}

export function rubricOption(
  library: Library,
  now: string,
  set: (rubric: RubricChoice) => void,
): QuoteOption {
  const change = async (): Promise<void> => {
    const known = [
      ...(await ownRubrics(library)).map(({ rubric, baseline }) => ({
        ...rubric,
        choice: rubric,
        from: baseline,
      })),
      ...RUBRICS.map((rubric) => ({ ...rubric, choice: rubric.id, from: t`built in` })),
    ].map(({ name, dimensions, choice, from }) => ({
      label: oneLine(name),
      description: oneLine(from),
      detail: oneLine(dimensions.map((one) => one.name).join(', ')),
      get: () => Promise.resolve(choice),
    }));
    const fromFile = {
      label: t`From a file...`,
      get: async () => resolveRubric(library, (await browse(t`Rubric`))[0] ?? ''),
    };
    const picked = await vscode.window.showQuickPick([...known, fromFile], { title: t`Rubric` });
    if (picked) set(await picked.get());
  };
  return { label: t`Rubric`, description: now, change };
}
