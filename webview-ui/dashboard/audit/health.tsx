import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { HealthFinding, Report } from '../../../src/editor/dashboard/protocol';
import { Notice, Section } from '../../base/controls';
import { CaseLink } from '../case/case-link';
import type { OnOpen } from '../shared';

const TITLES: Record<HealthFinding['kind'], string> = {
  too_small: t`Too few cases`,
  all_pass: t`Cases that every variant passes`,
  all_fail: t`Cases that every variant fails`,
  control_passes: t`Checks that need no skill`,
  near_duplicates: 'Near-duplicates',
};
const MOST_LISTED = 100;

export function Health({ report, onOpen }: { report: Report; onOpen: OnOpen }): VNode {
  const { health, progress } = report;
  return (
    <>
      {progress.done < progress.total && (
        <Notice level="info">{t`This goes by the results so far.`}</Notice>
      )}
      {health.length === 0 && progress.done === progress.total && (
        <Notice level="info">{t`Nothing to mend: no case is too easy, too hard or a near-duplicate, and no check passes without a skill.`}</Notice>
      )}
      {health.map(({ kind, message, cases }) => (
        <Section key={kind} title={TITLES[kind]}>
          <p>{message}</p>
          <ul class={cases.some(({ detail }) => detail) ? 'plain' : 'plain links'}>
            {cases.slice(0, MOST_LISTED).map(({ id, title, detail }, index) => (
              <li key={index}>
                <CaseLink caseId={id} name={title} onOpen={onOpen} />{' '}
                <span class="faint">{detail}</span>
              </li>
            ))}
            {cases.length > MOST_LISTED && (
              <li class="faint">{t`and ${cases.length - MOST_LISTED} more`}</li>
            )}
          </ul>
        </Section>
      ))}
    </>
  );
}
