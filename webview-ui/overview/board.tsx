import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { intervalInWords, plural } from '../../src/base/text';
import type { Board, BoardRow } from '../../src/editor/overview/protocol';
import { BarCharts } from '../base/bar-charts';
import { Section } from '../base/controls';
import { figure, money, NONE, range } from '../base/format';
import { Axis, Plot, TICKS } from '../base/interval-plot';
import { GainHead, RangeHead } from '../base/score-heads';
import { CostChart } from './cost-chart';
import { Stale } from './finding';
import { Lift, Named } from './shared';

export function BoardView({ board }: { board: Board }): VNode {
  const {
    baselines,
    cases,
    mode,
    model,
    judge_model,
    effort,
    judge_effort,
    simulated,
    made_by,
    dimensions,
    control,
    rows,
  } = board;
  const ends = [...rows.flatMap(({ score }) => score.interval), ...(control?.interval ?? [])];
  const scale = scaleLinear([Math.min(...ends), Math.max(...ends)], [0, 1]).nice(TICKS);
  const terms = [
    simulated && t`Simulated: not a real model`,
    made_by && t`from SkillManager`,
    plural(cases, 'case'),
    mode === 'agent' && t`agent mode`,
    t`${model}, judged by ${judge_model}`,
    judge_effort !== effort && t`the judge at ${judge_effort} effort`,
  ];
  const charts = dimensions.map(({ key, name, max }) => ({
    name,
    max,
    valueOf: (row: BoardRow) => row.score_breakdown[key] ?? null,
  }));
  return (
    <Section
      title={baselines.map(({ name, version }) => `${name} ${version}`).join(', ')}
      hint={terms.filter(Boolean).join(' · ')}
    >
      <table class="ranking board">
        <thead>
          <tr>
            <th class="number">#</th>
            <th>{t`Skill`}</th>
            <th class="number">{t`Score`}</th>
            <Axis scale={scale} />
            <RangeHead />
            <GainHead />
            <th class="number optional" title={t`For one answer, without the judge`}>{t`Cost`}</th>
            <th class="optional">{t`Versions`}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.rank}>
              <td class="number faint">
                {row.rank > 1 && !row.clearly_behind && (
                  <abbr
                    title={t`≈ means that it is not clearly behind the leader: the difference could be luck`}
                  >
                    ≈
                  </abbr>
                )}
                {row.rank}
              </td>
              <th scope="row">
                <Named name={row.label} project={row.project} />
                <small>{row.version}</small> <Stale stale={row.stale} />
              </th>
              <td class="number score">{figure(row.score.mean)}</td>
              <Plot scale={scale} {...row.score} />
              <td class="number faint">{intervalInWords(row.score.interval, cases)}</td>
              <Lift lift={row.lift} cases={cases} />
              <td class="number optional">{row.cost_usd > 0 ? money(row.cost_usd) : NONE}</td>
              <td class="optional">
                <Trend trend={row.trend} />
              </td>
            </tr>
          ))}
          {control && (
            <tr class="control">
              <td />
              <th scope="row">{t`No skill`}</th>
              <td class="number">{figure(control.mean)}</td>
              <Plot scale={scale} {...control} />
              <td class="number faint">{intervalInWords(control.interval, cases)}</td>
              <td />
              <td class="optional" colSpan={2} />
            </tr>
          )}
        </tbody>
      </table>
      <details>
        <summary class="faint">{t`Where the points come from, and what they cost`}</summary>
        <BarCharts charts={charts} rows={rows} isMuted={({ stale }) => stale.length > 0} />
        {rows.some(({ cost_usd }) => cost_usd > 0) && <CostChart rows={rows} />}
      </details>
    </Section>
  );
}

function Trend({ trend }: { trend: BoardRow['trend'] }): VNode {
  const means = trend.map(({ score }) => score.mean);
  if (means.length < 2) return <span class="faint">{NONE}</span>;
  // At least ten points high, so that noise looks flat.
  const [low, high] = [Math.min(...means), Math.max(...means)];
  const pad = Math.max(0, 10 - (high - low)) / 2;
  const [x, y] = [
    scaleLinear([0, means.length - 1], [2, 46]),
    scaleLinear([low - pad, high + pad], [14, 2]),
  ];
  const words = trend
    .map(({ version, score }) => `${version}: ${figure(score.mean)} (${range(score.interval)})`)
    .join('\n');
  return (
    <span class="trend" role="img" aria-label={words} title={words}>
      <svg viewBox="0 0 48 16">
        <polyline points={means.map((mean, index) => `${x(index)},${y(mean)}`).join(' ')} />
      </svg>
      {`${means[0]?.toFixed(0) ?? ''} → ${means.at(-1)?.toFixed(0) ?? ''}`}
    </span>
  );
}
