import { t } from '../base/l10n';
import { plural } from '../base/text';
import { round, sum, unique } from '../base/values';
import type { Trial, Variant } from '../compare/design';
import { ScoreTable } from '../compare/report/score-table';
import { verdictOf } from '../compare/report/verdict';
import { versionWarning } from '../compare/report/warnings';
import type { ResultStore } from '../compare/result-store';
import { shareInterval } from '../stats/counts';
import type { Rate, SkillTriggers, TriggerReport } from './report';

/** One query, over its repeats. */
interface Query {
  trial: Trial;
  wanted: boolean;
  runs: number;
  loaded: number;
  takenBy: string[];
}

/** Undefined for any other kind of project. */
export function triggersOf(store: ResultStore): TriggerReport | undefined {
  const { study, margin } = store.project.config;
  if (study?.kind !== 'triggers') return undefined;
  const table = new ScoreTable(store);
  const triggers = store.design.variants.map((variant) => tally(table, variant));
  const { done, total } = store.progress;
  const sentences = [
    ...(done < total ? [t`So far, with ${done} of ${plural(total, 'run')}:`] : []),
    ...triggers.map(sentenceOf),
    ...(triggers.length > 1 ? [comparisonIn(table, margin)] : []),
  ];
  const cutOff = store.held.filter(({ agent }) => agent?.cut_off).length;
  const limit = t`${plural(cutOff, 'run')} reached the limit of turns or cost before any skill was loaded, and count as not loading it.`;
  return {
    sentence: sentences.join(' '),
    triggers,
    problems: [...(cutOff > 0 ? [limit] : []), ...versionWarning(store), ...store.problems],
  };
}

/** A query is right or wrong, so the count that would settle a close pair runs to thousands, and is not given. */
function comparisonIn(table: ScoreTable, margin: number): string {
  const { kind, sentence } = verdictOf(table, margin);
  return kind === 'undecided'
    ? t`On these queries, no description is clearly better than the rest.`
    : t`Scored by the percentage of queries that each got right: ${sentence}`;
}

function tally(table: ScoreTable, variant: Variant): SkillTriggers {
  const queries = table.store.design.trials.flatMap((trial): Query[] => {
    const runs = table.counted(variant, trial).map(({ result }) => result?.agent);
    if (runs.length === 0) return [];
    const loaded = runs.filter((run) => run?.skill === 'chosen').length;
    const takenBy = runs.flatMap((run) => run?.taken_by ?? []);
    return [
      { trial, wanted: trial.testCase.should_trigger ?? true, runs: runs.length, loaded, takenBy },
    ];
  });
  const [own, others] = [
    queries.filter(({ wanted }) => wanted),
    queries.filter(({ wanted }) => !wanted),
  ];
  // Repeats are averaged within a query, and never counted as queries.
  const loads = (some: Query[]): number => sum(some.map(({ loaded, runs }) => loaded / runs));
  const taken = (some: Query[], name: string): number =>
    some.filter(({ takenBy }) => takenBy.includes(name)).length;
  return {
    variant: variant.key,
    label: variant.label,
    recall: rateOf(loads(own), own.length),
    precision: others.length > 0 ? rateOf(loads(own), loads(queries)) : null,
    false_alarms: rateOf(loads(others), others.length),
    scored_queries: queries.length,
    misses: [...own, ...others]
      .filter(({ wanted, loaded, runs }) => loaded !== (wanted ? runs : 0))
      .map(({ trial, wanted, loaded, runs, takenBy }) => ({
        case_id: trial.id,
        query: trial.testCase.input,
        should_trigger: wanted,
        loaded,
        runs,
        taken_by: unique(takenBy).sort(),
      })),
    rivals: unique(queries.flatMap(({ takenBy }) => takenBy))
      .sort()
      .map((name) => ({ name, own_queries: taken(own, name), other_queries: taken(others, name) }))
      .sort((a, b) => b.own_queries - a.own_queries),
  };
}

function rateOf(hits: number, tries: number): Rate {
  if (tries === 0) return null;
  const [low, high] = shareInterval(hits, tries);
  return {
    percent: round((100 * hits) / tries, 1),
    interval: [Math.floor(100 * low), Math.ceil(100 * high)],
  };
}

function sentenceOf({ label, recall, false_alarms }: SkillTriggers): string {
  const share = (rate: Rate, which: string): string[] =>
    rate
      ? [
          t`${rate.percent.toFixed(0)}% of the queries that ${which} (likely range ${rate.interval.join(t` to `)}%)`,
        ]
      : [];
  const parts = [...share(recall, t`should load it`), ...share(false_alarms, t`should not`)];
  return parts.length > 0
    ? t`${label} was loaded for ${parts.join(t`, and for `)}.`
    : t`${label} has no results.`;
}
