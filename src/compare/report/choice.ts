import { t } from '../../base/l10n';
import { estimateTokens, plural } from '../../base/text';
import { mean } from '../../base/values';
import { estimateGap } from '../../stats/interval';
import { CONTROL } from '../design';
import { answerCost } from './bill';
import type { RaceEntrant } from './race-field';
import type { Choice } from './report';
import type { ScoreTable } from './score-table';

/** What decides between variants of level quality, in order, with the least saving that counts. Times vary most by themselves. */
const SAVINGS = [
  { by: 'cost', least: 0.1 },
  { by: 'tokens', least: 0.1 },
  { by: 'time', least: 0.25 },
] as const;

/** Which of these to take, when none has won. `ahead` is the one with an edge, or else with the best mean. */
export function choiceAmong(
  table: ScoreTable,
  ahead: RaceEntrant,
  others: readonly RaceEntrant[],
): Choice {
  const { margin } = table.store.project.config;
  const best = Math.max(...[ahead, ...others].map(({ scores }) => mean(scores)));
  const level = [ahead, ...others].filter(({ scores }) => best - mean(scores) <= margin);
  const [first = ahead] = level;
  const { chosen, by, saved } = cheaperThan(table, first, level) ?? {
    chosen: first,
    by: 'score',
    saved: 0,
  };
  const why = {
    score:
      level.length > 1
        ? t`no other is clearly cheaper or faster`
        : t`it is ahead, though not for certain`,
    cost: t`its answers cost ${saved}% less`,
    tokens: t`its instructions are ${saved}% shorter`,
    time: t`it answers in ${saved}% less time`,
  }[by];
  const hiding = Math.max(
    ...[ahead, ...others]
      .filter((one) => one !== chosen)
      .map((one) => estimateGap(one.scores, chosen.scores).interval[1]),
  );
  const isControl = chosen.variant === CONTROL;
  const advice = isControl
    ? t`On these cases you can do without the skill, which adds no clear gain.`
    : t`Use ${chosen.label}: ${why}.`;
  const points = plural(Math.ceil(hiding), 'point');
  const risk = isControl
    ? t`These cases cannot rule out that it adds up to ${points}.`
    : t`It could still be worse by up to ${points}.`;
  return { variant: chosen.key, by, sentence: hiding > 0 ? `${advice} ${risk}` : advice };
}

/** The cheapest, where that saves clearly against `usual`; or `usual`, where it saves clearly against all the others. */
function cheaperThan(
  table: ScoreTable,
  usual: RaceEntrant,
  level: readonly RaceEntrant[],
): { chosen: RaceEntrant; by: Choice['by']; saved: number } | undefined {
  for (const { by, least } of SAVINGS) {
    const priced = level.map((one) => ({ one, price: priceOf(table, one, by) }));
    const [cheapest, second] = priced.sort((a, b) => a.price - b.price);
    const against = cheapest?.one === usual ? second : priced.find(({ one }) => one === usual);
    const share = cheapest && against ? 1 - cheapest.price / against.price : 0;
    if (cheapest && share >= least)
      return { chosen: cheapest.one, by, saved: Math.round(100 * share) };
  }
  return undefined;
}

function priceOf(table: ScoreTable, { variant }: RaceEntrant, by: Choice['by']): number {
  if (by === 'tokens') return estimateTokens(variant.prompt);
  const results = table.compared.flatMap((trial) =>
    table.counted(variant, trial).flatMap(({ result }) => result ?? []),
  );
  return mean(results.map((result) => (by === 'cost' ? answerCost(result) : result.duration_ms)));
}
