import { titleWithId } from '../../base/case-titles';
import { term } from '../../base/terms';
import {
  dollars,
  GAIN_EXPLAINED,
  intervalInWords,
  liftText,
  listOf,
  oneLine,
  plural,
  RANGE_EXPLAINED,
  signed,
} from '../../base/text';
import { healthInWords, type RankedVariant, type Report } from '../../compare';
import { CRITERIA } from '../../formats';
import { type Column, paragraphs, problemLines, SIMULATED, table } from '../layout';

const NONE = '-';
const figure = (value: number | null | undefined): string => value?.toFixed(1) ?? NONE;

/** The report as a person reads it: the ranking, the dimensions, then the verdict. */
export function reportText(
  report: Report,
  sentence = report.verdict.sentence,
  nextCommands: string[] = [],
): string {
  const { project, verdict, problems } = report;
  const others = verdict.differences.filter(
    ({ case_id }) => !verdict.much_worse.some((one) => one.case_id === case_id),
  );
  return paragraphs(
    titleOf(project),
    rankingTable(report),
    [RANGE_EXPLAINED, ...(report.ranking.some(({ lift }) => lift) ? [GAIN_EXPLAINED] : [])].join(
      '\n',
    ),
    report.ranking
      .flatMap(({ turns_and_cost: gap }) => (gap ? oneLine(gap.sentence, 500) : []))
      .join('\n'),
    raceText(report),
    dimensionTable(report),
    criteriaTable(report),
    executionTable(report),
    agentTable(report),
    [oneLine(sentence, 1000), ...others.map(differenceLine)].join('\n'),
    verdict.much_worse.length > 0 &&
      ['Where it is much worse:', ...verdict.much_worse.map(differenceLine)].join('\n'),
    verdict.choice?.sentence ?? '',
    verdict.next_step && [`Next: ${verdict.next_step.sentence}`, ...nextCommands].join('\n  '),
    problemLines('Note', problems).join('\n'),
    report.health.map((finding) => `About the cases: ${healthInWords(finding)}`).join('\n'),
    footer(report),
  );
}

const differenceLine = (one: Report['verdict']['differences'][number]): string =>
  `  ${oneLine(titleWithId({ ...one, id: one.case_id }), 60)} (${signed(one.gap)}): ${one.why}`;

export function titleOf({ name, simulated }: Report['project']): string {
  return oneLine(name) + (simulated ? SIMULATED : '');
}

function executionTable({ ranking }: Report): string {
  const rows = ranking.flatMap(({ label, execution }) =>
    execution ? { label, ...execution } : [],
  );
  const [first] = rows;
  if (!first) return '';
  const flaky: Column<typeof first> = {
    title: 'Flaky cases',
    cell: (row) => listOf(row.flaky_cases),
  };
  return table<typeof first>(
    [
      { title: 'Skill', cell: (row) => row.label },
      { title: 'Code passed', cell: (row) => `${row.passed} of ${row.runs}`, right: true },
      ...first.pass_at.map(({ k }, index) => ({
        title: k === 1 ? 'First try %' : `Within ${k} tries %`,
        cell: (row: typeof first) => figure(row.pass_at[index]?.percent),
        right: true,
      })),
      ...(rows.some((row) => row.flaky_cases.length > 0) ? [flaky] : []),
    ],
    rows,
  );
}

function agentTable({ ranking }: Report): string {
  const rows = ranking.flatMap(({ label, agent }) => (agent ? { label, ...agent } : []));
  if (rows.length === 0) return '';
  return table<(typeof rows)[number]>(
    [
      { title: 'Skill', cell: (row) => row.label },
      {
        title: 'Skill loaded',
        cell: ({ skill_loaded, runs }) =>
          skill_loaded === null ? NONE : `${skill_loaded} of ${runs}`,
        right: true,
      },
      { title: 'Average turns', cell: (row) => figure(row.avg_turns), right: true },
      { title: 'Average tool calls', cell: (row) => figure(row.avg_tool_calls), right: true },
      { title: 'Actions denied', cell: (row) => String(row.denials), right: true },
    ],
    rows,
  );
}

