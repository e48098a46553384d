import { dollars, listOf, oneLine, plural } from '../../base/text';
import type { CandidateRow, IterationReport } from '../../improve';
import { titleOf } from '../compare/report-text';
import { table } from '../table';

export function iterationText(report: IterationReport): string {
  const { project, sentence, progress, candidates, best, sealed, usage } = report;
  const id = oneLine(project.id).slice(0, 8);
  const labelOf = (key: string | null): string =>
    candidates.find((one) => one.id === key)?.label ?? '';
  const rows = table<CandidateRow>(
    [
      { title: 'Text', cell: ({ label }) => label },
      { title: 'From', cell: ({ parent }) => labelOf(parent) },
      { title: 'Strategy', cell: ({ strategy }) => strategy ?? '' },
      { title: 'Score', cell: ({ avg_score }) => avg_score?.toFixed(1) ?? '', right: true },
      { title: 'Tokens', cell: ({ tokens }) => String(tokens), right: true },
      { title: 'Fate', cell: ({ fate }) => fate },
      { title: 'Edit', cell: ({ objection, summary }) => objection ?? summary },
    ],
    candidates,
  );
  const worse = sealed.worse.map(({ name }) => oneLine(name, 40));
  return [
    titleOf(project),
    `${rows}\nThese scores are from the cases that chose the champion, so they flatter it.`,
    [oneLine(sentence, 1000), worse.length > 0 && `Sealed cases that got worse: ${listOf(worse)}.`]
      .filter(Boolean)
      .join('\n'),
    best.draft !== null &&
      `The champion, ${oneLine(best.label)}, is draft ${best.draft}: assay draft show|save|apply ${id} --draft ${best.draft}`,
    `Iteration ${report.iteration}: ${progress} ${plural(usage.calls, 'call')}, ${dollars(usage.cost_usd)}${project.simulated ? ' simulated' : ''}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
