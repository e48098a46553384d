import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { HealthFinding, Report } from '../../../src/editor/dashboard/protocol';
import { Notice, Section } from '../../base/controls';
import { CaseLink } from '../case/case-link';
import type { OnOpen } from '../shared';

const TITLES: Record<HealthFinding['kind'], string> = {
  too_small: t`Too few cases`,
  all_pass: t`Too easy: cases that everything passes`,
  all_fail: t`Too hard: cases that everything fails`,
  control_passes: t`Checks that pass even with no skill`,
  near_duplicates: t`Cases that are nearly the same`,
};
const MOST_LISTED = 100;

export function Health({ report, onOpen }: { report: Report; onOpen: OnOpen }): VNode {
  const { health, progress } = report;
  return (
    <>
      {progress.done < progress.total && (
        <Notice level="info">{t`The run is not finished, so this may still change.`}</Notice>
      )}
      {health.length === 0 && progress.done === progress.total && (
        <Notice level="info">{t`There is nothing to fix: no case is too easy, too hard or nearly the same as another, and no check passes with no skill.`}</Notice>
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
