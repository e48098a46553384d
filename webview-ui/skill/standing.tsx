import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { SkillStanding } from '../../src/editor/skill-page/protocol';
import { Icon, Notice, Section } from '../base/controls';
import { figure, signed } from '../base/format';
import { FINDINGS, notesOn, Stale } from '../overview/finding';
import { asking } from './host';

function measuredInWords({ finding, lift, score, cases }: SkillStanding): string {
  const sample = plural(cases, 'case');
  if (finding === 'untested') return t`It has not been run against no skill yet.`;
  if (!score) return t`Its test could not give it what it needs, so it has no score.`;
  if (!lift) return t`It scored ${figure(score.mean)} out of 100 on ${sample}.`;
  const [low, high] = lift.interval;
  const gap =
    lift.mean >= 0
      ? t`${figure(lift.mean)} points more than with no skill`
      : t`${figure(-lift.mean)} points less than with no skill`;
  return t`On ${sample}, Claude scored ${figure(score.mean)} out of 100 with it, which is ${gap}. The true difference is most likely between ${signed(low)} and ${signed(high)}.`;
}

export function Standing({ skill }: { skill: SkillStanding }): VNode {
  const { finding, stale, version, tokens, mode, model, project } = skill;
  const [icon, words] = FINDINGS[finding];
  const facts = [
    t`about ${plural(tokens, 'token')}`,
    model &&
      (mode === 'agent'
        ? t`tested on ${model} as an agent, with tools`
        : t`tested on ${model} as a prompt, with no tools`),
    version && t`version ${version}`,
  ];
  return (
    <Section title={t`Is it better than no skill?`}>
      <p class={`finding ${finding}`}>
        <Icon name={icon} /> <strong>{words}</strong> <Stale stale={stale} />
      </p>
      <p>
        {measuredInWords(skill)}{' '}
        {project && (
          <button type="button" class="link" onClick={asking({ type: 'results' })}>
            {t`See the answers`}
          </button>
        )}
      </p>
      <p class="faint">{facts.filter(Boolean).join(' · ')}</p>
      {notesOn(skill).map((note) => (
        <Notice key={note} level="warning">
          {note}
        </Notice>
      ))}
    </Section>
  );
}

function usageInWords(usage: SkillStanding['usage']): string {
  if (!usage)
    return t`Your Claude Code sessions can show that. Reading them is free, and nothing leaves this machine.`;
  const { uses, sessions, offered_in, last_used_at } = usage;
  if (uses > 0)
    return t`It was used ${plural(uses, 'time')} in ${plural(sessions, 'session')}, last on ${last_used_at?.slice(0, 10) ?? ''}.`;
  return offered_in > 0
    ? t`It was never used, though Claude could have chosen it in ${plural(offered_in, 'session')}.`
    : t`It was not installed in any of the sessions that were read.`;
}

export function Usage({ usage }: Pick<SkillStanding, 'usage'>): VNode {
  return (
    <Section title={t`Do you use it?`}>
      <p>
        {usageInWords(usage)}{' '}
        <button type="button" class="link" onClick={asking({ type: 'readUsage' })}>
          {usage ? t`Read them again` : t`Read my sessions`}
        </button>
      </p>
    </Section>
  );
}
