import type { Audit, BlindAnswer, HeadToHead } from '../../audit';
import { oneLine, plural } from '../../base/text';
import type { Report } from '../../compare';
import { indented, paragraphs, table, withNotes } from '../layout';

const TITLES = [
  ['user', 'Agreement with you'],
  ['execution', 'Agreement with running the code'],
  ['noise', 'Repeat noise'],
  ['length', 'Length bias'],
] as const;
const STATUSES = { good: 'fine', warning: 'WARNING', unknown: 'not known' };

export function auditText(audit: Audit, { id, read_only }: Report['project']): string {
  const findings = TITLES.map(
    ([key, title]) => `${title}: ${STATUSES[audit[key].status]}\n  ${audit[key].sentence}`,
  );
  const name = oneLine(id).slice(0, 8);
  const steps = [
    !audit.user.blind && `To grade blind: assay grade ${name}`,
    audit.probed === 0 && `To probe the judge: assay audit ${name} --probe`,
  ];
  const next = audit.judged > 0 && !read_only ? steps.filter(Boolean).join('\n') : '';
  return withNotes(paragraphs(...findings, next), audit.problems);
}

export function headToHeadText({ a, b, cases, sentence, swayed_by_order }: HeadToHead): string {
  const labelOf = (key: string | null): string =>
    [a, b].find(({ variant }) => variant === key)?.label ?? 'tie';
  const listing = table(
    [
      { title: 'Case', cell: ({ name }) => name },
      { title: 'Better', cell: ({ winner }) => labelOf(winner) },
      { title: `Why (A is ${oneLine(a.label, 30)})`, cell: ({ reason }) => reason },
    ],
    cases,
  );
  const order = `In ${plural(swayed_by_order, 'case')} the choice flipped with the order, which counts as a tie.`;
  return withNotes(`${listing}\n\n${oneLine(sentence, 600)}`, swayed_by_order > 0 ? [order] : []);
}

export function blindText({ input, expected, assertions, rubric, output }: BlindAnswer): string {
  const parts = {
    Input: input,
    Expected: [expected, ...assertions.map((text) => `- ${text}`)].join('\n').trim(),
    Rubric: rubric.map(({ name, max }) => `${name} ${max}`).join(', '),
    Answer: output,
  };
  return Object.entries(parts)
    .filter(([, text]) => text)
    .map(([title, text]) => `${title}:\n${indented(text)}`)
    .join('\n\n');
}
