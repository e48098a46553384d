import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import type { Analysis, Report, TabView } from '../../../src/editor/dashboard/protocol';
import { Badge, Button, Notice, Section } from '../../base/controls';
import { signed } from '../../base/format';
import { Passage } from '../../base/prose';
import { CaseLink } from '../case/case-link';
import { act, send } from '../host';
import { type OnOpen, spending } from '../shared';
import { PassageLink } from './passage-link';

type Props = Extract<TabView, { tab: 'analysis' }> & { report: Report; onOpen: OnOpen };

export function AnalysisTab({ leads, analysis, report, onOpen }: Props): VNode {
  return (
    <>
      <Section
        title={t`Which skill leads in each area`}
        hint={t`The figure is the lead, in points. Held-back cases are left out: they are kept for testing whether an edit really helps.`}
      >
        <div class="leads">
          {leads.map(({ dimension, name, skill_name, lead, within_noise }) => (
            <div key={dimension} class="row" role="group" aria-label={term(name)}>
              <span class="faint clip">{term(name)}</span>
              <span class="clip">{within_noise ? skill_name : <strong>{skill_name}</strong>}</span>
              <span class="faint number">
                {lead !== null && signed(lead)} {within_noise && t`could be luck`}
              </span>
            </div>
          ))}
        </div>
      </Section>
      {analysis ? (
        <Claims analysis={analysis} report={report} onOpen={onOpen} />
      ) : (
        <p class="faint actions">{t`A model can read the skills beside the answers that differ most, and name the passages that seem to make the difference.`}</p>
      )}
      <div class="row actions">
        {analysis && (
          <Button
            icon="git-merge"
            label={t`Choose What to Keep`}
            look="primary"
            onClick={() => send({ type: 'tab', tab: 'recompose' })}
          />
        )}
        <Button
          icon="sparkle"
          label={analysis ? t`Analyze Again...` : t`Analyze...`}
          look={analysis ? 'secondary' : 'primary'}
          onClick={act('analyze')}
        />
      </div>
    </>
  );
}

function Claims({
  analysis,
  report,
  onOpen,
}: {
  analysis: Analysis;
  report: Report;
  onOpen: OnOpen;
}): VNode {
  const { advantage_segments, issues, leads, problems, raw, shown_cases } = analysis;
  const nameOf = (key: string): string =>
    term(leads.find(({ dimension }) => dimension === key)?.name ?? key);
  return (
    <>
      {problems.map((problem, index) => (
        <Notice key={index} level="warning">
          {problem}
        </Notice>
      ))}
      {raw !== null && (
        <Passage
          title={t`The model's last reply could not be used`}
          text={raw || t`(The reply was empty.)`}
        />
      )}
      {advantage_segments.length > 0 && (
        <Section
          title={t`Passages that seem to help`}
          hint={t`This is the model's opinion. To test it, measure the skill's parts.`}
        >
          {advantage_segments.map(
            ({ id, variant, skill_name, lines, type, dimension, content, reason }) => (
              <article key={id} class="claim">
                <div class="row">
                  <PassageLink variant={variant} label={skill_name} lines={lines} />
                  <Badge>{term(type)}</Badge>
                  <span class="faint">{nameOf(dimension)}</span>
                </div>
                <blockquote>{content}</blockquote>
                <p class="faint">{reason}</p>
              </article>
            ),
          )}
        </Section>
      )}
      {issues.length > 0 && (
        <Section title={t`Weaknesses`}>
          <ul class="plain">
            {issues.map(({ variant, skill_name, lines, dimension, description }, index) => (
              <li key={index}>
                <strong>{skill_name}</strong> <span class="faint">{nameOf(dimension)}:</span>{' '}
                {description} {lines && <PassageLink variant={variant} lines={lines} />}
              </li>
            ))}
          </ul>
        </Section>
      )}
      <p class="faint actions links">
        <span>{t`Analyzed by ${analysis.model} (${spending(analysis.usage, report.project)}), from these cases:`}</span>
        {shown_cases.map((id) => (
          <CaseLink
            key={id}
            caseId={id}
            name={report.cases.find((one) => one.id === id)?.title ?? id}
            onOpen={onOpen}
          />
        ))}
      </p>
    </>
  );
}
