import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { mean } from '../../base/values';
import type { Decision } from '../../stats/decision';
import { edgeAmong, type SteadyLead } from '../../stats/edge';
import { choiceAmong } from './choice';
import { muchWorseCases } from './differences';
import { harderStepOf, isTooEasy } from './next-step';
import type { RaceEntrant } from './race-field';
import type { Verdict } from './report';
import type { ScoreTable } from './score-table';

/** Adds what the scores do show to a verdict that names no winner: an edge, that the cases are too easy, and which to take. */
export function withoutWinner(
  table: ScoreTable,
  { leader, duels }: Decision<RaceEntrant>,
  verdict: Verdict,
): Verdict {
  const running = duels.filter(({ rival }) => table.variants.includes(rival.variant));
  const peers = [
    leader,
    ...running.flatMap(({ rival, outcome }) => (outcome === 'beaten' ? [] : rival)),
  ];
  const edge = edgeAmong([leader, ...running.map(({ rival }) => rival)]);
  const ahead = edge?.holder ?? leader;
  const others = peers.filter((one) => one !== ahead);
  const rival = edge?.rival ?? others[0];
  if (!rival) return verdict;

  const { kind } = verdict;
  const isEasy = isTooEasy(
    table.variants.map((variant) => table.scores(variant)),
    table.trials,
  );
  const { margin } = table.store.project.config;
  const next_step = (isEasy ? harderStepOf(table) : null) ?? verdict.next_step;
  const isSettled =
    kind === 'equivalent' || next_step?.kind === 'harder' || next_step?.kind === 'accept';
  // An equivalence may hold a warning about the control, and a large lead is worth hearing of on any cases.
  const isTelling =
    kind === 'equivalent' || (verdict.gap?.mean ?? 0) > margin || (!edge && !isEasy);
  const sentence = [
    isTelling && verdict.sentence,
    edge && edgeInWords(edge, margin),
    isEasy &&
      t`All of them score 95 or more on most of these cases, so the cases are too easy to tell them apart.`,
  ];
  const much_worse = muchWorseCases(table, ahead.variant, rival.variant);
  return {
    ...verdict,
    sentence: sentence.filter(Boolean).join(' '),
    edge: edge
      ? { variant: ahead.key, better: edge.better, worse: edge.worse, tied: edge.tied }
      : null,
    choice: isSettled && others.length > 0 ? choiceAmong(table, ahead, others) : null,
    much_worse,
    next_step,
  };
}

function edgeInWords(edge: SteadyLead<RaceEntrant>, margin: number): string {
  const { holder, rival, better, worse, tied, typical } = edge;
  const size = typical < 0.5 ? t`under a point` : t`about ${plural(Math.round(typical), 'point')}`;
  const lead = t`${holder.label} is better than ${rival.label} on ${better} of ${plural(better + worse + tied, 'case')}, by ${size}`;
  const gap = mean(holder.scores) - mean(rival.scores);
  if (gap < -margin) return t`${lead}, but it is much worse on others, and lower on average.`;
  return typical <= margin && gap <= margin ? t`${lead}; either will do.` : t`${lead}.`;
}
