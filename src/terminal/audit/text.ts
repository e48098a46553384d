import { type Audit, type BlindAnswer, type HeadToHead, TRIAL_CASES } from '../../audit';
import { oneLine, plural } from '../../base/text';
import type { Report } from '../../compare';
import type { JudgeChoice } from '../../workspace';
import { indented, paragraphs, table, withNotes } from '../layout';

const TITLES = [
  ['user', 'Agreement with you'],
  ['execution', 'Agreement with running the code'],
  ['noise', 'Same score when asked again'],
  ['length', 'Fair to short and long answers'],
] as const;
const STATUSES = { good: 'fine', warning: 'WARNING', unknown: 'not known' };

export function auditText(audit: Audit, { id, read_only, simulated }: Report['project']): string {
  const findings = TITLES.map(
    ([key, title]) => `${title}: ${STATUSES[audit[key].status]}\n  ${audit[key].sentence}`,
  );
  const trials = audit.other_judges.map(
    ({ model, effort, status, sentence }) =>
      `${oneLine(model)} at ${effort} effort as the judge: ${STATUSES[status]}\n  ${oneLine(sentence, 900)}`,
  );
  const [latest] = audit.other_judges;
  const name = oneLine(id).slice(0, 8);
  const steps = [
    !audit.user.blind && `To grade some answers yourself: assay grade ${name}`,
    audit.probed === 0 && `To test the judge on a sample: assay audit ${name} --probe`,
    !latest &&
      !audit.no_other_judge &&
      `To try a cheaper judge: assay audit ${name} --cheaper-judge`,
    latest?.status === 'unknown' &&
      latest.cases_left > 0 &&
      `To try it on more cases: assay audit ${name} --cheaper-judge ${latest.model} --judge-effort ${latest.effort} --cases ${latest.cases + TRIAL_CASES}`,
    !simulated &&
      audit.best_judge &&
      !audit.is_adopted &&
      `To use the cheaper judge from now on: assay audit ${name} --adopt`,
  ];
  const next = audit.judged > 0 && !read_only ? steps.filter(Boolean).join('\n') : '';
  return withNotes(paragraphs(...findings, ...trials, next), audit.problems);
}

export function adoptedText({ model, effort, file }: JudgeChoice & { file: string }): string {
  return `New comparisons are now judged by ${model} at ${effort} effort, and their scores are ranked apart from the earlier ones.\nTo undo this, edit ${file}.`;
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
  const order = `In ${plural(swayed_by_order, 'case')} the judge changed its choice when the answers swapped places, which counts as a tie.`;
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
