import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { dollars, plural } from '../../base/text';
import { sum } from '../../base/values';
import type { ModeRequest } from '../../compare/agent/terms';
import { CONTROL } from '../../compare/design';
import { prepareComparison, type PreparedComparison } from '../../compare/plan/comparison';
import { configOf } from '../../compare/plan/freeze';
import { makeQuote } from '../../compare/plan/quote';
import { ResultStore } from '../../compare/result-store';
import { openRunner } from '../../compare/run/buyer';
import type { TestCase } from '../../formats/case';
import {
  type CasesDraft,
  type GenerateRequest,
  planGeneration,
  type PreparedGeneration,
  prepareGeneration,
  promptSizes,
  ranOut,
} from '../../library/generation/generate';
import { placeholderCases } from '../../library/generation/placeholders';
import type { Library } from '../../library/library';
import { SKILLS } from '../../library/skills';
import { pasted } from '../../library/source';
import { type RunContext, withConnection } from '../../runner/context';
import type { AcceptedJob } from '../../runner/job';
import { costInWords, type ShortJob } from '../../runner/short-job';
import { estimateCost } from '../../runner/task';
import { statOf } from '../../system/files';
import { screeningFolderOf, writeDraft } from '../../workspace/drafts';
import { readJsonIfPresent } from '../../workspace/storage';
import { candidates, candidatesThat, ordinaryCountOf, TRIES_EACH } from './candidates';
import { searchHardCases } from './search';

const FAIRNESS_TOKENS = 2500;

export interface CasesRequest extends GenerateRequest, Pick<ModeRequest, 'maxTurns' | 'maxCost'> {
  /** The most candidates to try for each hard case that is wanted. */
  triesEach?: number;
}

/** Plans new cases: with `hard`, mostly such as Claude fails with no skill. */
export async function planCases(
  context: RunContext,
  library: Library,
  request: CasesRequest,
  signal: AbortSignal,
): Promise<ShortJob<CasesDraft>> {
  // Work that has been begun in one way goes on in that way.
  const { draftPath } = request;
  const isScreening =
    draftPath !== undefined && (await statOf(screeningFolderOf(draftPath))) !== undefined;
  const isWritten = draftPath !== undefined && (await statOf(draftPath)) !== undefined;
  if (!isScreening && (!request.hard || isWritten))
    return planGeneration(context, library, request, signal);
  const prepared = await prepareGeneration(library, { ...request, hard: true });
  const { order, scope } = prepared;
  if (scope.triggers)
    throw new AssayError('BAD_USAGE', t`Hard cases are for answers, and not for a trigger test.`);
  const wanted = order.count - ordinaryCountOf(order.count);
  const mostTries = wanted * (request.triesEach ?? TRIES_EACH);
  const screening = screeningFor(context, library, request, prepared);

  const { store, basis } = await screening.of(
    placeholderCases(mostTries, order.brief.setting).body.cases,
    signal,
  );
  const due = store.slots
    .filter(({ of }) => of === CONTROL)
    .map((slot) => ({ slot, result: undefined }));
  const tries = await makeQuote(
    { ...basis, design: store.design, name: '', due },
    context.budgetUsd,
  );
  const writer = basis.info.model(basis.policy.scenarios.baseline_gen.model);
  const prompts = [
    ...promptSizes({ ...order, written: [] }, false),
    ...promptSizes(
      { ...order, written: [], skillBody: undefined, count: mostTries - wanted },
      false,
    ),
  ];
  const usd =
    tries.estimate.costUsd +
    sum(prompts.map((tokens) => estimateCost('baseline_gen', tokens, writer.price))) +
    wanted * estimateCost('scoring', FAIRNESS_TOKENS, writer.price);
  const calls = prompts.length + wanted + tries.answers + tries.gradings;

  const run: AcceptedJob<CasesDraft>['run'] = (_, controls) =>
    withConnection(
      context,
      { simulated: false, models: [tries.model, tries.judgeModel, writer.id], ...controls },
      async (connection) => {
        const open = await openRunner(context, connection, store, controls);
        const saveDraft = await prepared.openDraft();
        const file = join(screening.dir, 'candidates.json');
        const found = (await readJsonIfPresent(file, candidates)) ?? candidates.parse({});
        let saved = Promise.resolve();
        const cases = await searchHardCases({
          ...{ context, open, order, mostTries, found },
          save: () => (saved = saved.then(() => writeDraft(library.workspace, file, found))),
          storeFor: async (some) => (await screening.of(some, controls.signal)).store,
          onStep: (message) => controls.onEvent({ type: 'step', message }),
        }).finally(() => open.runner.close());
        if (cases.length === 0) throw ranOut(0);
        await saveDraft(cases);
        await rm(screening.dir, { recursive: true, force: true });
        const screened = {
          tried: Object.keys(found.outcomes).length,
          dropped: candidatesThat(found, 'dropped').length,
          kept: cases.filter(({ screened_from }) => screened_from).length,
        };
        return {
          value: { path: prepared.path, cases, screened },
          sentence: screeningInWords(screened, cases.length),
          file: prepared.path,
          stop: cases.length < order.count ? ranOut(cases.length) : undefined,
        };
      },
    );
  return {
    estimate: { calls, model: writer.id, usd },
    quote: {
      name: t`Finding hard cases`,
      isPaid: true,
      rows: [
        [
          t`Writes`,
          t`${plural(order.count, 'case')}: ${wanted} that Claude fails with no skill, and ${order.count - wanted} ordinary ones`,
        ],
        [
          t`Calls`,
          t`About ${calls} at most, to try up to ${plural(mostTries, 'case')} on ${tries.model}. It stops as soon as it has enough`,
        ],
        [
          t`Cost`,
          t`${costInWords(tries.account, usd)} for all the tries; it stops at the budget of ${dollars(context.budgetUsd)}`,
        ],
        [t`Paid by`, tries.account.label],
      ],
      notes: tries.account.warning ? [tries.account.warning] : [],
    },
    accept: () => Promise.resolve({ workspace: library.workspace, scope, run }),
  };
}

