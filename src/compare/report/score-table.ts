import { mean, sum, unique } from '../../base/values';
import { flagsOfResult } from '../../grading/flags';
import { disagree } from '../../grading/samples';
import type { Result } from '../../workspace/projects/results';
import { dropOf } from '../course';
import { type Slot, slotOf, type Trial, type Variant } from '../design';
import type { ResultState, ResultStore } from '../result-store';
import { cutForJudge } from '../submission';
import { isFlaky } from './flaky';
import type { Cell, CellState } from './report';

/** One answer, where it stands, and what is on disk of it. */
export interface ScoredAnswer {
  slot: Slot;
  standing: ResultState;
  result: Result | undefined;
}

type Scored = ScoredAnswer & { standing: { score: number } };

export function hasScore(entry: ScoredAnswer | undefined): entry is Scored {
  return entry !== undefined && 'score' in entry.standing;
}

/** A cell shows the first of these that any of its repeats is in. */
const STATE_ORDER: CellState[] = [
  'broken',
  'unscored',
  'scored',
  'failed',
  'answered',
  'pending',
  'skipped',
];

/** The results by case and variant, with repeats folded into their case. */
export class ScoreTable {
  /** The cases on which the variants are compared: those that all of them have a score for. */
  readonly compared: Trial[];
  /** The variants that have or had a score. Early in a run, the others would blank the table. */
  readonly started: Variant[];
  /** For each case, the repeats that all of them have a score for, counted from 0. */
  private readonly rounds = new Map<Trial, number[]>();
  private readonly widened = new Map<Variant, ScoreTable>();

  constructor(
    readonly store: ResultStore,
    readonly trials = store.design.trials,
    /** Those that are compared. The others still have their entries and cells. */
    readonly variants: readonly Variant[] = store.design.variants,
    private readonly grid = new Map<Variant, Map<Trial, ScoredAnswer[]>>(),
  ) {
    const { repeats } = store.design;
    const entriesOf = (variant: Variant, trial: Trial): ScoredAnswer[] =>
      Array.from({ length: repeats }, (_, index) => {
        const slot = slotOf(variant, trial, index + 1);
        return { slot, standing: store.standing(slot), result: store.get(slot) };
      });
    for (const variant of store.design.variants.filter((one) => !grid.has(one))) {
      this.grid.set(variant, new Map(trials.map((trial) => [trial, entriesOf(variant, trial)])));
    }
    const hasRun = (entry: ScoredAnswer): boolean =>
      store.isWithdrawn(entry.slot) || hasScore(entry);
    this.started = variants.filter((variant) =>
      trials.some((trial) => this.entries(variant, trial).some(hasRun)),
    );
    for (const trial of this.started.length > 0 ? trials : []) {
      const all = Array.from({ length: repeats }, (_, index) => index);
      this.rounds.set(
        trial,
        all.filter((round) =>
          this.started.every((variant) => hasScore(this.entries(variant, trial)[round])),
        ),
      );
    }
    this.compared = trials.filter((trial) => this.rounds.get(trial)?.length);
  }

  /** The same results, on all the cases that just these variants share. */
  among(variants: readonly Variant[]): ScoreTable {
    return new ScoreTable(this.store, this.trials, variants, this.grid);
  }

  /** Without the variants that a race has dropped. */
  running(): ScoreTable {
    const running = this.variants.filter(({ key }) => !dropOf(this.store.project.config, key));
    return running.length < this.variants.length ? this.among(running) : this;
  }

  /** With a dropped variant too, and so only on the cases that it ran. */
  with(variant: Variant): ScoreTable {
    if (this.variants.includes(variant)) return this;
    const table = this.widened.get(variant) ?? this.among([...this.variants, variant]);
    this.widened.set(variant, table);
    return table;
  }

  /** How many repeats of cases have a score for every variant. */
  get completeRounds(): number {
    const allStarted = this.started.length === this.variants.length;
    return allStarted ? sum([...this.rounds.values()].map(({ length }) => length)) : 0;
  }

  entries(variant: Variant, trial: Trial): ScoredAnswer[] {
    return this.grid.get(variant)?.get(trial) ?? [];
  }

  /** A case's answers in the repeats that are compared. */
  counted(variant: Variant, trial: Trial): Scored[] {
    const entries = this.entries(variant, trial);
    return (this.rounds.get(trial) ?? []).map((round) => entries[round]).filter(hasScore);
  }

  /** The mean of `measure` over a case's compared repeats; null when it has none. */
  average(
    variant: Variant,
    trial: Trial,
    measure: (score: number, result?: Result) => number,
  ): number | null {
    const values = this.counted(variant, trial).map(({ standing, result }) =>
      measure(standing.score, result),
    );
    return values.length > 0 ? mean(values) : null;
  }

  score(variant: Variant, trial: Trial): number | null {
    return this.average(variant, trial, (score) => score);
  }

  /** A failed answer has 0 in every dimension. */
  points(variant: Variant, trial: Trial, dimension: string): number {
    return this.average(variant, trial, (_, result) => result?.scores?.[dimension] ?? 0) ?? 0;
  }

  /** One score for each compared case; none when the variant has not started. */
  scores(variant: Variant): number[] {
    return this.compared.flatMap((trial) => this.score(variant, trial) ?? []);
  }

  flakyCases(variant: Variant): Trial[] {
    return this.trials.filter((trial) =>
      isFlaky(this.entries(variant, trial).filter(hasScore), trial),
    );
  }

  cell(variant: Variant, trial: Trial): Cell {
    const entries = this.entries(variant, trial);
    const scores = entries.filter(hasScore).map(({ standing }) => standing.score);
    return {
      state:
        STATE_ORDER.find((state) => entries.some(({ standing }) => standing.state === state)) ??
        'pending',
      score: scores.length > 0 ? mean(scores) : null,
      flags: unique(entries.flatMap(({ result }) => flagsOfResult(result))),
      marks: this.marks(entries, trial),
    };
  }

  private marks(entries: ScoredAnswer[], trial: Trial): Cell['marks'] {
    const scored = entries.filter(hasScore);
    const holds = {
      overridden: scored.some(({ slot }) => this.store.review(slot)?.override),
      gradings_differ: scored.some(({ result }) => disagree(result?.judge_samples ?? [], trial)),
      flaky: isFlaky(scored, trial),
      cut_for_judge: scored.some(({ result }) => cutForJudge(result, trial).length > 0),
      skill_missed: entries.some(({ result }) =>
        ['missed', 'failed'].includes(result?.agent?.skill ?? ''),
      ),
      denied: entries.some(({ result }) => result?.agent?.denials.length),
    };
    return (Object.keys(holds) as Cell['marks']).filter((mark) => holds[mark]);
  }
}
