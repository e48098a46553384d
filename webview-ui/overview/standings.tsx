import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import { STEP_BUTTONS, term } from '../../src/base/terms';
import { plural } from '../../src/base/text';
import type { OverviewUpdate, SkillRow } from '../../src/editor/overview/protocol';
import { Button, Icon, Notice, Section } from '../base/controls';
import { figure } from '../base/format';
import { SearchField } from '../base/inputs';
import { Axis, Plot, type Scale, TICKS } from '../base/interval-plot';
import { GainHead } from '../base/score-heads';
import { FINDINGS, notesOn, Stale } from './finding';
import { send } from './host';
import { Lift } from './shared';
import { UsageCell, UsageSource } from './usage';

/** With more skills than this, a filter is worth its room. */
const FEW = 12;

export function Standings({
  skills,
  skillCounts: { fitting, all },
  filter,
  usage,
}: Extract<OverviewUpdate, { type: 'overview' }>): VNode {
  const [typed, setTyped] = useState(filter.name ?? '');
  const find = (name: string): void => {
    setTyped(name);
    send({ type: 'show', tab: 'skills', filter: { ...filter, name } });
  };
  const hasGroups = skills.some(({ group }) => group !== skills[0]?.group);
  if (all === 0)
    return (
      <Notice level="info">{t`No skills yet. Those in this folder and in ~/.claude appear here, and so do any that you import.`}</Notice>
    );
  const ends = skills.flatMap(({ lift }) => lift?.interval ?? []);
  const scale = scaleLinear([Math.min(-5, ...ends), Math.max(5, ...ends)], [0, 1]).nice(TICKS);
  return (
    <Section
      title={t`Each skill compared with no skill`}
      hint={t`The gain is how many points (out of 100) better a skill did than no skill, on its own cases. The bar and the brackets show its likely range (at least 95% sure). If that includes 0, the difference may be luck.`}
    >
      {(all > FEW || typed !== '') && (
        <div class="row filters">
          <SearchField label={t`Filter by name, plugin or folder`} value={typed} onInput={find} />
        </div>
      )}
      <table class="ranking standings">
        <thead>
          <tr>
            <th>{t`Skill`}</th>
            <th>{t`Finding`}</th>
            <Axis scale={scale} />
            <GainHead isShort />
            <th class="number optional" title={t`How long the skill is, in tokens`}>{t`Tokens`}</th>
            {usage && <th>{t`Used`}</th>}
            <th
              class="optional"
              title={t`How it is tested. Prompt: only the skill's text, with no tools. Agent: Claude loads it, and works with tools and files.`}
            >{t`Mode`}</th>
            <th>{t`Next step`}</th>
          </tr>
        </thead>
        <tbody>
          {skills.map((skill) => (
            <Row
              key={skill.id}
              skill={skill}
              scale={scale}
              hasGroups={hasGroups}
              hasUsage={!!usage}
            />
          ))}
        </tbody>
      </table>
      {fitting === 0 && <Notice level="info">{t`No skill fits this filter.`}</Notice>}
      {fitting > skills.length && (
        <div class="row actions">
          <Button icon="chevron-down" label={t`Show More`} onClick={() => send({ type: 'more' })} />
          <span class="faint">{t`${skills.length} of ${plural(fitting, 'skill')}`}</span>
        </div>
      )}
      <UsageSource usage={usage} />
    </Section>
  );
}

function Row({
  skill,
  scale,
  hasGroups,
  hasUsage,
}: {
  skill: SkillRow;
  scale: Scale;
  hasGroups: boolean;
  hasUsage: boolean;
}): VNode {
  const {
    id,
    name,
    finding,
    version,
    score,
    lift,
    stale,
    tokens,
    mode,
    lint,
    hasDraft,
    next_step,
  } = skill;
  const notes = notesOn(skill);
  const hasNoAnswers = next_step.action === 'read' && skill.cases === 0;
  const [sentence, button] = hasDraft
    ? [t`A better version waits for your review.`, t`Review the Changes`]
    : [next_step.sentence, hasNoAnswers ? t`See why` : STEP_BUTTONS[next_step.action]];
  const [icon, words] = FINDINGS[finding];
  return (
    <tr class={finding}>
      <th scope="row">
        <button
          type="button"
          class="link"
          title={t`Open the skill's page`}
          onClick={() => send({ type: 'skill', id })}
        >
          {name}
        </button>{' '}
        {lint.length > 0 && (
          <Icon name="warning" label={lint.map(({ message }) => message).join('\n')} />
        )}
        {hasGroups && <div class="faint group">{skill.group}</div>}
      </th>
      <td>
        <span class="standing">
          <Icon name={icon} /> {words}
          {finding === 'scored' && score && ` ${figure(score.mean)}`}
        </span>{' '}
        {version && stale.includes('skill') && (
          <span class="faint standing">{t`tested as ${version}`}</span>
        )}{' '}
        <Stale stale={stale} />
      </td>
      <Plot scale={scale} mean={lift?.mean ?? null} interval={lift?.interval ?? null} />
      <Lift lift={lift} cases={skill.cases} />
      <td class="number optional">{tokens.toLocaleString('en')}</td>
      {hasUsage && <UsageCell usage={skill.usage} />}
      <td class="optional mode">{term(mode)}</td>
      <td>
        <span class="faint optional">{sentence} </span>
        <button
          type="button"
          class="link"
          title={sentence}
          onClick={() => send({ type: 'nextStep', skillId: id })}
        >
          {button}
        </button>
        {notes.length > 0 && (
          <details>
            <summary>{plural(notes.length, 'warning')}</summary>
            <ul>
              {notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </details>
        )}
      </td>
    </tr>
  );
}
