import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { HeadToHead, Report } from '../../../src/editor/dashboard/protocol';
import { CaseLink } from '../case/case-link';
import { type OnOpen, spending } from '../shared';

interface Props {
  meeting: HeadToHead;
  project: Report['project'];
  onOpen: OnOpen;
}

export function HeadToHeadCard({ meeting, project, onOpen }: Props): VNode {
  const { a, b, cases, sentence, swayed_by_order, usage } = meeting;
  const labelOf = (key: string | null): string =>
    [a, b].find(({ variant }) => variant === key)?.label ?? t`tie`;
  const shares = [
    ['a', meeting.a_wins],
    ['tie', meeting.ties],
    ['b', meeting.b_wins],
  ] as const;
  return (
    <div class="meeting">
      <p>{sentence}</p>
      <div class="row" aria-hidden="true">
        <span class="clip">{a.label}</span>
        <span class="split grow">
          {shares.map(
            ([side, count]) =>
              count > 0 && (
                <span key={side} class={side} style={{ flexGrow: count }}>
                  {count}
                  {side === 'tie' && t` tied`}
                </span>
              ),
          )}
        </span>
        <span class="clip">{b.label}</span>
      </div>
      <details>
        <summary class="faint">
          {t`Case by case ·`}{' '}
          {swayed_by_order > 0 &&
            t`in ${swayed_by_order} the judge changed its mind when the answers were swapped · `}
          {spending(usage, project)}
        </summary>
        <table class="ranking">
          <thead>
            <tr>
              <th>{t`Case`}</th>
              <th>{t`Better`}</th>
              <th>
                {t`Why`} <small>{t`A is ${a.label}, and B is ${b.label}`}</small>
              </th>
            </tr>
          </thead>
          <tbody>
            {cases.map(({ id, title, winner, reason }) => (
              <tr key={id}>
                <th scope="row">
                  <CaseLink caseId={id} name={title} onOpen={onOpen} />
                </th>
                <td>{labelOf(winner)}</td>
                <td class="faint">{reason}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </div>
  );
}
