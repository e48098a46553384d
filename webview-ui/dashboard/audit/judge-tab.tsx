import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../../src/base/l10n';
import type { Report, TabView } from '../../../src/editor/dashboard/protocol';
import { Button, Notice, Section } from '../../base/controls';
import { act } from '../host';
import { type OnOpen, spending } from '../shared';
import { BlindSheet } from './blind-sheet';
import { CheaperJudge } from './cheaper-judge';
import { Finding } from './finding';
import { HeadToHeadCard } from './head-to-head';

const FINDINGS = [
  ['user', t`Agreement with you`],
  ['execution', t`Agreement with running the code`],
  ['noise', t`Repeat noise`],
  ['length', t`Length bias`],
] as const;

type Props = Extract<TabView, { tab: 'judge' }> & { project: Report['project']; onOpen: OnOpen };

export function JudgeTab({ audit, headToHeads, blind, project, onOpen }: Props): VNode {
  const [grading, setGrading] = useState(false);
  const probed =
    audit.probed > 0 ? t`; ${audit.probed} probed, ${spending(audit.usage, project)}` : '';
  return (
    <>
      <Section title={t`Audit`} hint={t`${audit.judged} answers judged${probed}`}>
        {FINDINGS.map(([key, title]) => (
          <Finding key={key} title={title} {...audit[key]} />
        ))}
        {audit.problems.map((problem) => (
          <Notice key={problem} level="warning">
            {problem}
          </Notice>
        ))}
        {!project.read_only && (
          <div class="row actions">
            <Button
              icon="eye-closed"
              label={t`Grade Blind`}
              disabled={!blind}
              onClick={() => setGrading(true)}
            />
            <Button
              icon="beaker"
              label={audit.probed > 0 ? t`Probe More Answers...` : t`Probe the Judge...`}
              disabled={audit.probed >= audit.judged}
              onClick={act('probeJudge')}
            />
            <Button icon="sync" label={t`Rescore...`} onClick={act('rescore')} />
          </div>
        )}
      </Section>
      {!project.read_only && project.variants.length > 1 && (
        <CheaperJudge audit={audit} project={project} />
      )}
      {!project.read_only && project.variants.length > 1 && (
        <Section
          title={t`Head-to-head`}
          hint={t`the judge sees two answers unnamed, in both orders; the verdict does not change`}
        >
          {headToHeads.map((meeting) => (
            <HeadToHeadCard
              key={meeting.a.variant + meeting.b.variant}
              meeting={meeting}
              project={project}
              onOpen={onOpen}
            />
          ))}
          <div class="row actions">
            <Button icon="git-compare" label={t`Head-to-Head...`} onClick={act('headToHead')} />
          </div>
        </Section>
      )}
      {grading && (
        <BlindSheet
          answer={blind}
          graded={audit.user.blind?.count ?? 0}
          onClose={() => setGrading(false)}
        />
      )}
    </>
  );
}