export function screeningInWords(
  { tried, kept, dropped }: NonNullable<CasesDraft['screened']>,
  count: number,
): string {
  if (kept + dropped === 0)
    return t`With no skill, Claude failed none of the ${plural(tried, 'case')} that were tried, so these ${count} are ordinary ones. It may need no skill for this task.`;
  const found = t`Of ${plural(tried, 'case')} that were tried with no skill, ${kept} failed and are kept, with ${count - kept} ordinary ones.`;
  return dropped > 0
    ? `${found} ${t`Dropped as unfair, or because they could not be run or checked: ${dropped}.`}`
    : found;
}

/**
 * Lays candidates out as a comparison would, so that the control meets what it will meet there. Their
 * answers were picked for being bad, so they lie beside the draft, and never reach a project or the cache.
 */
function screeningFor(
  context: RunContext,
  library: Library,
  { maxTurns, maxCost }: CasesRequest,
  { skill, order: { mode }, path }: PreparedGeneration,
): {
  dir: string;
  of: (
    cases: TestCase[],
    signal: AbortSignal,
  ) => Promise<{ store: ResultStore; basis: Omit<PreparedComparison, 'projectDraft'> }>;
} {
  const dir = screeningFolderOf(path);
  const terms = {
    skills: [skill ?? SKILLS.readText('None.')],
    mode,
    maxTurns,
    maxCost,
    skipExec: true,
    repeats: 1,
    control: true,
    simulated: false,
  };
  return {
    dir,
    of: async (cases, signal) => {
      const baselines = [pasted('candidates', '', { cases })];
      const { projectDraft, ...basis } = await prepareComparison(
        context,
        library,
        { ...terms, baselines },
        signal,
      );
      const config = configOf(projectDraft, { skills: [], baselines: [] });
      const project = { workspace: library.workspace, dir, config };
      return {
        store: await ResultStore.unlisted(project, { ...basis.design, cache: 'off' }),
        basis,
      };
    },
  };
}
