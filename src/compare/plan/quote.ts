import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { mean, round, sum, unique } from '../../base/values';
import { type Account, jointAccount } from '../../claude/account';
import type { CliInfo } from '../../claude/inspect';
import type { QuotedSkill } from '../../formats/needs/need';
import { describeRubrics } from '../../grading/choose-rubric';
import { rubricWeightOf, totalWeightOf } from '../../grading/score';
import type { Source } from '../../library/source';
import { CallHistory } from '../../runner/history';
import type { Policy } from '../../runner/policy';
import { USUAL_RISK } from '../../stats/interval';
import { detectableGap } from '../../stats/power';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { AgentTerms } from '../../workspace/projects/agent-run';
import type { LeftOut } from '../../workspace/projects/project-config';
import type { EffortLevel } from '../../workspace/settings';
import type { Workspace } from '../../workspace/workspace';
import { CONTROL, controlInWords, type Design, type Trial, type Variant } from '../design';
import { guessedNeeds, joinNeeds, needsOfCases, providedTo } from '../fairness/needs';
import { ResultCache } from '../run/result-cache';
import { solverOf } from '../solvers/choose';
import { type DueCalls, dueCalls, type DueSlot } from './due-calls';
import { type CostEstimate, estimateOf } from './estimate';

/** What a run will do and cost. It is shown before anything is bought or written. */
export interface ProjectQuote {
  name: string;
  scope: string;
  cases: number;
  /** Set in agent mode. */
  agent: AgentTerms | undefined;
  isTriggerTest: boolean;
  /** Skills may yet be dropped, so the calls, the cost and the time are for the case that none is. */
  isRace: boolean;
  /** The calls to be bought, and those that the cache spares. */
  answers: number;
  gradings: number;
  cached: DueCalls['cached'];
  /** The calls that write an iteration's edits, or new cases. */
  writing?: { what: 'edits' | 'cases'; calls: number; model: string } | undefined;
  model: string;
  otherModels: string[];
  judgeModel: string;
  judgeEffort: EffortLevel;
  judgeSamples: number;
  estimate: CostEstimate;
  isPriceGuessed: boolean;
  concurrency: number;
  budgetUsd: number;
  account: Account;
  rubrics: string;
  /** In points; null when there are too few cases, or nothing to compare. */
  detectableGap: number | null;
  isNoiseMeasured: boolean;
  /** What goes untested, and other things to know first. */
  notes: string[];
  /** For a new comparison, and for a check. */
  skills?: QuotedSkill[] | undefined;
}

/** A typical spread between gradings of equally good answers, in points. */
const ASSUMED_NOISE = 6;
/** The same for one check, worth 100 or 0, that goes the other way about one time in nine. */
const CHECK_NOISE = 31;

function answerVariance(trial: Trial): number {
  const parts = [
    rubricWeightOf(trial) * ASSUMED_NOISE,
    ...trial.checks.map(({ weight }) => weight * CHECK_NOISE),
  ];
  return sum(parts.map((noise) => (noise / totalWeightOf(trial)) ** 2));
}

/** The likely standard deviation between two answers of equal worth to one of these cases. */
export function answerNoise(trials: readonly Trial[]): number {
  return Math.sqrt(mean(trials.map(answerVariance)));
}

export interface QuoteBasis {
  name: string;
  design: Design;
  workspace: Workspace;
  due: readonly DueSlot[];
  policy: Policy;
  info: CliInfo;
  notes: string[];
  isRace?: boolean;
  /** What the verdict may risk. The less that is, the larger a gap it needs. */
  risk?: number;
  /** How much the gap between its variants has varied from case to case, once that is known. */
  spread?: number | undefined;
}

export async function makeQuote(
  {
    workspace,
    design,
    due,
    policy,
    info,
    isRace = false,
    risk = USUAL_RISK,
    spread,
    ...given
  }: QuoteBasis,
  budgetUsd: number,
): Promise<ProjectQuote> {
  const list = await dueCalls(design, due, new ResultCache(workspace, design, policy, info));
  const model = info.model(policy.scenarios.test_exec.model);
  const judge = info.model(policy.scenarios.scoring.model);
  const others = unique(design.variants.flatMap((one) => one.model ?? [])).map(info.model);
  const gap = detectableGap(
    spread ?? answerNoise(design.trials) * Math.sqrt(2 / design.repeats),
    design.trials.length,
    USUAL_RISK / risk,
  );
  return {
    ...given,
    budgetUsd,
    isRace,
    agent: design.agent,
    isTriggerTest: solverOf(design).kind === 'trigger',
    scope: scopeOf(design),
    cases: design.trials.length,
    answers: list.answers.length,
    gradings: list.gradings.length,
    cached: list.cached,
    model: model.id,
    otherModels: others.map(({ id }) => id),
    judgeModel: judge.id,
    judgeEffort: policy.judgeEffort,
    estimate: estimateOf(design, list, {
      policy,
      info,
      history: await CallHistory.read(workspace),
    }),
    isPriceGuessed: [model, judge, ...others].some(({ isPriceGuessed }) => isPriceGuessed),
    concurrency: policy.concurrency,
    account: jointAccount([model.account, ...[judge, ...others].map(({ account }) => account)]),
    judgeSamples: design.judgeSamples,
    rubrics: describeRubrics(design.trials.map(({ rubric }) => rubric)),
    isNoiseMeasured: spread !== undefined,
    detectableGap: design.variants.length > 1 && gap <= 100 ? round(gap, 1) : null,
  };
}

/** Each skill bears an equal share of the control's cost. */
export function quotedSkills(
  quote: ProjectQuote,
  skills: readonly { source: Source<SkillBody>; variant: Pick<Variant, 'label' | 'home'> }[],
  trials: readonly Trial[],
  leftOut: readonly LeftOut[] = [],
): QuotedSkill[] {
  const mode = quote.agent ? 'agent' : 'prompt';
  const ofCases = needsOfCases(trials, leftOut, { mode });
  return skills.map(({ source, variant }) => ({
    name: variant.label,
    mode,
    cases: trials.length,
    cases_left_out: leftOut.length,
    cost_usd: round(quote.estimate.costUsd / skills.length, 4),
    needs: joinNeeds(ofCases, guessedNeeds(source, providedTo(variant, trials, { mode }))),
  }));
}

function scopeOf({ variants, trials, repeats }: Design): string {
  const skills = variants.filter(
    (variant) => variant !== CONTROL && !variant.native?.hooks && !variant.model,
  ).length;
  const hooks = variants.some(({ native }) => native?.hooks) ? t`, with and without hooks,` : '';
  const sealed = trials.filter((trial) => trial.sealed).length;
  const who =
    plural(skills, 'skill') +
    hooks +
    (variants.includes(CONTROL) ? t` and ${controlInWords({ variants })}` : '');
  return t`${who} on ${plural(trials.length, 'case')} (${sealed} held back to test later edits)${repeats > 1 ? t`, ${repeats} times each` : ''}`;
}
