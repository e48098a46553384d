import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { gapIntervalInWords } from '../../../src/base/text';
import type { RankedVariant } from '../../../src/editor/dashboard/protocol';
import { Section } from '../../base/controls';
import { figure, NONE, signed } from '../../base/format';
import { GainHead } from '../../base/score-heads';

const KINDS = [
  ['outcome', t`General checks`],
  ['convention', t`House rules`],
] as const;

/** Only for cases whose assertions are marked as one kind or the other. */
export function Criteria({ ranking }: { ranking: RankedVariant[] }): VNode | null {
  const kinds = KINDS.filter(([kind]) => ranking.some(({ criteria }) => criteria[kind]));
  if (kinds.length === 0) return null;
  const hasGains = ranking.some(({ control }) => control);
  return (
    <Section
      title={t`General checks and house rules`}
      hint={t`General checks are what any user would want. House rules are one skill's own, so that skill has a head start on them.`}
    >
      <table class="ranking">
        <thead>
          <tr>
            <th>{t`Skill`}</th>
            {kinds.flatMap(([kind, title]) => [
              <th key={kind} class="number">{t`${title} passed`}</th>,
              hasGains && <GainHead key={title} isShort />,
            ])}
          </tr>
        </thead>
        <tbody>
          {ranking.map(({ variant, label, criteria, scored_cases }) => (
            <tr key={variant}>
              <th scope="row">{label}</th>
              {kinds.flatMap(([kind, title]) => {
                const { passed, lift } = criteria[kind] ?? {};
                return [
                  <td key={kind} class="number">
                    {passed === undefined ? NONE : `${figure(passed)}%`}
                  </td>,
                  hasGains && (
                    <td key={title} class="number">
                      {lift && signed(lift.mean)}{' '}
                      <span class="faint">
                        {lift && `(${gapIntervalInWords(lift.interval, scored_cases, figure)})`}
                      </span>
                    </td>
                  ),
                ];
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
