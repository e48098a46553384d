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
  ['user', t`Does it agree with you?`],
  ['execution', t`Does it agree with the code's tests?`],
  ['noise', t`Does it grade the same answer the same way?`],
  ['length', t`Is it swayed by an answer's length?`],
] as const;

type Props = Extract<TabView, { tab: 'judge' }> & { project: Report['project']; onOpen: OnOpen };

export function JudgeTab({ audit, headToHeads, blind, project, onOpen }: Props): VNode {
  const [grading, setGrading] = useState(false);
  const probed =
    audit.probed > 0
      ? t` It was tested on ${audit.probed} of them (${spending(audit.usage, project)}).`
      : '';
  return (
    <>
      <Section
        title={t`Can you trust the judge?`}
        hint={t`The judge has graded ${audit.judged} answers.${probed}`}
      >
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
              label={t`Grade Answers Yourself`}
              disabled={!blind}
              onClick={() => setGrading(true)}
            />
            <Button
              icon="beaker"
              label={
                audit.probed > 0 ? t`Test It on More Answers...` : t`Test the Judge for Bias...`
              }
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
          hint={t`The judge sees two skills' answers side by side, without their names and in both orders, and picks the better. The verdict does not change.`}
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
