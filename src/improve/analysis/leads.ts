import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { mean, round } from '../../base/values';
import { isSpared } from '../../compare/course';
import { CONTROL, fingerprintOf, type Trial, type Variant } from '../../compare/design';
import { kindOf } from '../../compare/kinds';
import { ScoreTable } from '../../compare/report/score-table';
import type { ResultStore } from '../../compare/result-store';
import { outcomeOf } from '../../grading/score';
import { decide } from '../../stats/decision';
import type { Lead } from '../../workspace/projects/analysis';
import { assertRunnable } from '../../workspace/projects/project';
import { unsealedTrials } from '../drafts/sealed';

/** Something that the cases score: the total, a rubric's dimension, or the checks. */
export interface Measure {
  key: string;
  name: string;
  max: number;
  /** One value for each compared case that has it. */
  of: (variant: Variant) => number[];
}

/** The scores that may guide a change to a skill. No sealed case is among them. */
export function unsealedTable(store: ResultStore): ScoreTable {
  const { config } = store.project;
  assertRunnable(store.project);
  if (!kindOf(config).comparesSkills)
    throw new AssayError('BAD_USAGE', t`"${config.name}" is not a comparison of skills.`);
  const table = new ScoreTable(store, unsealedTrials(store.design));
  if (table.completeRounds > 0) return table;
  throw new AssayError(
    'BAD_USAGE',
    t`No case is scored for every skill yet, apart from held-back cases, which an analysis may not see.`,
    t`Run the project first.`,
  );
}

/** The skills, the best first. In a race, one that lasted for more of the table's cases is better. */
export function rankedSkills(table: ScoreTable): Variant[] {
  const skills = table.started.filter((variant) => variant !== CONTROL && !variant.model);
  const { config } = table.store.project;
  if (!config.race) return skills.sort((a, b) => mean(table.scores(b)) - mean(table.scores(a)));
  // Who was dropped is not asked: sealed cases may have decided that.
  const ran = (variant: Variant): number =>
    table.trials.filter(
      ({ id }) => !isSpared(config, { variant: variant.key, caseId: id, repeat: 1 }),
    ).length;
  return skills
    .map((variant) => ({
      variant,
      ran: ran(variant),
      level: mean(table.among([variant]).scores(variant)),
    }))
    .sort((a, b) => b.ran - a.ran || b.level - a.level)
    .map(({ variant }) => variant);
}

export function measuresOf(table: ScoreTable): Measure[] {
  const over =
    (
      has: (trial: Trial) => boolean,
      value: (variant: Variant, trial: Trial) => number,
    ): Measure['of'] =>
    (variant) =>
      table.compared.filter(has).map((trial) => value(variant, trial));
  const dimensions = table.store.project.config.rubrics.flatMap(({ id, dimensions: all }) =>
    all.map(({ key, name, max }) => ({
      key,
      name,
      max,
      of: over(
        ({ rubric }) => rubric.id === id,
        (variant, trial) => table.points(variant, trial, key),
      ),
    })),
  );
  const passed = (variant: Variant, trial: Trial): number =>
    table.average(variant, trial, (_, result) =>
      mean(trial.checks.map((check) => (outcomeOf(result, trial, check)?.passed ? 100 : 0))),
    ) ?? 0;
  const measures: Measure[] = [
    { key: 'total', name: 'Overall', max: 100, of: (variant) => table.scores(variant) },
    ...dimensions,
    {
      key: 'checks_passed',
      name: t`Checks passed`,
      max: 100,
      of: over(({ checks }) => checks.length > 0, passed),
    },
  ];
  return measures.filter(({ of }) => table.started.every((variant) => of(variant).length > 0));
}

/** Who leads on each measure, by the verdict's own test. A lone skill is held against the control. */
export function leadsOf(table: ScoreTable): Lead[] {
  const skills = rankedSkills(table);
  const contenders = skills.length > 1 ? skills : table.started;
  return measuresOf(table).flatMap(({ key, name, max, of }) => {
    const entrants = contenders.map((variant) => ({
      variant,
      scores: of(variant).map((points) => (100 * points) / max),
      fingerprint: fingerprintOf(variant),
    }));
    const decision = entrants.length > 1 ? decide(entrants, 0) : undefined;
    const leader = (decision?.leader ?? entrants[0])?.variant;
    const gap = decision?.duels[0]?.gap.mean;
    if (!leader) return [];
    return {
      dimension: key,
      name,
      ...skillFields(leader),
      lead: gap === undefined ? null : round((gap * max) / 100, 1),
      within_noise: decision?.kind !== 'winner',
    };
  });
}

export function skillFields(variant: Variant): Pick<Lead, 'variant' | 'skill_id' | 'skill_name'> {
  return { variant: variant.key, skill_id: variant.skillId, skill_name: variant.label };
}
