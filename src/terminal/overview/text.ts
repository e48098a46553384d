import {
  dollars,
  GAIN_EXPLAINED,
  intervalInWords,
  liftText,
  oneLine,
  plural,
  RANGE_EXPLAINED,
} from '../../base/text';
import { groupBy } from '../../base/values';
import { casesInWords } from '../../compare';
import { needsInWords, type QuotedSkill } from '../../formats';
import {
  type Board,
  type BoardRow,
  FINDING_WORDS,
  type SkillStanding,
  withStaleness,
} from '../../reports';
import { paragraphs, SIMULATED, table } from '../layout';

/** The lines of a check's quote that go through its skills. */
export function quotedSkillsText(skills: readonly QuotedSkill[]): string[] {
  if (skills.length === 0) return [];
  const listing = table<QuotedSkill>(
    [
      { title: 'Skill', cell: namerOf(skills) },
      { title: 'Mode', cell: ({ mode }) => mode },
      { title: 'Runs', cell: casesInWords, right: true },
      { title: 'Cost', cell: ({ cost_usd }) => dollars(cost_usd), right: true },
      { title: 'Needs', cell: ({ needs }) => needsInWords(needs), widest: 600 },
    ],
    skills,
  );
  return ['', listing, ''];
}

export function standingsText(skills: readonly SkillStanding[]): string {
  if (skills.length === 0) return 'No skills.';
  const listing = table<SkillStanding>(
    [
      { title: 'Skill', cell: namerOf(skills) },
      {
        title: 'Finding',
        cell: (skill) => withStaleness(FINDING_WORDS[skill.finding], skill),
      },
      { title: 'Gain over no skill', cell: ({ lift, cases }) => liftText(lift, cases) },
      { title: 'Cases', cell: ({ cases }) => (cases > 0 ? String(cases) : ''), right: true },
      { title: 'Tokens', cell: ({ tokens }) => String(tokens), right: true },
      ...(skills.some(({ usage }) => usage)
        ? [
            {
              title: 'Uses',
              cell: ({ usage }: SkillStanding) => String(usage?.uses ?? ''),
              right: true,
            },
          ]
        : []),
      { title: 'Mode', cell: ({ mode }) => mode },
      { title: 'Next step', cell: ({ next_step }) => next_step.sentence, widest: 400 },
    ],
    skills,
  );
  const lint = skills.flatMap(({ name, lint: findings, warnings }) =>
    [
      ...findings.map(({ severity, message }) => `${severity}: ${message}`),
      ...warnings.map((warning) => `note: ${warning}`),
    ].map((line) => oneLine(`${name}: ${line}`, 600)),
  );
  return paragraphs(listing, skills.some(({ lift }) => lift) && GAIN_EXPLAINED, lint.join('\n'));
}

export function boardsText(boards: readonly Board[]): string {
  if (boards.length === 0) return 'No finished comparison fits.';
  return paragraphs(...boards.map(boardText), `${RANGE_EXPLAINED}\n${GAIN_EXPLAINED}`);
}

function boardText(board: Board): string {
  const { baselines, cases, mode, model, judge_model, simulated, made_by, rows } = board;
  const names = baselines.map(({ name, version }) => `${name} ${version}`).join(', ');
  const title = `${names}: ${plural(cases, 'case')}, ${mode} mode, ${model}, judged by ${judge_model}${board.judge_effort === board.effort ? '' : ` at ${board.judge_effort} effort`}`;
  const mark = simulated ? SIMULATED : made_by ? '  [from SkillManager]' : '';
  const listing = table<BoardRow>(
    [
      {
        title: '#',
        cell: ({ rank, clearly_behind }) => `${rank}${rank > 1 && !clearly_behind ? '=' : ' '}`,
        right: true,
      },
      { title: 'Skill', cell: ({ label, version }) => `${label} ${version}` },
      { title: 'Score', cell: ({ score }) => score.mean.toFixed(1), right: true },
      {
        title: 'Likely range',
        cell: ({ score }) => intervalInWords(score.interval, cases),
      },
      { title: 'Gain over no skill', cell: ({ lift }) => liftText(lift, cases) },
      { title: 'Cost per answer', cell: ({ cost_usd }) => dollars(cost_usd), right: true },
      {
        title: 'Trend',
        cell: ({ trend }) =>
          trend.length > 1
            ? trend
                .slice(-4)
                .map(({ version, score }) => `${version} ${score.mean.toFixed(1)}`)
                .join(' > ')
            : '',
      },
      { title: 'Stale', cell: ({ stale }) => stale.join(', ') },
    ],
    rows,
  );
  const hasTies = rows.some(({ rank, clearly_behind }) => rank > 1 && !clearly_behind);
  return [
    oneLine(title, 300) + mark,
    listing,
    ...(hasTies ? ['= not clearly behind the leader'] : []),
  ].join('\n');
}

/** Skills that share a name are told apart by their plugin or folder. */
function namerOf(
  all: readonly { name: string }[],
): (skill: { name: string; group?: string | null | undefined }) => string {
  const shared = new Set(groupBy(all, ({ name }) => name).flatMap((same) => same[1]?.name ?? []));
  return ({ name, group }) => oneLine(name, 40) + (group && shared.has(name) ? ` (${group})` : '');
}
