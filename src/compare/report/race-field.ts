import type { Entrant } from '../../stats/decision';
import type { RaceField } from '../../stats/race';
import { riskOf } from '../course';
import { CONTROL, controlInWords, fingerprintOf, type Variant } from '../design';
import type { ScoreTable } from './score-table';

export type RaceEntrant = Entrant & Variant & { variant: Variant };

/** A table's skills and control, as the statistics take them. Outside a race, none is dropped. */
export function fieldOf(whole: ScoreTable): RaceField<RaceEntrant> {
  const { project, design } = whole.store;
  const table = whole.running();
  const contender = (variant: Variant, from: ScoreTable): RaceEntrant => ({
    ...variant,
    variant,
    label: variant === CONTROL ? controlInWords(design) : variant.label,
    scores: from.scores(variant),
    fingerprint: fingerprintOf(variant),
    risk: riskOf(project.config, variant.key),
  });
  const running = table.variants.map((variant) => contender(variant, table));
  return {
    running: running.filter(({ variant }) => variant !== CONTROL),
    control: running.find(({ variant }) => variant === CONTROL),
    dropped: design.variants
      .filter((variant) => !table.variants.includes(variant))
      .map((variant) => contender(variant, table.with(variant))),
    sharedScores: (leader, dropped) => table.with(dropped.variant).scores(leader.variant),
  };
}
