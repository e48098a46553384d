import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import type { CaseChange, ProjectDiff, TabView } from '../../src/editor/dashboard/protocol';
import { Notice, Section } from '../base/controls';
import { NONE, shortDate } from '../base/format';
import { Select } from '../base/inputs';
import { CaseLink } from './case/case-link';
import { factLabel, factValue } from './fact-words';
import { Facts } from './facts';
import { send } from './host';
import type { OnOpen } from './shared';

const MOST_LISTED = 30;

export function EnvironmentTab({
  facts,
  others,
  diff,
  onOpen,
}: Extract<TabView, { tab: 'environment' }> & { onOpen: OnOpen }): VNode {
  return (
    <>
      {others.length > 0 && (
        <Section
          title={t`Changes`}
          hint={t`Choose another project to see what was different, and which cases got better or worse since.`}
        >
          <div class="row filters">
            <Select<string | undefined>
              label={t`Compare with`}
              value={diff?.before.id}
              options={[
                [undefined, t`Choose a project...`],
                ...others.map(
                  ({ id, name, created_at }) => [id, `${name}, ${shortDate(created_at)}`] as const,
                ),
              ]}
              onChange={(id) => send({ type: 'against', id })}
            />
          </div>
          {diff && <Changes diff={diff} onOpen={onOpen} />}
        </Section>
      )}
      <Facts facts={facts} />
    </>
  );
}

function Changes({
  diff: { differences, variants },
  onOpen,
}: {
  diff: ProjectDiff;
  onOpen: OnOpen;
}): VNode {
  const short = (value: string | null): string =>
    value?.replace(/\b([\da-f]{12})[\da-f]{52}\b/g, '$1') ?? NONE;
  return (
    <>
      <table class="facts">
        <thead>
          <tr>
            <th>{t`What differed`}</th>
            <th>{t`That project`}</th>
            <th>{t`This project`}</th>
          </tr>
        </thead>
        <tbody>
          {differences.map(({ label, before, after }) => (
            <tr key={label}>
              <th scope="row">{factLabel(label)}</th>
              <td>{short(before && factValue(label, before))}</td>
              <td>{short(after && factValue(label, after))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {variants.length === 0 && (
        <Notice level="info">{t`The two projects have no skill in common.`}</Notice>
      )}
      {variants.map(({ label, sentence, better, worse }) => (
        <div key={label} class="reason" role="group" aria-label={label}>
          <h3>{label}</h3>
          <p>{sentence}</p>
          <Moved title={t`Got worse:`} cases={worse} onOpen={onOpen} />
          <Moved title={t`Got better:`} cases={better} onOpen={onOpen} />
        </div>
      ))}
    </>
  );
}

function Moved({
  title,
  cases,
  onOpen,
}: {
  title: string;
  cases: CaseChange[];
  onOpen: OnOpen;
}): VNode | null {
  if (cases.length === 0) return null;
  return (
    <p class="links">
      <span class="faint">{title}</span>
      {cases.slice(0, MOST_LISTED).map(({ id, title, before, after }) => (
        <span key={id}>
          <CaseLink caseId={id} name={title} onOpen={onOpen} />{' '}
          <span class="faint">{`${before.toFixed(0)} → ${after.toFixed(0)}`}</span>
        </span>
      ))}
      {cases.length > MOST_LISTED && (
        <span class="faint">{t`and ${cases.length - MOST_LISTED} more`}</span>
      )}
    </p>
  );
}
