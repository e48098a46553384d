import { messageOf } from '../base/errors';
import { hashOf } from '../base/hash';
import { estimateTokens } from '../base/text';
import { riskOf, roundOf } from '../compare/course';
import { CONTROL, type Trial, type Variant } from '../compare/design';
import { joinNeeds, needsOfCases, providedTo } from '../compare/fairness/needs';
import { blocksOf, untestableIn } from '../compare/fairness/untestable';
import { kindOf } from '../compare/kinds';
import { healthInWords } from '../compare/report/health';
import { passRates } from '../compare/report/ranking';
import type { NextStep, RankedVariant, Untestable } from '../compare/report/report';
import { ScoreTable } from '../compare/report/score-table';
import { summarise } from '../compare/report/summary';
import { ResultStore } from '../compare/result-store';
import { countingOf } from '../compare/scheme';
import type { Need, NeedKind } from '../formats/needs/need';
import { filesKey } from '../formats/packs';
import { surroundingsKey } from '../formats/surroundings/fields';
import type { BaselineBody } from '../workspace/asset-kinds';
import {
  isReadOnly,
  listProjects,
  type Project,
  readBaselines,
} from '../workspace/projects/project';
import { ownEffortKey } from '../workspace/projects/project-config';
import { reviewsOf } from '../workspace/projects/records';
import type { Workspace } from '../workspace/workspace';
import { frozenHashes } from './environment';
import { type Headline, headlineOf } from './finding';
import type { FrozenItem } from './version-names';

/** How a variant did on each case, in an order that is the same across the board. */
export interface CaseScores {
  scores: number[];
  /** For the cases that mark checks as outcomes: the percentage of those that passed. */
  outcomes: number[];
}

/** How one skill did in one finished comparison. */
export interface Measurement extends CaseScores {
  project: Project;
  /** The same for measurements that may be ranked together. */
  board: string;
  ranked: RankedVariant;
  /** Set when the control ran beside it. */
  control: CaseScores | undefined;
  risk: number;
  tokens: number;
  skillHash: string;
  baselines: FrozenItem[];
  /** What its cases and its answers showed it to need. */
  needs: Need[];
  provided: NeedKind[];
  /** Set when its scores say nothing fair of it. */
  untestable: Untestable | undefined;
  /** All that the project's own report warns of. */
  warnings: string[];
  /** It is a check that has had only its first rounds. */
  isFirstLook: boolean;
  /** How the project came out. */
  headline: Headline | undefined;
  /** What its verdict advises. */
  nextStep: NextStep | null;
}

/** A finished project changes only with its `config.json` or its reviews. */
const known = new Map<string, { stamp: string; measurements: Measurement[] }>();

/** Studies, shards and spot checks answer other questions. */
export function isWholeComparison({ config }: Project): boolean {
  return kindOf(config).comparesSkills && !config.shard && !config.spot_check;
}

/** Whether it is a real test of this skill alone against the control. */
export function isCheckOf(project: Project, skillId: string): boolean {
  const { control, simulated, skills } = project.config;
  const isAlone = skills.length === 1 && skills[0]?.ref_id === skillId;
  return isWholeComparison(project) && control && !simulated && isAlone;
}

function isFirstLook(project: Project): boolean {
  const { status, race, skills } = project.config;
  const isOpen = status !== 'completed' && race !== undefined && race.closed > 0 && !race.over;
  return isOpen && isCheckOf(project, skills[0]?.ref_id ?? '');
}

