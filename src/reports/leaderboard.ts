import { groupBy, mean, round } from '../base/values';
import { shown } from '../compare/report/ranking';
import { dimensionsOf } from '../compare/report/summary';
import { matches } from '../library/catalogue';
import { estimateGap, estimateMean } from '../stats/interval';
import { judgeOf } from '../workspace/projects/project-config';
import { type Career, careersIn } from './careers';
import { linkTo } from './project-diff';
import type { Board, BoardFilter, BoardRow } from './report';
import { controlsOf, type DatedMeasurement, type Survey } from './survey';

const DAY_MS = 24 * 60 * 60 * 1000;

/** The boards with the newest results come first. A filter hides rows, and changes no rank. */
export function leaderboard(survey: Survey, filter: BoardFilter = {}): Board[] {
  const controls = controlsOf(survey.measurements);
  return boardsIn(survey).flatMap((measurements) => {
    const careers = rankedIn(measurements);
    const [leader] = careers;
    if (!leader) return [];
    const control = controls.get(leader.latest.board)?.scores;
    const rows = careers.flatMap((career, index) =>
      fits(survey, career.latest, filter)
        ? { rank: index + 1, ...rowOf(career, leader.latest) }
        : [],
    );
    return rows.length > 0 ? boardOf(leader.latest, rows, control) : [];
  });
}

/** The measurements behind the stale rows. */
export function staleMeasurements(survey: Survey, filter: BoardFilter = {}): DatedMeasurement[] {
  return boardsIn(survey)
    .flatMap(rankedIn)
    .map(({ latest }) => latest)
    .filter((measurement) => fits(survey, measurement, { ...filter, freshness: 'stale' }));
}

/** A score that the test held back is no rank. */
function boardsIn({ measurements }: Survey): DatedMeasurement[][] {
  return groupBy(
    measurements.filter(({ untestable }) => !untestable),
    ({ board }) => board,
  );
}

/** The best first. */
function rankedIn(board: DatedMeasurement[]): Career[] {
  return careersIn(board)
    .filter(({ latest }) => !latest.isSuperseded)
    .sort((a, b) => mean(b.latest.scores) - mean(a.latest.scores));
}

function fits(
  { skills }: Survey,
  { ranked, project, stale, name: skillName }: DatedMeasurement,
  filter: BoardFilter,
): boolean {
  const { name = '', tag, purpose, baseline, days = Infinity, freshness } = filter;
  const entry = skills.find(({ id }) => id === ranked.skill_id);
  const isNamed = ({ ref_id, name: own }: { ref_id: string; name: string }): boolean =>
    ref_id === baseline || own.toLowerCase() === baseline?.toLowerCase();
  return (
    !entry?.archived &&
    skillName.toLowerCase().includes(name.toLowerCase()) &&
    (entry ? matches(entry, { tags: tag ? [tag] : [], purpose }) : !tag && !purpose) &&
    (!baseline || project.config.baselines.some(isNamed)) &&
    Date.now() - Date.parse(project.config.created_at) <= days * DAY_MS &&
    (!freshness || (freshness === 'stale') === stale.length > 0)
  );
}

function rowOf({ latest, versions }: Career, leader: DatedMeasurement): Omit<BoardRow, 'rank'> {
  const { ranked, scores, project, tokens, stale, name, version, lift } = latest;
  const gap = estimateGap(leader.scores, scores, Math.min(leader.risk, latest.risk));
  return {
    skill_id: ranked.skill_id,
    label: name + (ranked.hooks ? ` + ${ranked.hooks}` : ''),
    version,
    score: shown(estimateMean(scores)),
    lift: lift ? shown(lift) : null,
    clearly_behind: gap.interval[0] > 0,
    score_breakdown: ranked.score_breakdown,
    cost_usd: round(ranked.cost_usd / (ranked.scored_cases * project.config.repeats), 6),
    tokens,
    trend: versions.map((one) => ({
      version: one.version,
      score: shown(estimateMean(one.scores)),
    })),
    stale,
    project: linkTo(project),
  };
}

function boardOf(
  { board, project: { config }, scores, baselines }: DatedMeasurement,
  rows: BoardRow[],
  control: number[] | undefined,
): Board {
  const { model, judge_model, effort } = config.cli_config;
  return {
    key: board,
    baselines: baselines.map(({ id, name, version }) => ({ id, name, version })),
    cases: scores.length,
    mode: config.agent ? 'agent' : 'prompt',
    model,
    judge_model,
    effort,
    judge_effort: judgeOf(config.cli_config).effort,
    simulated: config.simulated,
    made_by: config.made_by ?? null,
    dimensions: dimensionsOf(config),
    control: control ? shown(estimateMean(control)) : null,
    rows,
  };
}
