import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { gapIntervalInWords, intervalInWords } from '../../../src/base/text';
import type { RankedVariant, Report } from '../../../src/editor/dashboard/protocol';
import { Section } from '../../base/controls';
import { figure, money, NONE, signed } from '../../base/format';
import { Axis, Plot, type Scale, TICKS } from '../../base/interval-plot';
import { GainHead, RangeHead } from '../../base/score-heads';

/** Instructions often change nothing but turns and cost, so those stay in a narrow window too. */
const costClass = (hasTurns: boolean): string => (hasTurns ? 'number' : 'number optional');

const WIDER_VERDICT = t`The verdict's range is a little wider, because it allows for having checked the scores more than once.`;

export function Ranking({ report }: { report: Report }): VNode {
  const { ranking, compared_cases, cases } = report;
  const ends = ranking.flatMap(({ interval }) => interval ?? []);
  const scale = scaleLinear(
    ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 100],
    [0, 1],
  ).nice(TICKS);
  const hasControl = ranking.some(({ control }) => control);
  const hasReplies = ranking.some(({ user_turns }) => typeof user_turns === 'number');
  const hasTurns = ranking.some(({ instructions }) => instructions);
  const gaps = ranking.flatMap(({ variant, turns_and_cost: gap }) =>
    gap ? { variant, ...gap } : [],
  );
  const dropped = ranking.filter((entry) => entry.dropped);
  const hasLooks = (report.verdict.confidence ?? 0) > 0.95;
  const hint = t`Each score is an average out of 100, on ${compared_cases} of ${cases.length} cases${dropped.length > 0 ? t` (for a dropped skill, only those that it ran)` : ''}. The likely range is where the true score most likely lies (95% sure). Two ranges can overlap even when one skill clearly wins, because the verdict compares them case by case.`;
  return (
    <Section title={t`Ranking`} hint={hasLooks ? `${hint} ${WIDER_VERDICT}` : hint}>
      <table class="ranking">
        <thead>
          <tr>
            <th class="number">#</th>
            <th>{t`Skill`}</th>
            <th class="number">{t`Score`}</th>
            <Axis scale={scale} />
            <RangeHead />
            {hasControl && <GainHead />}
            {hasReplies && (
              <th
                class="number optional"
                title={t`How often the user had to reply, for one answer`}
              >{t`Replies`}</th>
            )}
            {hasTurns && (
              <th
                class="number"
                title={t`The average number of turns for one answer`}
              >{t`Turns`}</th>
            )}
            <th
              class={costClass(hasTurns)}
              title={t`What its answers cost, without the judge`}
            >{t`Cost`}</th>
            <th class="number optional" title={t`The average time for one answer`}>{t`Time`}</th>
          </tr>
        </thead>
        <tbody>
          {ranking.map((entry) => (
            <Row
              key={entry.variant}
              entry={entry}
              scale={scale}
              hasControl={hasControl}
              hasReplies={hasReplies}
              hasTurns={hasTurns}
            />
          ))}
        </tbody>
      </table>
      {gaps.length > 0 && (
        <ul class="plain drops" aria-label={t`Turns and cost`}>
          {gaps.map(({ variant, sentence }) => (
            <li key={variant}>{sentence}</li>
          ))}
        </ul>
      )}
      {(report.spared !== null || dropped.length > 0) && (
        <ul class="plain faint drops" aria-label={t`Skills dropped early`}>
          {report.spared && <li>{report.spared.sentence}</li>}
          {dropped.map((entry) => (
            <li key={entry.variant}>
              {entry.label}: {entry.dropped?.reason}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Row({
  entry,
  scale,
  hasControl,
  hasReplies,
  hasTurns,
}: {
  entry: RankedVariant;
  scale: Scale;
  hasControl: boolean;
  hasReplies: boolean;
  hasTurns: boolean;
}): VNode {
  const { avg_score: score, interval, lift, dropped, avg_duration_ms: duration } = entry;
  return (
    <tr class={entry.control ? 'control' : dropped ? 'dropped' : undefined}>
      <td class="number faint">{score === null ? NONE : entry.rank}</td>
      <th scope="row">
        {entry.label}
        {!entry.control && hasOwnVersion(entry) && <small>{entry.skill_version}</small>}
        {dropped && <small>{t`dropped`}</small>}
      </th>
      <td class="number score">{figure(score)}</td>
      <Plot scale={scale} mean={score} interval={interval} />
      <td class="number faint">
        {interval ? intervalInWords(interval, entry.scored_cases) : NONE}
      </td>
      {hasControl && (
        <td class="number">
          {lift && (
            <>
              {signed(lift.mean)}{' '}
              <span class="faint optional">
                ({gapIntervalInWords(lift.interval, entry.scored_cases, figure)})
              </span>
            </>
          )}
        </td>
      )}
      {hasReplies && <td class="number optional">{figure(entry.user_turns)}</td>}
      {hasTurns && <td class="number">{figure(entry.agent?.avg_turns ?? null)}</td>}
      <td class={costClass(hasTurns)}>{entry.cost_usd > 0 ? money(entry.cost_usd) : NONE}</td>
      <td class="number optional">{duration === null ? NONE : `${figure(duration / 1000)} s`}</td>
    </tr>
  );
}

/** A draft has none, and the label of an earlier version has it already. */
const hasOwnVersion = ({ label, skill_version }: RankedVariant): boolean =>
  skill_version !== 'draft' && !label.includes(`(${skill_version})`);