function raceText({ spared, ranking }: Report): string {
  const drops = ranking.flatMap(({ label, dropped }) =>
    dropped ? `  ${oneLine(`${label}: ${dropped.reason}`, 500)}` : [],
  );
  return [spared?.sentence ?? [], drops].flat().join('\n');
}

function rankingTable({ project, ranking, cases }: Report): string {
  const lift: Column<RankedVariant> = {
    title: 'Gain over no skill',
    cell: (row) => liftText(row.lift, row.scored_cases),
  };
  const replies: Column<RankedVariant> = {
    title: "User's replies",
    cell: (row) => figure(row.user_turns),
    right: true,
  };
  const turns: Column<RankedVariant> = {
    title: 'Turns',
    cell: (row) => figure(row.agent?.avg_turns),
    right: true,
  };
  return table(
    [
      { title: '#', cell: (row) => String(row.rank), right: true },
      { title: 'Skill', cell: (row) => row.label + (row.dropped ? ' (dropped)' : '') },
      { title: 'Score', cell: (row) => figure(row.avg_score), right: true },
      {
        title: 'Likely range',
        cell: (row) => (row.interval ? intervalInWords(row.interval, row.scored_cases) : NONE),
      },
      ...(ranking.some((row) => row.lift) ? [lift] : []),
      ...(ranking.some((row) => row.user_turns !== null) ? [replies] : []),
      { title: 'Cases', cell: (row) => `${row.scored_cases}/${cases.length}`, right: true },
      ...(ranking.some((row) => row.instructions) ? [turns] : []),
      {
        title: 'Cost',
        cell: (row) => (project.read_only ? NONE : dollars(row.cost_usd)),
        right: true,
      },
      {
        title: 'Time',
        cell: (row) =>
          row.avg_duration_ms === null ? NONE : `${figure(row.avg_duration_ms / 1000)} s`,
        right: true,
      },
    ],
    ranking,
  );
}

function dimensionTable({ ranking, dimensions, compared_cases }: Report): string {
  if (compared_cases === 0) return '';
  const rows = dimensions.map(({ key, name, max }) => ({
    name: `${name} /${max}`,
    of: (variant: RankedVariant): number | null => variant.score_breakdown[key] ?? null,
  }));
  if (ranking.some(({ checks_passed }) => checks_passed !== null))
    rows.push({ name: 'Checks passed %', of: (variant) => variant.checks_passed });
  return table<(typeof rows)[number]>(
    [
      { title: '', cell: (row) => row.name },
      ...ranking.map((variant) => ({
        title: oneLine(variant.label, 24),
        cell: (row: (typeof rows)[number]) => figure(row.of(variant)),
        right: true,
      })),
    ],
    rows,
  );
}

function criteriaTable({ ranking }: Report): string {
  const columns = CRITERIA.filter((criterion) =>
    ranking.some(({ criteria }) => criteria[criterion]),
  ).map((criterion) => ({
    title: `${criterion === 'outcome' ? 'General checks' : 'House rules'} passed % (and gain)`,
    cell: ({ criteria, scored_cases }: RankedVariant) =>
      `${figure(criteria[criterion]?.passed)} ${liftText(criteria[criterion]?.lift, scored_cases)}`,
  }));
  if (columns.length === 0) return '';
  return [
    table([{ title: 'Skill', cell: (row) => row.label }, ...columns], ranking),
    "General checks are what any user would want. House rules are one skill's own.",
  ].join('\n');
}

export function footer({ project, progress, usage, reused }: Report): string {
  const kind = usage.list_price_equivalent ? ' at list prices' : '';
  const cost = project.simulated
    ? `${dollars(usage.cost_usd)} simulated`
    : dollars(usage.cost_usd) + kind + (usage.cost_guessed ? ' (guessed by the CLI)' : '');
  const spent = project.read_only ? '' : `, ${plural(usage.calls, 'call')}, ${cost}`;
  const calls = reused.answers + reused.gradings;
  const reuse =
    calls > 0
      ? ` Reusing earlier results saved ${plural(calls, 'call')} (${dollars(reused.saved_usd)}); add --fresh to reuse none.`
      : '';
  const done = `${progress.done} of ${plural(progress.total, 'result')}`;
  return `Project ${oneLine(project.id).slice(0, 8)}, ${term(project.status)}: ${done}${spent}.${reuse}`;
}
