import { memoised } from '../../base/memo';
import { estimateTokens } from '../../base/text';
import { sum } from '../../base/values';
import type { CliInfo } from '../../claude/inspect';
import { judgePrompt } from '../../grading/judge-prompt';
import type { CallHistory, PastCalls } from '../../runner/history';
import type { Policy } from '../../runner/policy';
import { estimateCost, promptTokens } from '../../runner/task';
import { imagesOf } from '../answer-prompt';
import { CONTROL, type Design, type Slot, type Trial, type Variant } from '../design';
import { solverOf } from '../solvers/choose';
import type { Solver } from '../solvers/solver';
import { submissionOf } from '../submission';
import type { DueCalls } from './due-calls';

export interface CostEstimate {
  costUsd: number;
  /** The part of that which goes to the judge. */
  judgeUsd: number;
  rangeUsd: [low: number, high: number];
  seconds: number;
  /** How many earlier calls it was learnt from. With none, it is a guess. */
  learntFrom: number;
}

export interface EstimateBasis {
  policy: Policy;
  info: CliInfo;
  history: CallHistory;
}

const GUESSED_GRADING_SECONDS = 15;
/** How often a simulated user replies, and the size of their instructions. */
const [GUESSED_REPLIES, USER_PROMPT_TOKENS] = [1.5, 600];
const GUESSED_SPREAD = [0.4, 2] as const;
/** How far other cases, or an edit of the skill, may shift the cost of all calls alike, as a share. */
const DRIFT = 0.15;
/** Nine draws in ten lie within this many standard deviations. */
const NINE_IN_TEN = 1.645;

interface Estimator {
  answerUsd: (slot: Slot) => number;
  gradingUsd: (slot: Slot) => number;
  /** What earlier answers and gradings came to. */
  pastOf: (variant: Variant) => PastCalls | undefined;
  judging: PastCalls | undefined;
}

export function estimatorFor(design: Design, { policy, info, history }: EstimateBasis): Estimator {
  const solver = solverOf(design);
  const model = info.model(policy.scenarios.test_exec.model);
  const judge = info.model(policy.scenarios.scoring.model);
  // One skill's answers can be many times as long as another's. The control's go by the cases,
  // so by its earlier answers beside these skills, or else by the skills' own.
  const pastOf = memoised((variant: Variant) => {
    const skills =
      variant === CONTROL ? design.variants.filter((one) => one !== CONTROL) : [variant];
    const labels = skills.flatMap(({ name, label }) => [name, label]);
    if (variant.model) return undefined;
    const own =
      variant === CONTROL
        ? history.beside(labels).of(solver.kind, model, policy.effort, [CONTROL.label])
        : undefined;
    return own ?? history.of(solver.kind, model, policy.effort, labels);
  });
  const judging = history.gradings(judge, policy.judgeEffort);
  const skillTokens = memoised(({ prompt }: Variant) => estimateTokens(prompt));
  const caseTokens = memoised(({ message: input, testCase }: Trial) =>
    promptTokens({ system: '', input, history: testCase.history, images: imagesOf(testCase) }),
  );
  const judgeTokens = memoised((trial: Trial) =>
    promptTokens(judgePrompt(trial.rubric, submissionOf(trial))),
  );
  const answer = ({ of, trial }: Slot): ReturnType<Solver['estimate']> =>
    solver.estimate({
      design,
      tokens: skillTokens(of) + caseTokens(trial),
      price: (of.model ? info.model(of.model) : model).price,
      past: pastOf(of),
    });
  const gradingUsd = (slot: Slot): number => {
    const tokens = judgeTokens(slot.trial) + answer(slot).judgedTokens;
    return (
      (judging?.discount ?? 1) * estimateCost('scoring', tokens, judge.price, judging?.outputTokens)
    );
  };
  const answerUsd = (slot: Slot): number => {
    const { turns = [], user } = slot.trial.testCase;
    const { usd, judgedTokens } = answer(slot);
    const replies = user ? Math.min(GUESSED_REPLIES, user.max_turns ?? Infinity) : 0;
    const ofUser = estimateCost(
      'simulated_user',
      USER_PROMPT_TOKENS + caseTokens(slot.trial) + judgedTokens,
      model.price,
    );
    return usd * (1 + turns.length + replies) + (user ? (1 + replies) * ofUser : 0);
  };
  return { answerUsd, gradingUsd, pastOf, judging };
}

