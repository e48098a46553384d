import { printable } from '../../base/text';
import { round } from '../../base/values';
import type { AnswerDetail, CaseDetail, RankedVariant, Report } from '../../compare/report/report';
import { defuse, EXCEL_CELL_LENGTH, spreadsheetOf } from '../../formats/cells';
import type { ReportFile } from '../report';

type Column = [
  title: string,
  cell: (answer: AnswerDetail, detail: CaseDetail) => string | number | boolean | undefined,
];

function columnsOf({ ranking, dimensions, project }: Report): Column[] {
  const skillOf = ({ variant }: AnswerDetail): RankedVariant | undefined =>
    ranking.find((one) => one.variant === variant);
  const failedChecks = ({ checks }: AnswerDetail): string[] =>
    checks.filter(({ passed }) => !passed).map(({ text }) => text);
  return [
    ['skill', (answer) => skillOf(answer)?.label],
    ['version', (answer) => skillOf(answer)?.skill_version],
    ['case_id', (_, { id }) => id],
    ['case', (_, { name }) => name],
    ['category', (_, { category }) => category],
    ['sealed', (_, { sealed }) => sealed],
    ['repeat', ({ repeat }) => repeat],
    ['state', ({ state }) => state],
    ['score', ({ score }) => (score === null ? '' : round(score, 1))],
    ...dimensions.map(({ key, name, max }): Column => [
      `${name} (of ${max})`,
      ({ grades }) => grades.find((grade) => grade.key === key)?.score,
    ]),
    ['failed_checks', (answer) => failedChecks(answer).join('\n')],
    ['reasons', ({ grades }) => grades.map(({ name, reason }) => `${name}: ${reason}`).join('\n')],
    ['note', ({ note }) => note],
    ['input', (_, { input }) => input],
    ['expected', (_, { expected }) => expected],
    ['output', ({ output }) => output],
    ['model', () => project.model],
    ['simulated', () => project.simulated],
    ['flaky', (answer, { id }) => skillOf(answer)?.flaky_cases.includes(id)],
    ['cut_for_judge', ({ cut_for_judge }) => cut_for_judge.join('\n')],
  ];
}

/** Excel breaks the row of a longer cell. One character is left for defusing it. */
function fitted(text: string): string {
  const plain = printable(text);
  return plain.length < EXCEL_CELL_LENGTH ? plain : `${plain.slice(0, EXCEL_CELL_LENGTH - 2)}…`;
}

/** One row for each result. */
export function toCsv({ report, details }: ReportFile): string {
  const columns = columnsOf(report);
  const head = columns.map(([title]) => title);
  const rows = details.flatMap((detail) =>
    detail.answers.map((answer) => columns.map(([, cell]) => cell(answer, detail))),
  );
  return spreadsheetOf(
    [head, ...rows].map((row) => row.map((cell) => defuse(fitted(String(cell ?? ''))))),
  );
}
