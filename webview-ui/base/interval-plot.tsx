import type { ScaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { percent } from './format';

/** From a value to its place in the cell, 0 to 1. */
export type Scale = ScaleLinear<number, number>;
export const TICKS = 4;

/** The header of a column of intervals. */
export function Axis({ scale }: { scale: Scale }): VNode {
  return (
    <th class="plot">
      <span class="unseen">{t`Chart of the likely range`}</span>
      <div class="axis" aria-hidden="true">
        {scale.ticks(TICKS).map((tick) => (
          <span key={tick} style={{ left: percent(scale(tick)) }}>
            {tick}
          </span>
        ))}
      </div>
    </th>
  );
}

export function Plot({
  scale,
  mean,
  interval,
}: {
  scale: Scale;
  mean: number | null;
  interval: readonly [number, number] | null;
}): VNode {
  const at = (value: number): string => percent(scale(value));
  return (
    <td class="plot">
      {scale.ticks(TICKS).map((tick) => (
        <span
          key={tick}
          class={tick === 0 ? 'gridline zero' : 'gridline'}
          style={{ left: at(tick) }}
        />
      ))}
      {interval && mean !== null && (
        <>
          <span
            class="range"
            style={{ left: at(interval[0]), right: percent(1 - scale(interval[1])) }}
          />
          <span class="mean" style={{ left: at(mean) }} />
        </>
      )}
    </td>
  );
}
