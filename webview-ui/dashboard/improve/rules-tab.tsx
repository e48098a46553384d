import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type {
  CheckedRule,
  Report,
  RuleFinding,
  RuleOffer,
  SkillWithRules,
  TabView,
} from '../../../src/editor/dashboard/protocol';
import { Button, Icon, Notice, Section } from '../../base/controls';
import { NONE } from '../../base/format';
import { CaseLink } from '../case/case-link';
import { send } from '../host';
import { type OnOpen, spending } from '../shared';
import { DraftList } from './draft-list';
import { PassageLink } from './passage-link';

const FINDINGS: Record<RuleFinding, { icon: string; name: string }> = {
  works: { icon: 'triangle-up', name: t`works` },
  ignored: { icon: 'triangle-down', name: t`ignored` },
  unneeded: { icon: 'dash', name: t`unneeded` },
  unexercised: { icon: 'primitive-square', name: t`not tested` },
  unclear: { icon: 'circle', name: t`unclear` },
};

const OFFERS: Record<RuleOffer['kind'], { icon: string; label: string }> = {
  reword: { icon: 'edit', label: t`Reword...` },
  trim: { icon: 'diff-removed', label: t`Trim` },
  cases: { icon: 'beaker', label: t`Write Cases...` },
};

interface PageProps {
  page: Report;
  onOpen: OnOpen;
}

export function RulesTab({
  skills,
  drafts,
  ...props
}: Extract<TabView, { tab: 'rules' }> & PageProps): VNode {
  return (
    <>
      <p class="faint actions">{t`A model lists a skill's rules, and checks whether the answers that you already have follow each one. Following a rule does not always make an answer better, so this changes no score.`}</p>
      {skills.map((skill) => (
        <Skill key={skill.variant} {...skill} {...props} />
      ))}
      <DraftList drafts={drafts} />
    </>
  );
}

function Skill({ variant, label, report, ...props }: SkillWithRules & PageProps): VNode {
  const ask = (action: 'check' | RuleOffer['kind']) => (): void =>
    send({ type: 'rules', variant, action });
  const hasWorkLeft = !report || report.checked_cases < report.planned_cases;
  return (
    <Section
      title={label}
      hint={
        report
          ? `${report.model}, ${spending(report.usage, props.page.project)}`
          : t`Its rules have not been checked yet.`
      }
    >
      {report && (
        <p>
          <strong>{report.sentence}</strong>
        </p>
      )}
      {report?.problems.map((problem, index) => (
        <Notice key={index} level="warning">
          {problem}
        </Notice>
      ))}
      {hasWorkLeft && (
        <div class="row offer">
          <Button
            icon="checklist"
            label={t`Check Rules...`}
            look="primary"
            onClick={ask('check')}
          />
        </div>
      )}
      {report?.offers.map(({ kind, sentence }) => (
        <div key={kind} class="row offer">
          <Button {...OFFERS[kind]} onClick={ask(kind)} />
          <span class="faint">{sentence}</span>
        </div>
      ))}
      {report && report.checked_cases > 0 && (
        <table class="ranking rules">
          <thead>
            <tr>
              <th>{t`Rule`}</th>
              <th
                class="number"
                title={t`Of the cases where the rule applies, how many answers followed it with the skill`}
              >{t`Followed`}</th>
              <th
                class="number"
                title={t`Of the same cases, how many answers followed the rule anyway, with no skill`}
              >{t`With no skill`}</th>
              <th>{t`Finding`}</th>
            </tr>
          </thead>
          <tbody>
            {report.rules.map((rule) => (
              <Row key={rule.number} rule={rule} variant={variant} {...props} />
            ))}
          </tbody>
        </table>
      )}
    </Section>
  );
}

function Row({
  rule,
  variant,
  page,
  onOpen,
}: { rule: CheckedRule; variant: string } & PageProps): VNode {
  const { text, when, lines, finding, note, cases, example } = rule;
  const outOf = (count: number | null): string =>
    count === null || cases === 0 ? NONE : t`${count} of ${cases}`;
  return (
    <tr class={finding}>
      <th scope="row">
        <div>{text}</div>
        <span class="links">
          <PassageLink variant={variant} lines={lines} />
          {when && <span class="faint">{t`When: ${when}`}</span>}
        </span>
      </th>
      <td class="number">{outOf(rule.followed_with)}</td>
      <td class="number">{outOf(rule.followed_without)}</td>
      <td>
        <div>
          <Icon name={FINDINGS[finding].icon} /> <strong>{FINDINGS[finding].name}</strong>
          <span class="faint">{` · ${note}`}</span>
        </div>
        {example && (
          <span class="links">
            <CaseLink
              caseId={example.case_id}
              variant={example.variant}
              name={page.cases.find(({ id }) => id === example.case_id)?.title ?? example.case_id}
              onOpen={onOpen}
            />
            {example.quote && <q class="faint">{example.quote.slice(0, 200)}</q>}
          </span>
        )}
      </td>
    </tr>
  );
}
