import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { z } from '../../base/zod';
import type { ResultStore } from '../../compare';
import { candidateIn, draftsOf, type IterationPlan, type IterationRequest } from '../../improve';
import type { RunContext } from '../../runner';
import { roundCount, SEARCH_MODES, targetScore } from '../../workspace';
import { budgetOption, field, modelOption, type QuoteOption } from '../compare/compare-options';

const MODE_DETAILS = {
  standard: t`one candidate a round`,
  explore: t`three side by side, each by another strategy`,
  adaptive: t`two side by side, with other strategies as soon as the score levels off`,
};

/** Lets the user change one thing, in place. */
export async function changeSearch(
  context: RunContext,
  store: ResultStore,
  request: IterationRequest,
  { log }: IterationPlan,
): Promise<void> {
  const { params } = log;
  const number = <T>(schema: z.ZodType<T, number>): z.ZodType<T> => z.coerce.number().pipe(schema);
  const choice = (
    label: string,
    description: string,
    choices: () => Promise<QuoteOption[]> | QuoteOption[],
  ): QuoteOption => ({
    label,
    description,
    change: async () => (await vscode.window.showQuickPick(choices(), { title: label }))?.change(),
  });
  const startAt = (
    label: string,
    start: Pick<IterationRequest, 'base' | 'draft'>,
  ): QuoteOption => ({
    label: oneLine(label),
    change: () => void Object.assign(request, { base: undefined, draft: undefined }, start),
  });
  const options = [
    choice(t`Start from`, oneLine(candidateIn(log, params.start).label), async () => [
      ...store.design.variants
        .filter(({ key }) => log.candidates.some(({ id }) => id === key))
        .map(({ key, label }) => startAt(label, { base: key })),
      ...(await draftsOf(store.project)).map(({ number: draft, method }) =>
        startAt(t`Draft ${draft} (${method})`, { draft }),
      ),
    ]),
    choice(t`Mode`, params.mode, () =>
      SEARCH_MODES.map((mode) => ({
        label: mode,
        description: MODE_DETAILS[mode],
        change: () => void (request.mode = mode),
      })),
    ),
    field(
      t`Most rounds`,
      String(params.max_rounds),
      number(roundCount),
      (rounds) => (request.rounds = rounds),
    ),
    field(
      t`Target score`,
      String(params.stop_threshold ?? ''),
      number(targetScore),
      (score) => (request.target = score),
    ),
    field(
      t`Most tokens`,
      String(params.max_tokens),
      number(z.int().positive()),
      (tokens) => (request.maxTokens = tokens),
    ),
    field(t`Retention rules`, params.rules, z.string(), (rules) => (request.rule = [rules])),
    modelOption(context, t`Model that edits`, 'iterate', log.proposer_model),
    budgetOption(context),
  ];
  await (await vscode.window.showQuickPick(options, { title: t`Change this iteration` }))?.change();
}
