import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../../src/base/l10n';
import type { Segment, TabView } from '../../../src/editor/dashboard/protocol';
import { Button, Icon, Notice, Section } from '../../base/controls';
import { figure, NONE, signed } from '../../base/format';
import { Axis, Plot, type Scale, TICKS } from '../../base/interval-plot';
import { send } from '../host';
import { DraftList } from './draft-list';
import { FollowUpRow } from './follow-up';
import { PassageLink } from './passage-link';

const ICONS = { helps: 'triangle-up', hurts: 'triangle-down' };

export function PartsTab({ credit, next, drafts }: Extract<TabView, { tab: 'parts' }>): VNode {
  const { segments, sentence, whole, problems, measured_cases, skill } = credit;
  const [choices, setChoices] = useState<Record<number, boolean>>({});
  const removed = segments.filter(({ number, trim }) => choices[number] ?? trim === 'remove');
  const ends = segments.flatMap(({ interval }) => interval ?? []);
  const scale = scaleLinear([Math.min(-2, ...ends), Math.max(2, ...ends)], [0, 1]).nice(TICKS);
  const saving = removed.reduce((total, { tokens }) => total + tokens, 0);
  return (
    <>
      <section class="callout verdict" aria-label={t`Finding`}>
        <Icon name={whole ? 'graph' : 'circle-large-outline'} />
        <div class="grow">
          <p>{sentence}</p>
          {whole?.adds_up && (
            <span class="faint">{t`The whole skill scored ${figure(whole.score)}. Adding up the effects of its parts predicts ${figure(whole.predicted)}.`}</span>
          )}
          <FollowUpRow step={next} />
        </div>
      </section>
      {problems.map((problem) => (
        <Notice key={problem} level="warning">
          {problem}
        </Notice>
      ))}
      <Section
        title={t`Parts of ${skill.name}`}
        hint={t`The effect is how many points a part adds to the score, measured on ${measured_cases} cases. Under it is its likely range, made wide enough to be 95% sure of all the parts at once.`}
      >
        <table class="ranking parts">
          <thead>
            <tr>
              <th>{t`Trim`}</th>
              <th>{t`Part`}</th>
              <th class="number optional">{t`Tokens`}</th>
              <th class="number">{t`Effect`}</th>
              <Axis scale={scale} />
              <th>{t`Finding`}</th>
            </tr>
          </thead>
          <tbody>
            {segments.map((segment) => (
              <Row
                key={segment.number}
                segment={segment}
                scale={scale}
                done={whole !== null}
                ticked={removed.includes(segment)}
                onTick={(ticked) => setChoices({ ...choices, [segment.number]: ticked })}
              />
            ))}
          </tbody>
        </table>
      </Section>
      {whole && (
        <>
          <div class="row actions">
            <Button
              icon="diff-removed"
              label={t`Trim`}
              disabled={removed.length === 0}
              onClick={() => send({ type: 'trim', parts: removed.map(({ number }) => number) })}
            />
            {removed.length > 0 && (
              <span class="faint">{t`Makes a draft without the ticked parts, about ${saving} tokens shorter than today's ${skill.tokens}. That is free, and you can test the draft afterwards.`}</span>
            )}
          </div>
          <p class="faint actions">{t`A part with no clear effect here may still matter. For example, a safety rule shows no effect if no case calls for it.`}</p>
        </>
      )}
      <DraftList drafts={drafts} />
    </>
  );
}

interface RowProps {
  segment: Segment;
  scale: Scale;
  done: boolean;
  ticked: boolean;
  onTick: (ticked: boolean) => void;
}

function Row({ segment, scale, done, ticked, onTick }: RowProps): VNode {
  const {
    number,
    text,
    lines,
    tokens,
    effect,
    interval,
    finding,
    trim,
    note,
    divisible,
    dimensions,
  } = segment;
  return (
    <tr class={finding}>
      <td>
        {trim !== 'keep' && (
          <input
            type="checkbox"
            aria-label={t`Remove part ${number}`}
            checked={ticked}
            onChange={({ currentTarget }) => onTick(currentTarget.checked)}
          />
        )}
      </td>
      <th scope="row">
        <div class="clip" title={text.slice(0, 1000)}>
          {text.slice(0, 300)}
        </div>
        <span class="links">
          <span class="faint">{t`Part ${number}`}</span>
          <PassageLink lines={lines} />
          {divisible && done && (
            <button
              type="button"
              class="link"
              onClick={() => send({ type: 'openUp', part: number })}
            >{t`Measure smaller parts...`}</button>
          )}
        </span>
      </th>
      <td class="number optional">{tokens}</td>
      <td
        class="number"
        title={dimensions.map((one) => `${one.name} ${signed(one.effect)}`).join('\n')}
      >
        <div class="score">{effect === null ? NONE : signed(effect)}</div>
        <span class="faint">{interval?.map(figure).join(t` to `)}</span>
      </td>
      <Plot scale={scale} mean={effect} interval={interval} />
      <td class={finding === 'unclear' ? 'faint' : undefined}>
        {finding !== 'unclear' && <Icon name={ICONS[finding]} />} {note}
      </td>
    </tr>
  );
}
