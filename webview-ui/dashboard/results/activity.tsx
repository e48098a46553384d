import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { RankedVariant } from '../../../src/editor/dashboard/protocol';
import { Section } from '../../base/controls';
import { figure, NONE } from '../../base/format';

/** Only in agent mode. */
export function Activity({ ranking }: { ranking: RankedVariant[] }): VNode | null {
  const rows = ranking.flatMap(({ variant, label, agent }) =>
    agent ? { variant, label, ...agent } : [],
  );
  if (rows.length === 0) return null;
  return (
    <Section
      title={t`What the agents did`}
      hint={t`Open a case to see every step that an agent took.`}
    >
      <table class="ranking narrow">
        <thead>
          <tr>
            <th>{t`Skill`}</th>
            <th class="number">{t`Skill loaded`}</th>
            <th class="number">{t`Average turns`}</th>
            <th class="number">{t`Average tool calls`}</th>
            <th class="number">{t`Actions denied`}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(
            ({ variant, label, runs, skill_loaded, avg_turns, avg_tool_calls, denials }) => (
              <tr key={variant}>
                <th scope="row">{label}</th>
                <td class="number">
                  {skill_loaded === null ? NONE : t`${skill_loaded} of ${runs}`}
                </td>
                <td class="number">{figure(avg_turns)}</td>
                <td class="number">{figure(avg_tool_calls)}</td>
                <td class="number">{denials}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
    </Section>
  );
}
