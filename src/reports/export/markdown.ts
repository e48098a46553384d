import { cellInWords } from '../../base/terms';
import {
  dollars,
  GAIN_EXPLAINED,
  intervalInWords,
  liftText,
  listOf,
  oneLine,
  RANGE_EXPLAINED,
  signed,
} from '../../base/text';
import type { Report } from '../../compare/report/report';
import type { Gate, ReportFile } from '../report';

const MOST_CASES = 10;

/** One line that renders as its own letters. The zero-width space keeps GitHub from seeing a mention or a link. */
function plain(text: string): string {
  return oneLine(text, 1000)
    .replace(/[\\`*_[\]<>|~&$!#]/g, '\\$&')
    .replace(/@|#(?=\d)|:(?=\S)|www(?=\.)/gi, '$&\u200B');
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [
    line(head.map(plain)),
    line(head.map(() => '---')),
    ...rows.map((row) => line(row.map(plain))),
  ].join('\n');
}

const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

/** Short enough for a comment on a pull request, whatever the size of the project. */
export function toMarkdown(
  { report, proof, facts }: Omit<ReportFile, 'details'>,
  gates: readonly Gate[],
): string {
  const { project, verdict, ranking, problems, usage } = report;
  const hasLift = ranking.some(({ lift }) => lift);
  const sections = [
    `## Skill Assay: ${plain(project.name)}`,
    project.simulated && '> **Simulated:** these results are not from a real model.',
    `**${plain(proof?.sentence ?? verdict.sentence)}**`,
    !proof && verdict.choice && plain(verdict.choice.sentence),
    verdict.much_worse.length > 0 &&
      plain(
        `It is much worse on ${listOf(
          verdict.much_worse.map(({ title, gap }) => `${title} (${signed(gap)})`),
          MOST_CASES,
        )}.`,
      ),
    gates
      .map(({ passed, sentence }) => `- **${passed ? 'Passed' : 'Failed'}:** ${plain(sentence)}`)
      .join('\n'),
    table(
      [
        'Rank',
        'Skill',
        'Score',
        'Likely range',
        'Cases',
        ...(hasLift ? ['Gain over no skill'] : []),
      ],
      ranking.map((row) => [
        String(row.rank),
        row.label,
        row.avg_score?.toFixed(1) ?? '',
        row.interval ? intervalInWords(row.interval, row.scored_cases) : '',
        String(row.scored_cases),
        ...(hasLift ? [liftText(row.lift, row.scored_cases)] : []),
      ]),
    ),
    hasLift ? `${RANGE_EXPLAINED} ${GAIN_EXPLAINED}` : RANGE_EXPLAINED,
    problems
      .map((problem) => `- Note: ${plain(problem)}`)
      .slice(0, MOST_CASES)
      .join('\n'),
    differing(report),
    folded(
      `Environment, ${usage.calls} calls, ${dollars(usage.cost_usd)}`,
      table(
        ['Setting', 'Value'],
        facts.map(({ label, value }) => [label, value]),
      ),
    ),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function differing({ cases, ranking }: Report): string {
  const rows = cases
    .map(({ title, cells }) => {
      const shown = ranking.map(({ variant }) => cells[variant] ?? { score: null });
      const known = shown.flatMap(({ score }) => score ?? []);
      return { title, shown, spread: Math.max(...known) - Math.min(...known) };
    })
    .filter(({ spread }) => spread > 0)
    .sort((a, b) => b.spread - a.spread)
    .slice(0, MOST_CASES)
    .map(({ title, shown }) => [oneLine(title, 80), ...shown.map(cellInWords)]);
  const head = ['Case', ...ranking.map(({ label }) => label)];
  return rows.length > 0 ? folded('The cases that differ most', table(head, rows)) : '';
}
