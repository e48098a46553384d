import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { dollars, plural } from '../../base/text';
import type { ProjectPlan } from '../../compare/plan/plan';
import type { ResultStore } from '../../compare/result-store';
import { withLock } from '../../compare/run/run';
import { consult, type RunContext } from '../../runner/context';
import { IterationFolder } from '../../workspace/projects/iteration';
import type { IterationLog } from '../../workspace/projects/iteration-log';
import type { Project } from '../../workspace/projects/project';
import { assertEnoughSealed, ENOUGH_SEALED, unseenTrials } from '../drafts/sealed';
import { ruleParamsOf } from '../rules/for-iteration';
import { anyPersonal, sourcesOf } from '../sources';
import { tooEasyToIterate } from '../too-easy';
import { costsOf, proofReserve, SmallBudgetError } from './costs';
import { searchCases } from './graded';
import { moreCasesCost } from './more-cases';
import { assertIterable, type IterationRequest, openingOf } from './opening';
import { hasChampion } from './prove';
import { quoteIteration } from './quote';
import { FEWEST_UNSEALED, PRESETS, sizeSearch } from './search/modes';
import { endSearch } from './search/search';
import { spentOn } from './summary';

export interface IterationPlan extends ProjectPlan {
  /** The iteration as it will begin, or go on. */
  log: IterationLog;
  /** Set when it has too few sealed cases. The user must agree to go on so. */
  shortage?: { lacking: number; sentence: string } | undefined;
  /** Says so when the starting text has too few failures to aim at. It is the quote's first note too. */
  tooEasy?: string | undefined;
}

function isUnfinished(log: IterationLog | undefined): log is IterationLog {
  return log !== undefined && log.status !== 'completed';
}

export async function isSearching(project: Project): Promise<boolean> {
  return isUnfinished(await new IterationFolder(project).read());
}

/** Sizes a new iteration to the budget, with the proof's cost set aside first. */
export async function planIteration(
  context: RunContext,
  store: ResultStore,
  request: IterationRequest,
  signal: AbortSignal,
): Promise<IterationPlan> {
  const { project, design } = store;
  assertIterable(project);
  const cases = searchCases(store);
  if (new Set(cases.map(({ input }) => input)).size < FEWEST_UNSEALED) {
    const message = t`An iteration needs ${FEWEST_UNSEALED} different cases to learn from, besides the held-back ones, and "${project.config.name}" has fewer.`;
    throw new AssayError('BAD_USAGE', message, t`Extend it with more cases.`);
  }
  const { mode = 'standard', rounds = PRESETS[mode].rounds, moreCases = 0 } = request;
  const sealed = unseenTrials(project, design).length + moreCases;
  assertEnoughSealed(project, sealed, t`Have more written, with --more-cases in the terminal.`);

  const folder = new IterationFolder(project);
  const number = ((await folder.read())?.number ?? 0) + 1;
  const { notes, ...opening } = await openingOf(store, request);
  const { policy, info } = await consult(context, project, signal);
  const proposer = info.model(policy.scenarios.iterate.model);
  const costs = costsOf(store, opening, proposer.price);
  const writing = moreCasesCost(moreCases, { design, policy, info });
  const reserve = proofReserve(costs, sealed);
  const seed = request.seed ?? `${project.config.seed} ${number}`;
  const searchBudget = { left: context.budgetUsd - reserve - writing.usd, ...costs };
  const { training, validation, ...size } = sizeSearch(cases, { mode, rounds, seed, searchBudget });
  if (size.rounds < 1) {
    const message = t`A budget of ${dollars(context.budgetUsd)} does not pay for one round, once ${dollars(reserve)} is set aside for the final test on ${plural(sealed, 'held-back case')}.`;
    throw new SmallBudgetError(message, reserve + writing.usd + size.least);
  }

  const log: IterationLog = {
    project_id: project.config.id,
    number,
    status: 'paused',
    halt: null,
    stop_reason: null,
    started_at: new Date().toISOString(),
    completed_at: null,
    proposer_model: proposer.id,
    budget_usd: context.budgetUsd,
    more_cases: moreCases,
    draft: null,
    ...opening,
    params: {
      ...opening.params,
      ...(await ruleParamsOf(store, opening, request.reword)),
      mode,
      max_rounds: rounds,
      stop_threshold: request.target ?? null,
      seed,
      training,
      validation,
    },
    rounds: [],
  };
  const isPersonal = anyPersonal(await sourcesOf(project));
  const tooEasy = tooEasyToIterate(store, opening.base);
  const basis = {
    policy,
    info,
    notes: [...(tooEasy ? [tooEasy] : []), ...notes],
    writing,
  };
  const { quote, commands } = await quoteIteration(context, store, log, basis);
  const provable =
    quote.detectableGap === null
      ? t`hardly any gain`
      : t`only a gain of about ${quote.detectableGap} points or more`;
  const sentence = t`With ${plural(sealed, 'held-back case')}, ${provable} could be proved.`;
  return {
    quote,
    commands,
    log,
    tooEasy,
    shortage: sealed < ENOUGH_SEALED ? { lacking: ENOUGH_SEALED - sealed, sentence } : undefined,
    accept: () => withLock(project, () => folder.begin(log, isPersonal).then(() => project)),
  };
}

export interface Resumption {
  /** Ends the search where it stands, and goes on to the proof. */
  finish?: boolean | undefined;
  /** The user has just set the budget, and can be told that it is too small. */
  hasNewBudget?: boolean | undefined;
}

/** Prices what an unfinished iteration still lacks. */
export async function planResumption(
  context: RunContext,
  store: ResultStore,
  { finish, hasNewBudget }: Resumption,
  signal: AbortSignal,
): Promise<IterationPlan> {
  const { project } = store;
  const folder = new IterationFolder(project);
  const { budgetUsd } = context;
  const amended = async (): Promise<IterationLog> => {
    const log = await folder.read();
    if (!isUnfinished(log))
      throw new AssayError('BAD_USAGE', t`"${project.config.name}" has no unfinished iteration.`);
    log.budget_usd = (await spentOn(project, log)).cost_usd + budgetUsd;
    if (finish) {
      endSearch(log, 'manual');
      log.more_cases = (await folder.moreCases()).length;
    }
    return log;
  };
  const log = await amended();
  const { policy, info } = await consult(context, project, signal, log.proposer_model);
  const sealed = unseenTrials(project, store.design).length + log.more_cases;
  assertEnoughSealed(project, sealed, t`Start the iteration again.`);
  const reserve = proofReserve(costsOf(store, log, info.model(log.proposer_model).price), sealed);
  const isProofAhead = !log.stop_reason || (log.draft === null && hasChampion(log));
  if (hasNewBudget && isProofAhead && budgetUsd < reserve)
    throw new SmallBudgetError(
      t`A budget of ${dollars(budgetUsd)} would end the search, and leave too little for the final test.`,
      reserve,
    );
  const notes = [
    t`This goes on with iteration ${log.number}, under the settings that it began with.`,
  ];
  return {
    ...(await quoteIteration(context, store, log, { policy, info, notes })),
    log,
    accept: () => withLock(project, async () => folder.write(await amended()).then(() => project)),
  };
}
