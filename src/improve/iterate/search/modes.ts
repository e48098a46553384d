import { orderByHash } from '../../../base/hash';
import { clamp, unique } from '../../../base/values';
import type {
  SearchLog,
  SearchMode,
  SearchParams,
  Strategy,
} from '../../../workspace/projects/iteration-log';
import type { SearchCase } from './oracle';

interface Preset {
  /** Candidates in a round, and rounds unless the user says otherwise. */
  beam: number;
  rounds: number;
  /** After this many flat rounds in a row it turns to other strategies, and after `plateau` it stops. */
  patience: number;
  plateau: number;
}

export const PRESETS: Record<SearchMode, Preset> = {
  standard: { beam: 1, rounds: 15, patience: 2, plateau: 8 },
  explore: { beam: 3, rounds: 6, patience: 2, plateau: 4 },
  adaptive: { beam: 2, rounds: 9, patience: 1, plateau: 4 },
};

/** From those that mend what is seen to fail, to those that try something else. */
const LADDER: Strategy[] = [
  'GREEDY',
  'DIMENSION_FOCUS',
  'CROSS_POLLINATE',
  'SEGMENT_EXPLORE',
  'RANDOM_SUBSET',
];

export function flatRounds({ rounds }: SearchLog): number {
  return rounds.length - 1 - rounds.findLastIndex(({ is_flat }) => !is_flat);
}

/** All the strategies, in the order in which the next round would take them. */
export function strategyOrder(log: SearchLog): Strategy[] {
  const { beam, patience } = PRESETS[log.params.mode];
  const step = (beam * Math.max(0, flatRounds(log) - patience + 1)) % LADDER.length;
  return [...LADDER.slice(step), ...LADDER.slice(0, step)];
}

/** The training cases that a new candidate answers first. */
export const BATCH = 8;
export const FEWEST_UNSEALED = 4;
const VALIDATION = { fewest: 8, most: 50 };
/** About this share of the validation answers are bought, since poor candidates are dropped early. */
const SURVIVAL = 0.75;

/** What there is to spend on the search, and what an answer and a proposal cost, all in one unit. */
export interface SearchBudget {
  left: number;
  answer: number;
  proposal: number;
}

type Split = Pick<SearchParams, 'training' | 'validation'>;

export interface Forecast {
  rounds: number;
  candidates: number;
  answers: number;
  /** What must be left for a round to begin. */
  least: number;
}

/** The answers that a round may need for so many candidates, with fresh evidence on their parent. */
export function mostAnswers({ training, validation }: Split, candidates: number): number {
  const batch = Math.min(BATCH, training.length);
  return batch + candidates * (batch + validation.length);
}

/** How far a budget is likely to go, within the rounds that are wanted. */
export function forecast(
  params: Split & { mode: SearchMode },
  wanted: number,
  { left, answer, proposal }: SearchBudget,
): Forecast {
  const { beam } = PRESETS[params.mode];
  const each = Math.min(BATCH, params.training.length) + SURVIVAL * params.validation.length;
  const least = mostAnswers(params, 1) * answer + beam * proposal;
  const affordable = Math.floor(left / (beam * (each * answer + proposal)));
  const rounds = left < least ? 0 : Math.min(wanted, Math.max(1, affordable));
  return { rounds, candidates: rounds * beam, answers: Math.round(rounds * beam * each), least };
}

/** Splits the unsealed cases. Where money is short, validation shrinks first, and then the rounds. */
export function sizeSearch(
  cases: readonly Pick<SearchCase, 'id' | 'input'>[],
  request: { mode: SearchMode; rounds: number; seed: string; searchBudget: SearchBudget },
): Split & Forecast {
  const { mode, rounds, seed, searchBudget } = request;
  const { left, answer, proposal } = searchBudget;
  // Cases with one input stay on one side.
  const inputs = orderByHash(unique(cases.map(({ input }) => input)), (input) => input, seed);
  const half = Math.ceil(inputs.length / 2);
  const each = (left / (rounds * PRESETS[mode].beam) - proposal) / answer;
  const affordable = Math.floor((each - Math.min(BATCH, inputs.length - half)) / SURVIVAL);
  const size = Math.min(half, clamp(affordable, VALIDATION.fewest, VALIDATION.most));
  const chosen = new Set(inputs.slice(0, size));
  const idsOf = (isChosen: boolean): string[] =>
    cases.filter(({ input }) => chosen.has(input) === isChosen).map(({ id }) => id);
  const split = { training: idsOf(false), validation: idsOf(true) };
  return { ...split, ...forecast({ ...split, mode }, rounds, searchBudget) };
}
