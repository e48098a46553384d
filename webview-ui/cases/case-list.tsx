import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { textOfCase } from '../../src/base/case-text';
import { caseTitles } from '../../src/base/case-titles';
import { t } from '../../src/base/l10n';
import type { CheckState, TestCase } from '../../src/editor/case-editor/protocol';

const MOST_LISTED = 1000;

/** A native list box, which brings its own keyboard handling. */
export function CaseList({
  cases,
  checks,
  problems,
  chosen,
  onChoose,
}: {
  cases: TestCase[];
  checks: CheckState[][];
  problems: string[][];
  chosen: number;
  onChoose: (index: number) => void;
}): VNode {
  const [query, setQuery] = useState('');
  const titles = useMemo(() => caseTitles(cases), [cases]);
  const matching = cases
    .map((one, index) => ({ one, index }))
    .filter(
      ({ one, index }) =>
        index === chosen ||
        query === '' ||
        `${one.name} ${one.category} ${textOfCase(one)}`
          .toLowerCase()
          .includes(query.toLowerCase()),
    );
  const listed = matching.filter(
    ({ index }, position) => position < MOST_LISTED || index === chosen,
  );
  return (
    <div class="case-list">
      <input
        type="search"
        aria-label={t`Filter the cases`}
        placeholder={t`Filter`}
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <select
        size={2}
        aria-label={t`Cases`}
        value={chosen}
        onChange={({ currentTarget }) => onChoose(Number(currentTarget.value))}
      >
        {listed.map(({ one, index }) => (
          <option key={index} value={index}>
            {(one.input.trim() === '' ||
              Boolean(problems[index]?.length) ||
              checks[index]?.some(({ problem }) => problem)) &&
              '⚠\uFE0E '}
            {one.input.trim() || one.name !== one.id ? titles[index] : t`New case`}
          </option>
        ))}
      </select>
      {listed.length < matching.length && (
        <p class="faint">{t`Filter to see the other ${matching.length - listed.length}.`}</p>
      )}
    </div>
  );
}
