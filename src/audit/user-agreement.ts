import { t } from '../base/l10n';
import { plural } from '../base/text';
import { mean, round } from '../base/values';
import { shown } from '../compare/report/ranking';
import type { ResultStore } from '../compare/result-store';
import { scoreOf } from '../grading/score';
import { rankCorrelation } from '../stats/agreement';
import { estimateGap } from '../stats/interval';
import type { JudgedAnswer } from './judged';
import type { Agreement, Audit } from './report';

const ENOUGH_BLIND = 10;
const CORRELATED_FROM = 0.5;
/** Scores this close agree, even when they are too bunched for their order to mean much. */
const CLOSE = 5;

/** Only blind grades settle it: overrides are picked where the judge seemed wrong. */
export function userFinding(store: ResultStore, answers: readonly JudgedAnswer[]): Audit['user'] {
  const [blind = null, overrides = null] = (['blind', 'override'] as const).map((kind) =>
    agreement(
      answers.flatMap(({ slot, result, score }) => {
        const given = store.review(slot)?.[kind];
        // An override stands for the whole score, with its checks.
        const judge = kind === 'blind' ? score : (scoreOf(result, slot.trial) ?? score);
        return given ? { judge, user: given.score } : [];
      }),
    ),
  );
  const isEnough = blind !== null && blind.count >= ENOUGH_BLIND;
  const agrees =
    blind && (blind.distance <= CLOSE || (blind.rank_correlation ?? 0) >= CORRELATED_FROM);
  const sentences = [
    blind && describe(blind, plural(blind.count, 'blind grade'), t`judge`),
    overrides && describe(overrides, plural(overrides.count, 'override'), t`computed score`),
    !isEnough &&
      t`To see whether the judge shares your standards, grade ${ENOUGH_BLIND} answers yourself without seeing its scores.`,
    isEnough &&
      !agrees &&
      t`It does not rank answers as you do: say more in the rubric or the expected output.`,
  ];
  return {
    status: isEnough ? (agrees ? 'good' : 'warning') : 'unknown',
    sentence: sentences.filter(Boolean).join(' '),
    blind,
    overrides,
  };
}

function agreement(pairs: { judge: number; user: number }[]): Agreement | null {
  if (pairs.length === 0) return null;
  const [judges, users] = [pairs.map(({ judge }) => judge), pairs.map(({ user }) => user)];
  const correlation = pairs.length >= 5 ? rankCorrelation(judges, users) : undefined;
  return {
    count: pairs.length,
    distance: round(mean(pairs.map(({ judge, user }) => Math.abs(judge - user))), 1),
    offset: shown(estimateGap(judges, users)),
    rank_correlation: correlation === undefined ? null : round(correlation, 2),
  };
}

function describe(
  { distance, offset, rank_correlation }: Agreement,
  grades: string,
  who: string,
): string {
  const [low, high] = offset.interval;
  const lean = low > 0 ? t`, and more lenient` : high < 0 ? t`, and stricter` : '';
  const order =
    rank_correlation === null
      ? ''
      : t`; on the order of the answers you agree at ${rank_correlation.toFixed(2)}, where 1 is the same order and 0 is chance`;
  return t`On ${grades} the ${who} is ${distance.toFixed(1)} points from you on average${lean}${order}.`;
}
