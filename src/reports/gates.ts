import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { mean } from '../base/values';
import { riskOf } from '../compare/course';
import { CONTROL, fingerprintOf, type Variant } from '../compare/design';
import { firstUntestable } from '../compare/fairness/untestable';
import { kindOf } from '../compare/kinds';
import { gapInWords, shown } from '../compare/report/ranking';
import { ScoreTable } from '../compare/report/score-table';
import type { ResultStore } from '../compare/result-store';
import { duel, type Entrant } from '../stats/decision';
import type { Gate } from './report';

export interface GateRequest {
  failUnder?: number | undefined;
  failOnRegression?: boolean | undefined;
}

export const hasGates = ({ failUnder, failOnRegression }: GateRequest): boolean =>
  failUnder !== undefined || failOnRegression === true;

/** Refuses gates that could never be decided, before anything is bought. */
export function assertGateable(request: GateRequest, skills: number, isShard: boolean): void {
  if (hasGates(request) && isShard)
    throw new AssayError(
      'BAD_USAGE',
      t`A shard runs only some of the cases, so it cannot pass or fail a build.`,
      t`Give --fail-under or --fail-on-regression to "assay merge" instead.`,
    );
  if (request.failOnRegression && skills < 2)
    throw new AssayError(
      'BAD_USAGE',
      t`--fail-on-regression needs two skills: the first is what the others must not fall below.`,
    );
}

/** An outage is no reason to fail a skill, nor to pass one, so every result must have its score. */
export function gatesOf(store: ResultStore, request: GateRequest): Gate[] {
  const { config } = store.project;
  if (!kindOf(config).isRanked)
    throw new AssayError(
      'BAD_USAGE',
      t`A measurement of a skill's parts cannot pass or fail a build.`,
    );
  const [first, ...others] = store.design.variants.filter((variant) => variant !== CONTROL);
  assertGateable(request, others.length + 1, config.shard !== undefined);
  const { done, total } = store.progress;
  if (!first || done < total)
    throw new AssayError(
      'RESULTS_UNSCORED',
      t`It is too early to pass or fail: only ${done} of ${total} results have a score.`,
    );

  const table = new ScoreTable(store);
  const untestable = firstUntestable(table.running());
  if (untestable)
    throw new AssayError(
      'RESULTS_UNSCORED',
      t`This can neither pass nor fail. ${untestable.sentence}`,
      t`Give it cases that this test can run.`,
    );
  const { failUnder, failOnRegression } = request;
  const held = failOnRegression ? others : [first, ...others];
  return [
    ...(failOnRegression ? others.map((one) => regression(table, first, one, others.length)) : []),
    ...(failUnder === undefined ? [] : held.map((one) => floor(table, one, failUnder))),
  ];
}

function floor(table: ScoreTable, variant: Variant, least: number): Gate {
  const score = mean(table.among([variant]).scores(variant));
  const passed = score >= least;
  // Rounded down, so that a miss never reads as the mark itself.
  const shownScore = (Math.floor(10 * score + 1e-9) / 10).toFixed(1);
  const sentence = passed
    ? t`${variant.label} scores ${shownScore}, which meets ${least}.`
    : t`${variant.label} scores ${shownScore}, which is under ${least}.`;
  return { kind: 'fail_under', variant: variant.key, passed, sentence };
}

/** Any one of the tests fails the gate, so they share the risk. */
function regression(whole: ScoreTable, first: Variant, variant: Variant, tests: number): Gate {
  const { config } = whole.store.project;
  const table = whole.among([first, variant]);
  const entrant = (one: Variant): Entrant => ({
    scores: table.scores(one),
    fingerprint: fingerprintOf(one),
    risk: riskOf(config, one.key) / tests,
  });
  const { gap, risk, outcome } = duel(entrant(first), entrant(variant), config.margin);
  const passed = outcome !== 'beaten';
  const size = gapInWords(shown(gap), risk);
  const sentence =
    outcome === 'identical'
      ? config.agent
        ? t`${variant.label} is the same text as ${first.label}.`
        : t`${variant.label} is the same text as ${first.label}. Its scripts are tested only in agent mode.`
      : passed && gap.mean < 0
        ? t`${variant.label} is not clearly worse than ${first.label}: it scored ${(-gap.mean).toFixed(1)} points more.`
        : passed
          ? t`${variant.label} is not clearly worse than ${first.label}: the drop is ${size}.`
          : t`${variant.label} is worse than ${first.label} by ${size}.`;
  return { kind: 'regression', variant: variant.key, passed, sentence };
}
