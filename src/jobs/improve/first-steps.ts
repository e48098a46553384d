import { AssayError, isAssayError, toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, oneLine, plural } from '../../base/text';
import { planComparison } from '../../compare/plan/comparison';
import { sizeNotes } from '../../compare/plan/notes';
import { planResume } from '../../compare/plan/plan';
import type { ProjectQuote } from '../../compare/plan/quote';
import { runProject } from '../../compare/run/run';
import { unsealedTrials } from '../../improve/drafts/sealed';
import { type CasesRequest, planCases } from '../../improve/harder/plan';
import { guessedRulesCost, planRulesCheck } from '../../improve/rules/check';
import { acceptDraft } from '../../library/generation/generate';
import { referenceTo } from '../../library/source';
import { FEW_TRIES } from '../../reports/check-skill';
import { statOf } from '../../system/files';
import { jobDraftPath } from '../../workspace/drafts';
import { OWN_TROUBLES } from '../batch';
import { type ImprovePosition, type Improving, isFinished } from './position';
import { type ImproveStep, pricedAs, pricedAt } from './step';

/** Writes cases, with `hard` mostly such as Claude fails with no skill, and adds them to the library. */
export async function writingStep(
  { context, library, scope, entry, source, signal }: Improving,
  { baselines, comparison: { design } }: ImprovePosition,
  { count, why }: NonNullable<ImprovePosition['lacking']>,
  hard: boolean,
): Promise<ImproveStep> {
  const [largest] = baselines.toSorted((a, b) => b.body.cases.length - a.body.cases.length);
  if (!largest && !source.description)
    throw new AssayError(
      'BAD_USAGE',
      t`"${entry.name}" has no cases, and no description to write them from.`,
      t`Generate or import cases for it. Then compare it on them once, or name them with --baseline in the terminal.`,
    );
  const draftPath = jobDraftPath(library.workspace, 'improve', entry.id);
  const order: CasesRequest = {
    ...{ skill: source, like: largest && referenceTo(largest), count, hard, draftPath },
    ...{ maxTurns: scope.maxTurns, maxCost: scope.maxCost, triesEach: FEW_TRIES },
    mode: design.agent ? 'agent' : 'prompt',
  };
  const job = await planCases(context, library, order, signal);
  const cases = plural(count, 'case');
  return {
    ...pricedAt(job.estimate),
    name: why,
    screens: hard,
    text: hard
      ? t`Write ${cases}, preferring those that Claude fails with no skill`
      : t`Write ${cases} (ordinary ones, since the budget has no room to look for hard ones)`,
    notes: [
      t`New cases are used without your review. They are kept as a baseline, which you can read and edit.`,
    ],
    take: async (controls) => {
      const { stop } = await (await job.accept()).run(context, controls).catch(stoppedBy);
      if (stop && stop.code !== 'TOO_FEW_CASES') return stop;
      // When the model has no new case to give, those that the skill has will do.
      if (!(await statOf(draftPath))) return largest ? undefined : stop;
      await acceptDraft(library, draftPath);
      return undefined;
    },
  };
}

/** Runs the skill and no skill on every case. What a check has bought comes from the cache. */
export async function comparingStep(
  { context, library, entry, signal }: Improving,
  { request, store }: ImprovePosition,
): Promise<ImproveStep & { quote: ProjectQuote }> {
  const { quote, accept } = await (store
    ? planResume(context, store, signal)
    : planComparison(context, library, request, signal));
  const sizes = sizeNotes(quote.cases).map((note) => oneLine(note, 600));
  return {
    ...pricedAs(quote),
    quote,
    name: 'compare',
    text: t`Score ${entry.name} and no skill on ${plural(quote.cases, 'case')}`,
    // The search says what its own test can show.
    notes: quote.notes.filter((note) => !sizes.includes(note)),
    take: async (controls) => (await runProject(context, await accept(), controls)).stop,
  };
}

/** Undefined when the rules have been checked, or no answer could show them. */
export async function rulesStep(
  { context, source, signal }: Improving,
  { store, comparison: { design, policy, info } }: ImprovePosition,
): Promise<ImproveStep | undefined> {
  const about = { name: 'rules', text: t`Check which of its rules Claude follows` } as const;
  if (!store || !isFinished(store)) {
    const { price } = info.model(policy.scenarios.analysis.model);
    const answers = design.variants.length * unsealedTrials(design).length;
    const tokens = estimateTokens(source.body.content);
    return { ...about, ...pricedAt(guessedRulesCost(answers, tokens, price)) };
  }
  const job = await planRulesCheck(context, store, undefined, signal).catch((error: unknown) => {
    if (!isAssayError(error) || error.code !== 'BAD_USAGE') throw error;
  });
  if (!job?.quote.isPaid) return undefined;
  return {
    ...about,
    ...pricedAt(job.estimate),
    take: async (controls) => {
      const { stop } = await (await job.accept()).run(context, controls).catch(stoppedBy);
      // The search can do without these findings, so a reply that cannot be used does not end it.
      return stop && !OWN_TROUBLES.includes(stop.code) ? stop : undefined;
    },
  };
}

const stoppedBy = (error: unknown): { stop: AssayError } => ({ stop: toAssayError(error) });
