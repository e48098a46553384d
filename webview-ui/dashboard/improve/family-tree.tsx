import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import { plural } from '../../../src/base/text';
import type {
  CandidateRow,
  CandidateStatus,
  WorseCase,
} from '../../../src/editor/dashboard/protocol';
import { Icon } from '../../base/controls';
import { figure, NONE } from '../../base/format';
import { send } from '../host';

const FATES: Record<CandidateStatus, { icon: string; words: string }> = {
  source: { icon: 'file', words: t`Starting point` },
  champion: { icon: 'star-full', words: t`Best version so far` },
  led: { icon: 'arrow-up', words: t`Was the best for a while` },
  kept: { icon: 'pin', words: t`Best on at least one case` },
  beaten: { icon: 'dash', words: t`No better` },
  dropped: { icon: 'close', words: t`Dropped early` },
  rejected: { icon: 'circle-slash', words: t`Rejected without a test` },
  testing: { icon: 'ellipsis', words: t`Being tested` },
};

/** A line of champions stays at one depth, or fifteen rounds would run off the page. Its dead ends branch off it. */
function inTreeOrder(all: CandidateRow[]): { row: CandidateRow; depth: number }[] {
  const childrenOf = (id: string | null): CandidateRow[] =>
    all.filter(({ parent }) => parent === id);
  const leads = ({ id, fate }: CandidateRow): boolean =>
    fate === 'champion' || childrenOf(id).length > 0;
  const walk = (row: CandidateRow, depth: number): { row: CandidateRow; depth: number }[] => {
    const children = childrenOf(row.id).sort((a, b) => Number(leads(a)) - Number(leads(b)));
    const below = children.flatMap((child) =>
      walk(child, child === children.at(-1) && leads(child) ? depth : depth + 1),
    );
    return [{ row, depth }, ...below];
  };
  return childrenOf(null)
    .sort((a, b) => Number(leads(a)) - Number(leads(b)))
    .flatMap((root) => walk(root, 0));
}

export function FamilyTree({ candidates }: { candidates: CandidateRow[] }): VNode {
  const labelOf = (id: string | null): string | undefined =>
    candidates.find((one) => one.id === id)?.label;
  return (
    <table class="family">
      <thead>
        <tr>
          <th>{t`Version`}</th>
          <th>{t`What changed`}</th>
          <th
            class="optional"
            title={t`What the model that edits was asked to try`}
          >{t`Approach`}</th>
          <th class="number">{t`Score`}</th>
          <th class="number" title={t`How many cases this version was tested on`}>{t`Cases`}</th>
          <th class="number">{t`Tokens`}</th>
          <th>{t`Result`}</th>
        </tr>
      </thead>
      <tbody>
        {inTreeOrder(candidates).map(({ row, depth }) => (
          <Row key={row.id} row={row} depth={depth} parent={labelOf(row.parent)} />
        ))}
      </tbody>
    </table>
  );
}

function Row({
  row,
  depth,
  parent,
}: {
  row: CandidateRow;
  depth: number;
  parent: string | undefined;
}): VNode {
  const {
    id,
    label,
    fate,
    strategy,
    summary,
    objection,
    avg_score,
    interval,
    answers,
    tokens,
    worse,
  } = row;
  return (
    <tr class={fate}>
      <th scope="row" style={{ paddingLeft: `${depth * 12}px` }}>
        {parent === undefined ? (
          label
        ) : (
          <>
            <Icon name={depth > 0 ? 'indent' : 'arrow-small-down'} />
            <button
              type="button"
              class="link"
              title={t`Compare with ${parent}`}
              onClick={() => send({ type: 'candidate', id })}
            >
              {label}
            </button>
          </>
        )}
      </th>
      <td class="edit">
        {summary} {objection && <span class="faint">{objection}</span>}
        {worse.length > 0 && (
          <details>
            <summary class="faint">{t`${plural(worse.length, 'case')} got worse`}</summary>
            <WorseCases cases={worse} />
          </details>
        )}
      </td>
      <td class="optional">{strategy && term(strategy)}</td>
      <td class="number" title={interval?.map(figure).join(t` to `)}>
        {figure(avg_score)}
      </td>
      <td class="number">{answers || NONE}</td>
      <td class="number">{tokens}</td>
      <td>
        <Icon name={FATES[fate].icon} /> {FATES[fate].words}
      </td>
    </tr>
  );
}

export function WorseCases({ cases }: { cases: WorseCase[] }): VNode {
  return (
    <ul class="plain">
      {cases.map(({ case_id, title, before, after }) => (
        <li key={case_id}>
          {title}{' '}
          <span class="faint">
            {figure(before)} → {figure(after)}
          </span>
        </li>
      ))}
    </ul>
  );
}
