import { oneLine } from '../../base/text';
import type { Rate, SkillTriggers, TriggerMiss, TriggerReport } from '../../triggers';
import { paragraphs, problemLines, table } from '../layout';

const rateText = (rate: Rate): string =>
  rate ? `${rate.percent.toFixed(0)}% (${rate.interval.join(' to ')})` : '-';

export function triggersText({ sentence, triggers, problems }: TriggerReport): string {
  return paragraphs(
    table<SkillTriggers>(
      [
        { title: 'Skill', cell: (row) => row.label },
        { title: 'Loads when it should', cell: (row) => rateText(row.recall) },
        { title: 'Right when it loads', cell: (row) => rateText(row.precision) },
        { title: 'Loads by mistake', cell: (row) => rateText(row.false_alarms) },
        { title: 'Queries', cell: (row) => String(row.scored_queries), right: true },
      ],
      triggers,
    ),
    'In brackets is the likely range: where the true percentage most likely lies (95% sure).',
    ...triggers.flatMap((one) => [missesText(one), rivalsText(one)]),
    oneLine(sentence, 2000),
    problemLines('Note', problems).join('\n'),
  );
}

function missesText({ label, misses }: SkillTriggers): string {
  if (misses.length === 0) return '';
  return table<TriggerMiss>(
    [
      { title: 'Case', cell: (row) => row.case_id },
      { title: `${oneLine(label, 30)} got wrong`, cell: (row) => oneLine(row.query, 60) },
      { title: 'Should load', cell: (row) => (row.should_trigger ? 'yes' : 'no') },
      { title: 'Loaded', cell: (row) => `${row.loaded} of ${row.runs}` },
      { title: 'Loaded instead', cell: (row) => row.taken_by.join(', ') },
    ],
    misses,
  );
}

function rivalsText({ label, rivals }: SkillTriggers): string {
  if (rivals.length === 0) return '';
  return table<SkillTriggers['rivals'][number]>(
    [
      { title: 'Other skill', cell: (row) => row.name },
      {
        title: `Took queries of ${oneLine(label, 30)}`,
        cell: (row) => String(row.own_queries),
        right: true,
      },
      { title: 'Took others', cell: (row) => String(row.other_queries), right: true },
    ],
    rivals,
  );
}
