import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { Report } from '../../../src/editor/dashboard/protocol';
import { Section } from '../../base/controls';
import { figure, NONE } from '../../base/format';
import { CaseLink } from '../case/case-link';
import type { OnOpen } from '../shared';

/** Only for cases that run the answer's code. */
export function Execution({ report, onOpen }: { report: Report; onOpen: OnOpen }): VNode | null {
  const rows = report.ranking.flatMap(({ variant, label, execution }) =>
    execution ? { variant, label, ...execution } : [],
  );
  if (!rows[0]) return null;
  const repeated = report.project.repeats > 1;
  const names = new Map(report.cases.map(({ id, title }) => [id, title]));
  return (
    <Section
      title={t`Running the code`}
      hint={t`This shows how often the code in the answers passed its tests.`}
    >
      <table class="ranking narrow">
        <thead>
          <tr>
            <th>{t`Skill`}</th>
            <th class="number">{t`Passed`}</th>
            {rows[0].pass_at.map(({ k }) => (
              <th
                key={k}
                class="number"
                title={t`The chance that at least one of this many answers passes (pass@${k})`}
              >
                {k === 1 ? t`On the first try` : t`Within ${k} tries`}
              </th>
            ))}
            {repeated && (
              <th title={t`Passed in some repeats, and failed in others`}>{t`Flaky cases`}</th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ variant, label, passed, runs, pass_at, flaky_cases }) => (
            <tr key={variant}>
              <th scope="row">{label}</th>
              <td class="number">{t`${passed} of ${runs}`}</td>
              {pass_at.map(({ k, percent }) => (
                <td key={k} class="number">
                  {figure(percent)}%
                </td>
              ))}
              {repeated && (
                <td class="links">
                  {flaky_cases.length === 0 && NONE}
                  {flaky_cases.map((id) => (
                    <CaseLink
                      key={id}
                      caseId={id}
                      variant={variant}
                      name={names.get(id) ?? id}
                      onOpen={onOpen}
                    />
                  ))}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
