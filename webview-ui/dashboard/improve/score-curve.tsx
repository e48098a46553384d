import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { IterationReport } from '../../../src/editor/dashboard/protocol';
import { figure, money, percent, range } from '../../base/format';

const MOST_TICKS = 10;

/** The champion's score round by round, in its interval, with the other candidates as rings. */
export function ScoreCurve({
  iteration: { rounds, candidates, stop_reason, max_rounds },
}: {
  iteration: IterationReport;
}): VNode | null {
  const points = rounds.flatMap(({ avg_score, interval, ...rest }) =>
    avg_score === null || !interval ? [] : { ...rest, score: avg_score, interval },
  );
  if (points.length === 0) return null;
  const others = candidates.flatMap(({ id, label, round, avg_score }) =>
    round === 0 || avg_score === null || rounds[round]?.champion === id
      ? []
      : { id, label, round, score: avg_score },
  );
  const scores = [
    ...points.flatMap(({ interval }) => interval),
    ...others.map(({ score }) => score),
  ];
  const last = stop_reason
    ? Math.max(1, rounds.length - 1, ...others.map(({ round }) => round))
    : max_rounds;
  const x = scaleLinear([0, last], [0, 1]);
  const y = scaleLinear([Math.min(...scores), Math.max(...scores)], [1, 0]).nice(4);
  const at = (round: number, score: number): string => `${x(round)},${y(score)}`;
  const place = (round: number, score: number): Record<string, string> => ({
    left: percent(x(round)),
    top: percent(y(score)),
  });
  const band = [
    ...points.map(({ round, interval }) => at(round, interval[1])),
    ...points.map(({ round, interval }) => at(round, interval[0])).reverse(),
  ];
  const step = Math.ceil(last / MOST_TICKS);
  return (
    <figure
      class="curve"
      role="img"
      aria-label={t`The best version's score in each round: ${points.map(({ score }) => figure(score)).join(', ')}`}
    >
      <div class="area">
        {y.ticks(4).map((tick) => (
          <span key={tick} class="level" style={{ top: percent(y(tick)) }}>
            <span>{tick}</span>
          </span>
        ))}
        <svg viewBox="0 0 1 1" preserveAspectRatio="none">
          <polygon points={band.join(' ')} />
          <polyline points={points.map(({ round, score }) => at(round, score)).join(' ')} />
        </svg>
        {others.map(({ id, label, round, score }) => (
          <span
            key={id}
            class="point other"
            style={place(round, score)}
            title={`${label}: ${figure(score)}`}
          />
        ))}
        {points.map(({ round, score, interval }) => (
          <span
            key={round}
            class="point"
            style={place(round, score)}
            title={`${figure(score)} (${range(interval)})`}
          />
        ))}
        {Array.from({ length: Math.floor(last / step) + 1 }, (_, index) => index * step).map(
          (round) => (
            <span key={round} class="round" style={{ left: percent(x(round)) }}>
              {round === 0 ? t`start` : round}
              <br />
              {round > 0 && rounds[round] && money(rounds[round].cost_usd)}
            </span>
          ),
        )}
      </div>
      <figcaption class="faint">{t`The line is the best version's score after each round, and the band is its likely range. Rings are the other versions tried. Under each round is what had been spent by then.`}</figcaption>
    </figure>
  );
}
