import { t } from '../../base/l10n';
import { estimateTokens, plural } from '../../base/text';
import { round } from '../../base/values';
import { CONTROL, schedule } from '../../compare/design';
import { guessedEstimate, scaledEstimate, sumEstimates } from '../../compare/plan/estimate';
import { answerNoise, makeQuote } from '../../compare/plan/quote';
import { ResultStore } from '../../compare/result-store';
import { unsealedTrials, unseenTrials } from '../../improve/drafts/sealed';
import { guessedCosts, proofReserve } from '../../improve/iterate/costs';
import { moreCasesCost } from '../../improve/iterate/more-cases';
import { isSearching, planIteration, planResumption } from '../../improve/iterate/plan';
import { PROPOSAL_SECONDS } from '../../improve/iterate/quote';
import { runIteration } from '../../improve/iterate/run';
import { PRESETS, sizeSearch } from '../../improve/iterate/search/modes';
import type { Commands } from '../../runner/job';
import { detectableGap } from '../../stats/power';
import type { ImprovePosition, ImproveScope, Improving } from './position';
import { type ImproveStep, pricedAs } from './step';

/** The search for a better version, with the test of its best one. */
export interface SearchStep extends ImproveStep {
  /** How many the money pays for. With none, `leastUsd` is what one would take. */
  rounds: number;
  leastUsd: number;
  /** The smallest gain that its test is likely to show. */
  detectableGap: number | null;
  commands?: Commands | undefined;
}

export const roundsWanted = ({ rounds }: ImproveScope): number => rounds ?? PRESETS.standard.rounds;

/**
 * A third of the cases are held back, but those that the skill was built on cannot test it. New ones
 * have other checks, and so add noise: they are worth writing only when most are lacking.
 */
function heldBackLacking({ cases }: ImproveScope, has: number): number {
  const wanted = Math.floor(cases / 3);
  return 2 * has < wanted ? wanted - has : 0;
}

function described(rounds: number, heldBack: number): Pick<ImproveStep, 'name' | 'text'> {
  const test = t`test the best one on ${plural(heldBack, 'held-back case')}, which the search never sees`;
  return {
    name: 'search',
    text: t`Search for a better version for up to ${plural(rounds, 'round')}, and ${test}`,
  };
}

/** Prices a search from the quoted price of an answer, for any amount that the steps before it leave. */
export async function searchGuesser(
  { context, scope, source }: Improving,
  { comparison }: ImprovePosition,
): Promise<(leftUsd: number) => SearchStep> {
  const { design, policy, info } = comparison;
  const variants = design.variants.filter((one) => one !== CONTROL);
  const pass = { ...design, variants, cache: 'off' as const };
  const due = schedule(pass, '').map((slot) => ({ slot, result: undefined }));
  const unit = await makeQuote({ ...comparison, name: '', design: pass, due }, context.budgetUsd);
  const { price } = info.model(policy.scenarios.iterate.model);
  const tokens = estimateTokens(source.body.content);
  const costs = guessedCosts(unit.estimate.costUsd / unit.answers, tokens, price);
  const cases = unsealedTrials(design).map(({ id, testCase: { input } }) => ({ id, input }));
  const sealed = design.trials.length - cases.length;
  const heldBack = sealed + heldBackLacking(scope, sealed);
  const writing = moreCasesCost(heldBack - sealed, comparison);
  const setAside = proofReserve(costs, heldBack) + writing.usd;
  const gap = detectableGap(Math.SQRT2 * answerNoise(design.trials), heldBack);

  return (leftUsd) => {
    const { rounds, least, ...search } = sizeSearch(cases, {
      ...{ mode: 'standard', rounds: roundsWanted(scope), seed: '' },
      searchBudget: { ...costs, left: leftUsd - setAside },
    });
    const answers = search.answers + 2 * heldBack;
    const passes = answers / unit.answers;
    const editing = rounds * costs.proposal + writing.usd;
    return {
      ...described(rounds, heldBack),
      ...{ rounds, answers, leastUsd: setAside + least, notes: [] },
      gradings: Math.round(passes * unit.gradings),
      otherCalls: rounds + writing.calls,
      detectableGap: gap <= 100 ? round(gap, 1) : null,
      estimate: sumEstimates([
        scaledEstimate(unit.estimate, passes),
        guessedEstimate(editing, rounds * PROPOSAL_SECONDS),
      ]),
    };
  };
}

/** Plans the search on a finished comparison, or the rest of the one that was begun. */
export async function searchStep(
  { context, scope, signal }: Improving,
  store: ResultStore,
  budgetUsd: number,
): Promise<SearchStep> {
  const { project, design } = store;
  const sealed = unseenTrials(project, design).length;
  const funded = { ...context, budgetUsd };
  const request = { rounds: roundsWanted(scope), moreCases: heldBackLacking(scope, sealed) };
  const { quote, commands, log, accept } = await ((await isSearching(project))
    ? planResumption(funded, store, { hasNewBudget: true }, signal)
    : planIteration(funded, store, request, signal));
  const rounds = log.stop_reason ? 0 : log.params.max_rounds - log.rounds.length;
  return {
    ...pricedAs(quote),
    ...described(rounds, sealed + log.more_cases),
    ...{ rounds, commands, leastUsd: 0, detectableGap: quote.detectableGap },
    take: async (controls) => (await runIteration(funded, await accept(), controls)).stop,
  };
}
