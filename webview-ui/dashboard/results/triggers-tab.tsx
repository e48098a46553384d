import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type {
  FollowUp,
  Rate,
  Report,
  SkillTriggers,
  TriggerReport,
} from '../../../src/editor/dashboard/protocol';
import { Icon, Notice, Section } from '../../base/controls';
import { NONE } from '../../base/format';
import { CaseLink } from '../case/case-link';
import { FollowUpRow } from '../improve/follow-up';
import { inGivenOrder, type OnOpen } from '../shared';
import { useGrid } from './grid-view';
import { HeatMap } from './heat-map';

const RATES = [
  [
    'recall',
    t`Loads when it should`,
    t`Of the queries that should load the skill, the share that did. Higher is better.`,
  ],
  [
    'precision',
    t`Right when it loads`,
    t`Of the queries that loaded the skill, the share that should have. Higher is better.`,
  ],
  [
    'false_alarms',
    t`Loads by mistake`,
    t`Of the queries that should not load the skill, the share that did. Lower is better.`,
  ],
] as const;

export function TriggersTab({
  found: { sentence, triggers, problems },
  next,
  report,
  onOpen,
}: {
  found: TriggerReport;
  next: FollowUp | null;
  report: Report;
  onOpen: OnOpen;
}): VNode {
  const grid = useGrid(report);
  return (
    <>
      <section class="callout verdict equivalent" aria-label={t`Verdict`}>
        <Icon name="target" />
        <div class="grow">
          <p>{sentence}</p>
          <FollowUpRow step={next} />
        </div>
      </section>
      {problems.map((problem) => (
        <Notice key={problem} level="warning">
          {problem}
        </Notice>
      ))}
      <Section
        title={t`How often the skill was loaded`}
        hint={t`In brackets is the likely range: where the true percentage most likely lies (95% sure).`}
      >
        <table class="ranking narrow">
          <thead>
            <tr>
              <th>{t`Skill`}</th>
              {RATES.map(([key, title, meaning]) => (
                <th key={key} class="number" title={meaning}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {triggers.map((row) => (
              <tr key={row.variant}>
                <th scope="row">{row.label}</th>
                {RATES.map(([key]) => (
                  <RateCell key={key} rate={row[key]} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Section>
      {triggers.map((row) => (
        <Misses key={row.variant} row={row} onOpen={onOpen} />
      ))}
      <HeatMap {...grid} cases={report.cases} variants={inGivenOrder(report)} onOpen={onOpen} />
    </>
  );
}

function RateCell({ rate }: { rate: Rate }): VNode {
  return (
    <td class="number">
      {rate ? `${rate.percent.toFixed(0)}% ` : NONE}
      {rate && <span class="faint">({rate.interval.join(t` to `)})</span>}
    </td>
  );
}

function Misses({
  row: { variant, label, misses, rivals },
  onOpen,
}: {
  row: SkillTriggers;
  onOpen: OnOpen;
}): VNode {
  const list = (title: string, wanted: boolean): VNode | false => {
    const some = misses.filter(({ should_trigger }) => should_trigger === wanted);
    return (
      some.length > 0 && (
        <Section title={title}>
          <ul class="plain">
            {some.map(({ case_id, query, loaded, runs, taken_by }) => (
              <li key={case_id}>
                <CaseLink
                  caseId={case_id}
                  variant={variant}
                  name={query.length > 140 ? `${query.slice(0, 139)}…` : query}
                  onOpen={onOpen}
                />{' '}
                <span class="faint">
                  {runs > 1 && t`loaded in ${loaded} of ${runs} runs `}
                  {taken_by.length > 0 && t`Claude loaded ${taken_by.join(', ')} instead`}
                </span>
              </li>
            ))}
          </ul>
        </Section>
      )
    );
  };
  return (
    <>
      {list(t`Should have loaded ${label}`, true)}
      {list(t`Should not have loaded ${label}`, false)}
      {rivals.length > 0 && (
        <Section title={t`Other skills that were loaded`}>
          <table class="ranking narrow">
            <thead>
              <tr>
                <th>{t`Skill`}</th>
                <th class="number">{t`On queries meant for ${label}`}</th>
                <th class="number">{t`On the other queries`}</th>
              </tr>
            </thead>
            <tbody>
              {rivals.map(({ name, own_queries, other_queries }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <td class="number">{own_queries}</td>
                  <td class="number">{other_queries}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Section>
      )}
    </>
  );
}
