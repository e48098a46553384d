import { t } from '../../base/l10n';
import { ResultStore } from '../../compare/result-store';
import type { TriggerReport } from '../../triggers/report';
import { unsealedTrials } from '../drafts/sealed';
import type { FollowUp } from '../report';
import { priceOf, stepOn } from './step';

/** With fewer queries of either kind, getting all of them right leaves room for missing one in three. */
const FEWEST_OF_A_KIND = 8;
const AMPLE_OF_A_KIND = 10;

/** More queries while there are few, then a better description while it gets any wrong. */
export function afterTriggers(store: ResultStore, { triggers }: TriggerReport): FollowUp | null {
  const { project, design } = store;
  const [best] = triggers.toSorted((a, b) => a.misses.length - b.misses.length);
  if (!best || project.config.status !== 'completed') return null;

  const unwanted = design.trials.filter(({ testCase }) => testCase.should_trigger === false).length;
  const fewer = Math.min(unwanted, design.trials.length - unwanted);
  const addQueries = (cases: number, why: string): FollowUp => {
    const { cost_usd, price } = priceOf(store, cases * design.repeats * design.variants.length);
    const sentence = t`${why} Have ${cases} more written and test again; running them costs ${price}.`;
    return stepOn(project, 'queries', sentence, { cases, cost_usd });
  };
  // Half of what is written is of each kind.
  if (fewer < FEWEST_OF_A_KIND)
    return addQueries(
      2 * (AMPLE_OF_A_KIND - fewer),
      t`These queries are too few to rely on: it takes ${FEWEST_OF_A_KIND} that should load the skill and ${FEWEST_OF_A_KIND} that should not.`,
    );

  const { label, misses, scored_queries } = best;
  if (misses.length === 0)
    return stepOn(project, 'keep', t`Keep the description of ${label}: it got every query right.`);
  if (unsealedTrials(design).some(({ id }) => misses.some(({ case_id }) => case_id === id)))
    return stepOn(
      project,
      'iterate',
      t`Improve the description of ${label}: it got ${misses.length} of the ${scored_queries} queries wrong.`,
    );
  return addQueries(
    2 * AMPLE_OF_A_KIND,
    t`${label} got only held-back queries wrong. Those are kept from the model that edits the description, so it has nothing to learn from.`,
  );
}
