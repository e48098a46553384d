import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { t } from '../../../src/base/l10n';
import { cellInWords, term } from '../../../src/base/terms';
import type { CaseRow, Cell, RankedVariant } from '../../../src/editor/dashboard/protocol';
import { Icon, Section } from '../../base/controls';
import { percent } from '../../base/format';
import { useVisibleRows } from '../../base/visible-rows';
import { FLAGS, MARKS, type OnOpen, STATES } from '../shared';
import { GridFilters } from './grid-filters';
import type { GridView } from './grid-view';

const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
/** Any stronger, and the figure on it is hard to read. */
const STRONGEST_TINT = 0.38;

/** As in the style sheet. */
const ROW_HEIGHT = 24;

interface Props {
  cases: CaseRow[];
  /** Those of them that `view` shows. */
  rows: CaseRow[];
  view: GridView;
  onView: (view: GridView) => void;
  variants: RankedVariant[];
  onOpen: OnOpen;
}

/** One tab stop; the arrow keys move between the cells. */
export function HeatMap({ cases, rows, view, onView, variants, onOpen }: Props): VNode {
  const [[cursor, column], setCursor] = useState([0, 0]);
  const body = useRef<HTMLTableSectionElement>(null);
  const [from, to] = useVisibleRows(body, rows.length, ROW_HEIGHT);
  const row = Math.max(from, Math.min(cursor, to - 1));
  const sorted = typeof view.sort === 'object' ? view.sort : undefined;
  const sortBy = (by: string): void =>
    onView({
      ...view,
      sort:
        sorted?.by === by && sorted.descending ? undefined : { by, descending: sorted?.by === by },
    });
  const gap = (count: number): VNode | null =>
    count > 0 ? <tr aria-hidden="true" style={{ height: `${count * ROW_HEIGHT}px` }} /> : null;
  const scores = cases.flatMap(({ cells }) =>
    Object.values(cells).flatMap(({ state, score }) => (state === 'scored' ? (score ?? []) : [])),
  );
  const lowest = scores.reduce((a, b) => Math.min(a, b), 70);
  const tint = scaleLinear([lowest, 100], [0.04, STRONGEST_TINT]).clamp(true);

  const move = (event: KeyboardEvent & { currentTarget: HTMLTableSectionElement }): void => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const next = event.currentTarget.querySelector(`[aria-rowindex="${row + step[0] + 2}"]`);
    next?.querySelectorAll('button')[column + step[1]]?.focus();
  };
  return (
    <Section
      title={t`Cases`}
      hint={
        cases.some(({ sealed }) => sealed)
          ? t`Open a score to read the answers and see how they were graded. A lock marks a held-back case: it counts here, but is kept from the model that edits the skill, so that it can show whether a gain is real.`
          : t`Open a score to read the answers and see how they were graded.`
      }
    >
      <GridFilters
        cases={cases}
        shown={rows.length}
        variants={variants}
        view={view}
        onView={onView}
      />
      <table
        class="heat-map"
        aria-rowcount={rows.length + 1}
        style={{ '--columns': variants.length }}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th>{t`Case`}</th>
            {variants.map(({ variant, label }) => (
              <th
                key={variant}
                aria-sort={
                  sorted?.by === variant
                    ? sorted.descending
                      ? 'descending'
                      : 'ascending'
                    : undefined
                }
              >
                <button
                  type="button"
                  class="sorter"
                  title={t`Sort by ${label}`}
                  onClick={() => sortBy(variant)}
                >
                  <span class="clip">{label}</span>
                  {sorted?.by === variant && (
                    <Icon name={sorted.descending ? 'arrow-down' : 'arrow-up'} />
                  )}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body} onKeyDown={move}>
          {gap(from)}
          {rows.slice(from, to).map(({ id, title, category, sealed, cells }, y) => (
            <tr key={id} aria-rowindex={from + y + 2}>
              <th scope="row" title={title}>
                <div class="row">
                  <span class="clip">{title}</span>
                  {category !== 'standard' && <small>{term(category)}</small>}
                  {sealed && <Icon name="lock-small" label={t`held-back case`} />}
                </div>
              </th>
              {variants.map(({ variant, label }, x) => {
                const cell = cells[variant];
                return (
                  <td key={variant}>
                    {cell && (
                      <button
                        type="button"
                        class={cell.state}
                        style={{
                          '--heat': percent(cell.state === 'scored' ? tint(cell.score ?? 0) : 0),
                        }}
                        tabIndex={x === column && from + y === row ? 0 : -1}
                        aria-label={`${title}, ${label}: ${describe(cell)}`}
                        title={
                          cell.state === 'scored' &&
                          !cell.loaded &&
                          cell.flags.length + cell.marks.length === 0
                            ? undefined
                            : describe(cell)
                        }
                        onFocus={() => setCursor([from + y, x])}
                        onClick={() => onOpen({ caseId: id, variant })}
                      >
                        <CellFace cell={cell} />
                      </button>
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
          {gap(rows.length - to)}
        </tbody>
      </table>
    </Section>
  );
}

/** Whether the skill was loaded is a trigger test's result, and so no mark. */
const marksOf = ({ marks, loaded }: Cell): Cell['marks'] =>
  marks.filter((mark) => !loaded || mark !== 'skill_missed');

function CellFace({ cell }: { cell: Cell }): VNode {
  const { state, score, loaded, flags } = cell;
  const icon = STATES[state].icon ?? (loaded && (score === 100 ? 'check' : 'error'));
  return (
    <>
      {icon && <Icon name={icon} />}
      {cellInWords(cell)}
      {flags.length > 0 && <Icon name="question" />}
      {marksOf(cell).map((mark) => (
        <Icon key={mark} name={MARKS[mark].icon} />
      ))}
    </>
  );
}

function describe(cell: Cell): string {
  const { state, score, loaded, flags } = cell;
  const standing = state === 'scored' ? cellInWords(cell) : STATES[state].words;
  const verdict = score === 100 ? t`That is right` : t`That is wrong`;
  return [
    standing,
    ...(loaded ? [verdict] : []),
    ...flags.map((flag) => FLAGS[flag]),
    ...marksOf(cell).map((mark) => MARKS[mark].words),
  ].join('. ');
}