export function estimateOf(design: Design, list: DueCalls, market: EstimateBasis): CostEstimate {
  const { answerUsd, gradingUsd, pastOf, judging } = estimatorFor(design, market);
  const answers = design.variants.map((variant) =>
    partOf(
      list.answers.filter(({ of }) => of === variant).map(answerUsd),
      pastOf(variant),
      solverOf(design).guessedSeconds,
    ),
  );
  // The control goes by the skills' calls, which must not count twice.
  const learntBy = (isControl: boolean): number =>
    sum(
      answers.flatMap(({ learntFrom }, at) =>
        (design.variants[at] === CONTROL) === isControl ? learntFrom : [],
      ),
    );
  const gradings = partOf(list.gradings.map(gradingUsd), judging, GUESSED_GRADING_SECONDS);
  const total = sumEstimates([
    {
      ...sumEstimates(answers),
      learntFrom: Math.max(learntBy(true), learntBy(false)),
    },
    { ...gradings, judgeUsd: gradings.costUsd },
  ]);
  const mostCalls = Math.max(1, list.answers.length, list.gradings.length);
  return { ...total, seconds: total.seconds / Math.min(market.policy.concurrency, mostCalls) };
}

/** For calls of which nothing has been learnt. */
export function guessedEstimate(costUsd: number, seconds = 0): CostEstimate {
  return { costUsd, judgeUsd: 0, rangeUsd: [costUsd / 2, 2 * costUsd], seconds, learntFrom: 0 };
}

export function scaledEstimate(estimate: CostEstimate, times: number): CostEstimate {
  const { costUsd, judgeUsd, rangeUsd, seconds } = estimate;
  return {
    ...estimate,
    costUsd: times * costUsd,
    judgeUsd: times * judgeUsd,
    rangeUsd: [times * rangeUsd[0], times * rangeUsd[1]],
    seconds: times * seconds,
  };
}

export function sumEstimates(parts: readonly CostEstimate[]): CostEstimate {
  const total = (of: (part: CostEstimate) => number): number => sum(parts.map(of));
  return {
    costUsd: total(({ costUsd }) => costUsd),
    judgeUsd: total(({ judgeUsd }) => judgeUsd),
    rangeUsd: [total(({ rangeUsd }) => rangeUsd[0]), total(({ rangeUsd }) => rangeUsd[1])],
    seconds: total(({ seconds }) => seconds),
    learntFrom: total(({ learntFrom }) => learntFrom),
  };
}

function partOf(
  costs: number[],
  past: PastCalls | undefined,
  guessedSeconds: number,
): CostEstimate {
  const [costUsd, [low, high]] = [sum(costs), past ? spreadOf(past, costs.length) : GUESSED_SPREAD];
  return {
    costUsd,
    judgeUsd: 0,
    rangeUsd: [low * costUsd, high * costUsd],
    seconds: costs.length * (past?.seconds ?? guessedSeconds),
    learntFrom: costs.length > 0 ? (past?.calls ?? 0) : 0,
  };
}

/** Dear and cheap calls even out, the better the more there were before and are to come. */
function spreadOf(
  { variation, calls, isCeiling }: PastCalls,
  toCome: number,
): [low: number, high: number] {
  const luck = variation * Math.sqrt(1 / calls + 1 / Math.max(1, toCome));
  const factor = Math.exp(NINE_IN_TEN * Math.hypot(luck, DRIFT));
  return [(isCeiling ? GUESSED_SPREAD[0] : 1) / factor, factor];
}
