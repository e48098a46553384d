import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import type { CaseRow, RankedVariant } from '../../../src/editor/dashboard/protocol';
import { SearchField, Select } from '../../base/inputs';
import { APART, DROP, type GridView, type Only, referenceOf } from './grid-view';

interface Props {
  cases: CaseRow[];
  shown: number;
  variants: RankedVariant[];
  view: GridView;
  onView: (view: GridView) => void;
}

export function GridFilters({ cases, shown, variants, view, onView }: Props): VNode {
  const categories = [...new Set(cases.map(({ category }) => category))];
  const reference = referenceOf(variants);
  const { sort } = view;
  const kinds: [Only, string][] = [
    ['all', t`All cases`],
    ['disagreement', t`Disagreements: scores ${APART} or more points apart`],
    ...(reference
      ? [
          ['regressions', t`Worse: ${DROP} or more points below ${reference.label}`] as [
            Only,
            string,
          ],
        ]
      : []),
    ...(variants.some(({ flaky_cases }) => flaky_cases.length > 0)
      ? [['flaky', t`Flaky cases`] as [Only, string]]
      : []),
    ['unscored', t`Cases with a missing score`],
  ];
  return (
    <div class="row filters">
      <SearchField
        label={t`Filter by name`}
        value={view.text}
        onInput={(text) => onView({ ...view, text })}
      />
      <Select
        label={t`Show`}
        value={view.only}
        options={kinds}
        onChange={(only) => onView({ ...view, only })}
      />
      {categories.length > 1 && (
        <Select<string | undefined>
          label={t`Category`}
          value={view.category}
          options={[
            [undefined, t`All categories`],
            ...categories.map((one) => [one, term(one)] as const),
          ]}
          onChange={(category) => onView({ ...view, category })}
        />
      )}
      <Select<GridView['sort']>
        label={t`Order`}
        value={sort}
        options={[
          [undefined, t`In their own order`],
          ['spread', t`Biggest differences first`],
          ...(typeof sort === 'object' ? [[sort, t`By one column`] as const] : []),
        ]}
        onChange={(next) => onView({ ...view, sort: next })}
      />
      <span class="faint" role="status">
        {shown < cases.length && t`${shown} of ${cases.length} cases`}
      </span>
    </div>
  );
}
