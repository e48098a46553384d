import { term } from '../../base/terms';
import { dollars, listOf, oneLine, plural, signed } from '../../base/text';
import type { Lines } from '../../formats';
import {
  type Analysis,
  type Candidate,
  type CandidateRow,
  type DraftSummary,
  effectInWords,
  type IterationReport,
  type Part,
  type Segment,
  type SegmentReport,
} from '../../improve';
import { titleOf } from '../compare/report-text';
import { type Column, indented, paragraphs, table, toTheMinute, withNotes } from '../layout';

export const linesText = ([first, last]: Lines): string =>
  first === last ? `${first}` : `${first}-${last}`;

export function partTable<Row extends Part>(parts: readonly Row[], ...more: Column<Row>[]): string {
  return table<Row>(
    [
      { title: '#', cell: ({ number }) => String(number), right: true },
      { title: 'Lines', cell: ({ lines }) => linesText(lines) },
      { title: 'Tokens', cell: ({ tokens }) => String(tokens), right: true },
      ...more,
      { title: 'Text', cell: ({ text }) => oneLine(text, 48) },
    ],
    parts,
  );
}

export function segmentsText({ segments, sentence, whole, problems }: SegmentReport): string {
  const listing = partTable<Segment>(
    segments,
    { title: 'Points added (likely range)', cell: effectInWords },
    { title: 'Finding', cell: ({ note }) => note },
  );
  const lines = [
    sentence,
    whole?.adds_up &&
      `The whole skill scored ${whole.score.toFixed(1)}. Adding up its parts gives ${whole.predicted.toFixed(1)}.`,
    whole &&
      segments.some(({ divisible }) => divisible) &&
      'To divide a part further, measure again with --within and its lines.',
  ];
  return `${listing}\n\n${withNotes(lines.filter(Boolean).join('\n'), problems)}`;
}

export function analysisText(analysis: Analysis): string {
  const { leads, advantage_segments, issues, problems, raw, cases } = analysis;
  const nameOf = (key: string): string =>
    leads.find(({ dimension }) => dimension === key)?.name ?? key;
  const leaders = table(
    [
      { title: `On ${cases} cases (none held back)`, cell: ({ name }) => name },
      { title: 'Leader', cell: ({ skill_name }) => skill_name },
      { title: 'Lead', cell: ({ lead }) => (lead === null ? '' : signed(lead)), right: true },
      { title: '', cell: ({ within_noise }) => (within_noise ? 'could be luck' : '') },
    ],
    leads,
  );
  const segments = advantage_segments.map(
    ({ id, skill_name, lines, type, dimension, content, reason }) =>
      [
        oneLine(
          `${id}  ${skill_name}, line ${linesText(lines)}: ${type}, for ${nameOf(dimension)}`,
        ),
        indented(content, '  | '),
        `  ${oneLine(reason, 1000)}`,
      ].join('\n'),
  );
  const weaknesses = issues.map(({ skill_name, lines, dimension, description }) =>
    oneLine(
      `- ${skill_name}, ${lines ? `line ${linesText(lines)}, ` : ''}${nameOf(dimension)}: ${description}`,
      1000,
    ),
  );
  const sections = [
    leaders,
    segments.length > 0 && "Strong passages, in the model's opinion. To measure them: assay parts",
    ...segments,
    weaknesses.length > 0 && ['Weaknesses', ...weaknesses].join('\n'),
    raw !== null && `The model's last reply could not be used:\n${indented(raw)}`,
  ];
  return withNotes(paragraphs(...sections), problems);
}

export function candidateTable(candidates: readonly Candidate[]): string {
  if (candidates.length === 0)
    return 'No passages yet. Run "assay analyze" or "assay parts", or name your own with --keep.';
  return table(
    [
      { title: 'Id', cell: ({ id }) => id },
      { title: 'Kept', cell: ({ kept }) => (kept ? 'yes' : '') },
      { title: 'Skill', cell: ({ label }) => label },
      { title: 'Text', cell: ({ text }) => oneLine(text, 48) },
      { title: 'Why', cell: ({ note }) => note },
    ],
    candidates,
  );
}

export function draftTable(drafts: readonly DraftSummary[]): string {
  if (drafts.length === 0) return 'No drafts yet. Make one with "assay recompose" or "assay trim".';
  return table(
    [
      { title: '#', cell: ({ number }) => String(number), right: true },
      { title: 'How', cell: ({ method }) => method },
      { title: 'Tokens', cell: ({ tokens }) => String(tokens), right: true },
      { title: 'Created (UTC)', cell: ({ created_at }) => toTheMinute(created_at) },
      { title: 'Status', cell: ({ status }) => status },
    ],
    drafts,
  );
}

const RESULTS: Record<CandidateRow['fate'], string> = {
  source: 'starting point',
  champion: 'best version so far',
  led: 'was the best for a while',
  kept: 'best on at least one case',
  beaten: 'no better',
  dropped: 'dropped early',
  rejected: 'rejected without a test',
  testing: 'being tested',
};

export function iterationText(report: IterationReport): string {
  const { project, sentence, progress, candidates, best, sealed, usage } = report;
  const id = oneLine(project.id).slice(0, 8);
  const labelOf = (key: string | null): string =>
    candidates.find((one) => one.id === key)?.label ?? '';
  const rows = table<CandidateRow>(
    [
      { title: 'Version', cell: ({ label }) => label },
      { title: 'From', cell: ({ parent }) => labelOf(parent) },
      { title: 'Approach', cell: ({ strategy }) => (strategy ? term(strategy) : '') },
      { title: 'Score', cell: ({ avg_score }) => avg_score?.toFixed(1) ?? '', right: true },
      { title: 'Tokens', cell: ({ tokens }) => String(tokens), right: true },
      { title: 'Result', cell: ({ fate }) => RESULTS[fate] },
      { title: 'Edit', cell: ({ objection, summary }) => objection ?? summary },
    ],
    candidates,
  );
  const worse = sealed.worse.map(({ title }) => oneLine(title, 40));
  return paragraphs(
    titleOf(project),
    `${rows}\nThese scores come from the cases that were used to choose the best version, so its score here is probably too high.`,
    [
      oneLine(sentence, 1000),
      worse.length > 0 && `Held-back cases that got worse: ${listOf(worse)}.`,
    ]
      .filter(Boolean)
      .join('\n'),
    best.draft !== null &&
      `The best version so far, ${oneLine(best.label)}, is draft ${best.draft}: assay draft show|save|apply ${id} --draft ${best.draft}`,
    `Iteration ${report.iteration}: ${progress} ${plural(usage.calls, 'call')}, ${dollars(usage.cost_usd)}${project.simulated ? ' simulated' : ''}.`,
  );
}
