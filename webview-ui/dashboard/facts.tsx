import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import type { Fact } from '../../src/editor/dashboard/protocol';
import { Section } from '../base/controls';
import { factLabel, factValue } from './fact-words';

export function Facts({ facts }: { facts: Fact[] }): VNode {
  return (
    <Section
      title={t`Environment`}
      hint={t`These are the models, settings and versions behind the scores. Each long code is a fingerprint (SHA-256) of the exact text that was tested.`}
    >
      <table class="facts">
        <tbody>
          {facts.map(({ label, value }, index) => (
            <tr key={index}>
              <th scope="row" class="faint">
                {factLabel(label)}
              </th>
              <td>{factValue(label, value)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
