import { groupBy, mean, round } from '../base/values';
import { shown } from '../compare/report/ranking';
import { dimensionsOf } from '../compare/report/summary';
import { matches } from '../library/catalogue';
import { estimateGap, estimateMean } from '../stats/interval';
import { linkTo } from './project-diff';
import type { Board, BoardFilter, BoardRow } from './report';
import type { DatedMeasurement, Survey } from './survey';

const DAY_MS = 24 * 60 * 60 * 1000;

/** One skill on one board: the measurement that is ranked, and one for each of its versions. */
interface Career {
  latest: DatedMeasurement;
  versions: DatedMeasurement[];
}

/** The boards with the newest results come first. A filter hides rows, and changes no rank. */
export function leaderboard(survey: Survey, filter: BoardFilter = {}): Board[] {
  return boardsIn(survey).flatMap((measurements) => {
    const careers = careersIn(measurements);
    const [leader] = careers;
    if (!leader) return [];
    const control = measurements.find((one) => one.control)?.control;
    const rows = careers.flatMap((career, index) =>
      fits(survey, career.latest, filter)
        ? { rank: index + 1, ...rowOf(career, leader.latest, control) }
        : [],
    );
    return rows.length > 0 ? boardOf(leader.latest, rows, control) : [];
  });
}

/** The measurements behind the stale rows. */
export function staleMeasurements(survey: Survey, filter: BoardFilter = {}): DatedMeasurement[] {
  return boardsIn(survey)
    .flatMap(careersIn)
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

/** A git revision comes before the versions of the library. */
const orderOf = ({ ranked }: DatedMeasurement): number =>
  Number(/^v(\d+)$/.exec(ranked.skill_version)?.[1] ?? 0);

/** The best first. Of a version's measurements the newest counts, never the best. */
function careersIn(measurements: DatedMeasurement[]): Career[] {
  return groupBy(measurements, ({ ranked }) => `${ranked.skill_id} ${ranked.hooks ?? ''}`)
    .flatMap((own) => {
      const versions = groupBy(own, ({ skillHash }) => skillHash)
        .flatMap(([newest]) => newest ?? [])
        .reverse()
        .sort((a, b) => orderOf(a) - orderOf(b));
      const latest = versions.find(({ stale }) => !stale.includes('skill')) ?? versions.at(-1);
      return latest && !latest.isSuperseded ? { latest, versions } : [];
    })
    .sort((a, b) => mean(b.latest.scores) - mean(a.latest.scores));
}

function fits(
  { skills }: Survey,
  { ranked, project, stale }: DatedMeasurement,
  filter: BoardFilter,
): boolean {
  const { name = '', tag, purpose, baseline, days = Infinity, freshness } = filter;
  const entry = skills.find(({ id }) => id === ranked.skill_id);
  const isNamed = ({ ref_id, name: own }: { ref_id: string; name: string }): boolean =>
    ref_id === baseline || own.toLowerCase() === baseline?.toLowerCase();
  return (
    !entry?.archived &&
    ranked.skill_name.toLowerCase().includes(name.toLowerCase()) &&
    (entry ? matches(entry, { tags: tag ? [tag] : [], purpose }) : !tag && !purpose) &&
    (!baseline || project.config.baselines.some(isNamed)) &&
    Date.now() - Date.parse(project.config.created_at) <= days * DAY_MS &&
    (!freshness || (freshness === 'stale') === stale.length > 0)
  );
}

function rowOf(
  { latest, versions }: Career,
  leader: DatedMeasurement,
  anyControl: number[] | undefined,
): Omit<BoardRow, 'rank'> {
  const { ranked, scores, project, tokens, stale, control = anyControl } = latest;
  const gap = estimateGap(leader.scores, scores, Math.min(leader.risk, latest.risk));
  return {
    skill_id: ranked.skill_id,
    label: ranked.skill_name + (ranked.hooks ? ` + ${ranked.hooks}` : ''),
    version: ranked.skill_version,
    score: shown(estimateMean(scores)),
    lift: control ? shown(estimateGap(scores, control)) : null,
    clearly_behind: gap.interval[0] > 0,
    score_breakdown: ranked.score_breakdown,
    cost_usd: round(ranked.cost_usd / (ranked.scored_cases * project.config.repeats), 6),
    tokens,
    trend: versions.map((one) => ({
      version: one.ranked.skill_version,
      score: shown(estimateMean(one.scores)),
    })),
    stale,
    project: linkTo(project),
  };
}

function boardOf(
  { board, project: { config }, scores }: DatedMeasurement,
  rows: BoardRow[],
  control: number[] | undefined,
): Board {
  const { model, judge_model, effort } = config.cli_config;
  return {
    key: board,
    baselines: config.baselines.map(({ ref_id: id, name, version }) => ({ id, name, version })),
    cases: scores.length,
    mode: config.agent ? 'agent' : 'prompt',
    model,
    judge_model,
    effort,
    simulated: config.simulated,
    made_by: config.made_by ?? null,
    dimensions: dimensionsOf(config),
    control: control ? shown(estimateMean(control)) : null,
    rows,
  };
}
