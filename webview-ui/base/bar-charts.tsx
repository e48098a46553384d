import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { term } from '../../src/base/terms';
import { Meter } from './controls';
import { figure } from './format';
import { shortLabels } from './short-labels';

export interface Chart<Row> {
  name: string;
  max: number;
  valueOf: (row: Row) => number | null;
}

interface Props<Row> {
  charts: Chart<Row>[];
  rows: Row[];
  isMuted: (row: Row) => boolean;
}

/** Small charts side by side, each with a bar for every row. */
export function BarCharts<Row extends { label: string }>({
  charts,
  rows,
  isMuted,
}: Props<Row>): VNode {
  const labels = shortLabels(rows.map(({ label }) => label));
  return (
    <div class="dimensions">
      {charts.map(({ name, max, valueOf }, position) => (
        <table key={position}>
          <caption>
            {term(name)} <small>{t`of ${max}`}</small>
          </caption>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                <th scope="row" class="clip faint" title={row.label}>
                  {labels[index]}
                </th>
                <td>
                  <Meter share={(valueOf(row) ?? 0) / max} muted={isMuted(row)} />
                </td>
                <td class="number">{figure(valueOf(row))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </div>
  );
}
