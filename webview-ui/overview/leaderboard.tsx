import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import type { BoardFilter, OverviewUpdate } from '../../src/editor/overview/protocol';
import { Button, Notice } from '../base/controls';
import { SearchField, Select } from '../base/inputs';
import { BoardView } from './board';
import { send } from './host';

export function Leaderboard({
  boards,
  choices,
  filter: stored,
  step,
}: Extract<OverviewUpdate, { type: 'overview' }>): VNode {
  // The host's copy lags behind the typing.
  const [filter, setFilter] = useState(stored);
  const change = (changes: BoardFilter): void => {
    setFilter({ ...filter, ...changes });
    send({ type: 'show', tab: 'leaderboard', filter: { ...filter, ...changes } });
  };
  const facet = (key: keyof typeof choices, label: string, all: string): VNode | null =>
    choices[key].length > 0 ? (
      <Select<string | undefined>
        label={label}
        value={filter[key]}
        options={[[undefined, all], ...choices[key].map((one) => [one, one] as const)]}
        onChange={(value) => change({ [key]: value })}
      />
    ) : null;
  const hasStale = boards.some(({ rows }) => rows.some(({ stale }) => stale.length > 0));
  return (
    <>
      <div class="row filters">
        <SearchField
          label={t`Filter by name`}
          value={filter.name ?? ''}
          onInput={(name) => change({ name })}
        />
        {facet('tag', t`Tag`, t`Any tag`)}
        {facet('purpose', t`Purpose`, t`Any purpose`)}
        {facet('baseline', t`Baseline`, t`Any baseline`)}
        <Select<number | undefined>
          label={t`Period`}
          value={filter.days}
          options={[
            [undefined, t`Any time`],
            ...[1, 7, 30, 90].map(
              (days) => [days, days === 1 ? t`The last day` : t`The last ${days} days`] as const,
            ),
          ]}
          onChange={(days) => change({ days })}
        />
        <Select<BoardFilter['freshness']>
          label={t`Up to date or stale`}
          value={filter.freshness}
          options={[
            [undefined, t`All results`],
            ['fresh', t`Only up to date`],
            ['stale', t`Only stale`],
          ]}
          onChange={(freshness) => change({ freshness })}
        />
        {hasStale && step === undefined && (
          <Button
            icon="refresh"
            label={t`Rerun What Is Stale...`}
            onClick={() => send({ type: 'rerunStale' })}
          />
        )}
      </div>
      {boards.length === 0 && (
        <Notice level="info">
          {choices.baseline.length > 0
            ? t`Nothing fits these filters.`
            : t`Skills are ranked here once a comparison has finished.`}
        </Notice>
      )}
      {boards.map((board) => (
        <BoardView key={board.key} board={board} />
      ))}
    </>
  );
}
