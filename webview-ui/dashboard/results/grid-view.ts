import { useMemo, useState } from 'preact/hooks';
import type { CaseRow, RankedVariant, Report } from '../../../src/editor/dashboard/protocol';
import { inGivenOrder } from '../shared';

export type Only = 'all' | 'disagreement' | 'regressions' | 'flaky' | 'unscored';

/** Which cases the grid shows, and in what order. */
export interface GridView {
  text: string;
  category: string | undefined;
  only: Only;
  /** By one variant's score, or by how far the variants are apart. */
  sort: { by: string; descending: boolean } | 'spread' | undefined;
}

const WHOLE_GRID: GridView = { text: '', category: undefined, only: 'all', sort: undefined };

/** In points. Closer scores are usual between equally good answers. */
export const APART = 15;
export const DROP = 10;

function spreadOf({ cells }: CaseRow): number {
  const scores = Object.values(cells).flatMap(({ score }) => score ?? []);
  return scores.length > 1 ? Math.max(...scores) - Math.min(...scores) : 0;
}

/** What a regression is measured from: the first skill, or for a skill alone the control. */
export function referenceOf(variants: RankedVariant[]): RankedVariant | undefined {
  return variants.filter(({ control }) => !control).length > 1
    ? variants[0]
    : variants.find(({ control }) => control);
}

function arrange(
  cases: CaseRow[],
  variants: RankedVariant[],
  { text, category, only, sort }: GridView,
): CaseRow[] {
  const reference = referenceOf(variants)?.variant ?? '';
  const tests: Record<Only, (row: CaseRow) => boolean> = {
    all: () => true,
    disagreement: (row) =>
      spreadOf(row) >= APART ||
      Object.values(row.cells).some(({ marks }) => marks.includes('gradings_differ')),
    regressions: ({ cells }) =>
      variants.some(
        ({ variant, control }) =>
          !control && (cells[reference]?.score ?? NaN) - (cells[variant]?.score ?? NaN) >= DROP,
      ),
    flaky: ({ cells }) => Object.values(cells).some(({ marks }) => marks.includes('flaky')),
    unscored: ({ cells }) =>
      Object.values(cells).some(({ state }) => !['scored', 'failed', 'skipped'].includes(state)),
  };
  const words = text.trim().toLowerCase();
  const rows = cases.filter(
    (row) =>
      `${row.title}\n${row.id}`.toLowerCase().includes(words) &&
      row.category === (category ?? row.category) &&
      tests[only](row),
  );
  if (!sort) return rows;
  // A case with no score goes last either way.
  const keyOf = (row: CaseRow): number => {
    if (sort === 'spread') return -spreadOf(row);
    const score = row.cells[sort.by]?.score ?? null;
    return score === null ? 1000 : sort.descending ? -score : score;
  };
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort((a, b) => a.key - b.key)
    .map(({ row }) => row);
}

export interface Grid {
  view: GridView;
  onView: (view: GridView) => void;
  rows: CaseRow[];
}

/** Kept above the tab, since an open case steps through the same rows. */
export function useGrid(report: Report): Grid {
  const [view, onView] = useState(WHOLE_GRID);
  const rows = useMemo(() => arrange(report.cases, inGivenOrder(report), view), [report, view]);
  return { view, onView, rows };
}