/** The newest first. A project that cannot be read is named in `problems`. */
export async function measurementsIn(
  workspace: Workspace,
): Promise<{ measurements: Measurement[]; problems: string[] }> {
  const { items, broken } = await listProjects(workspace);
  const [measurements, problems] = [[] as Measurement[], broken.map(({ problem }) => problem)];
  for (const project of items.filter(isWholeComparison)) {
    if (project.config.status !== 'completed' && !isFirstLook(project)) continue;
    try {
      const stamp = hashOf(project.config, [...(await reviewsOf(project.dir).all()).found]);
      let found = known.get(project.dir);
      if (found?.stamp !== stamp) found = { stamp, measurements: await measurementsOf(project) };
      known.set(project.dir, found);
      measurements.push(...found.measurements);
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { measurements, problems };
}

function caseHash({ testCase, checks, rubric, rubricWeight, repository }: Trial): string {
  return hashOf(
    testCase.input,
    filesKey(testCase.files),
    testCase.expected_output,
    checks,
    rubric,
    rubricWeight,
    ...surroundingsKey(testCase),
    ...(repository ? [repository.commit] : []),
  );
}

/** Over all that a SkillManager score rests on. Its files also hold dates and second ids, which change by themselves. */
export function inheritedCasesHash({ cases }: BaselineBody): string {
  return hashOf(
    cases.map(({ input, expected_output, checks, files }) => [
      input,
      expected_output,
      checks,
      files.length,
    ]),
  );
}

/** A skill that a race dropped ran too few cases to be ranked, and one on another model belongs on no board of this project's. */
async function measurementsOf(project: Project): Promise<Measurement[]> {
  const { config } = project;
  const store = await ResultStore.load(project);
  // Reading its results may show that some came from an outage.
  if (store.project.config.status !== 'completed' && !isFirstLook(project)) return [];
  const { race } = config;
  const looked =
    race && isFirstLook(project)
      ? store.design.trials.filter(({ id }) => roundOf(race, id) <= race.closed)
      : undefined;
  const table = new ScoreTable(store, looked).running();
  const cases = table.compared
    .map((trial) => ({ trial, hash: caseHash(trial) }))
    .sort((a, b) => a.hash.localeCompare(b.hash, 'en'));
  const { model, judge_model, effort } = config.cli_config;
  const terms = [model, judge_model, effort, config.agent, config.simulated, isReadOnly(config)];
  const board = hashOf(
    cases.map(({ hash }) => hash),
    terms,
    ...ownEffortKey(config.cli_config),
  ).slice(0, 16);
  const trials = cases.map(({ trial }) => trial);
  const scoresOf = (variant: Variant): CaseScores => ({
    scores: trials.map((trial) => table.score(variant, trial) ?? 0),
    outcomes: passRates(table, variant, ({ criterion }) => criterion === 'outcome', trials),
  });
  const hashes = await frozenHashes(project);
  const ofBaselines = isReadOnly(config)
    ? (await readBaselines(project)).map(inheritedCasesHash)
    : hashes.baselines;
  const baselines = config.baselines.map(({ ref_id: id, name, version }, index) => ({
    id,
    name,
    version,
    hash: ofBaselines[index] ?? '',
  }));

  const report = summarise(table.store);
  const warnings = [...report.problems, ...report.health.map(healthInWords)];
  const ofCases = needsOfCases(table.trials, report.left_out, countingOf(config));

  return report.ranking.flatMap((ranked) => {
    const index = table.store.design.variants.findIndex(({ key }) => key === ranked.variant);
    const variant = table.store.design.variants[index];
    if (!variant || variant.model || ranked.control || ranked.dropped) return [];
    const untestable = untestableIn(table, variant);
    if (ranked.avg_score === null && !untestable) return [];
    return {
      project,
      board,
      ranked,
      ...scoresOf(variant),
      control: table.variants.includes(CONTROL) ? scoresOf(CONTROL) : undefined,
      risk: riskOf(config, variant.key),
      tokens: estimateTokens(variant.prompt),
      skillHash: hashes.skills[index] ?? '',
      baselines,
      needs: joinNeeds(ofCases, blocksOf(table, variant).needs),
      provided: providedTo(variant, table.trials, countingOf(config)),
      untestable,
      warnings,
      isFirstLook: isFirstLook(project),
      headline: headlineOf(report),
      nextStep: report.verdict.next_step,
    };
  });
}
