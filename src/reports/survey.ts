import { toAssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import type { CliInfo } from '../claude/inspect';
import { shown } from '../compare/report/ranking';
import type { Gap } from '../compare/report/report';
import { BASELINES } from '../library/baselines/baselines';
import { catalogue, type LibraryEntry } from '../library/catalogue';
import type { Library } from '../library/library';
import { currentSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import type { LibraryKind } from '../library/source';
import { type RunContext, withConnection } from '../runner/context';
import { estimateGap, type MeanEstimate } from '../stats/interval';
import { contentHash } from '../workspace/assets';
import { isReadOnly, isResumable, type Project } from '../workspace/projects/project';
import { readUsageSummary, type UsageSummary } from '../workspace/usage';
import { frozenHashes } from './environment';
import {
  type CaseScores,
  inheritedCasesHash,
  isCheckOf,
  type Measurement,
  measurementsIn,
} from './measurements';
import { modelsToday } from './models-today';
import type { Staleness } from './report';
import { type FrozenItem, skillVersionNamer, versionNamer } from './version-names';

/** A measurement, held against the library and the models of today. */
export interface DatedMeasurement extends Measurement {
  /** What the library calls the skill, and the text that was measured. */
  name: string;
  version: string;
  /** By id. */
  baselineHashes: Map<string, string>;
  /** Over its own control, or else the newest on its board. Every view shows this one. */
  lift: MeanEstimate | undefined;
  /** For generated cases: the same on their outcomes, without the skill's own conventions. */
  outcomeLift: Gap | null;
  stale: Staleness[];
  /** It is stale, and has since been measured again. */
  isSuperseded: boolean;
}

/** Everything that the workspace knows of its skills' worth. */
export interface Survey {
  library: Library;
  skills: LibraryEntry[];
  baselines: LibraryEntry[];
  /** The newest first. */
  measurements: DatedMeasurement[];
  /** Of checks that are not finished. They count on no board. */
  firstLooks: DatedMeasurement[];
  /** How the skills were used, once the user has had that read. */
  usage: UsageSummary | undefined;
  /** Whether a project is on the models that its settings come to today. */
  isOnTodaysModels: (project: Project) => Promise<boolean>;
  problems: string[];
}

export interface SurveySources {
  /** Only the CLI knows what an alias stands for. Without it, no change of model is seen. */
  inspect: () => Promise<CliInfo | undefined>;
  /** For a front end that reads the projects on another thread. */
  read?: typeof measurementsIn;
}

/** For a front end that has not asked the CLI about its models. */
export async function surveyWithCli(
  context: RunContext,
  library: Library,
  signal = new AbortController().signal,
): Promise<Survey> {
  const unseen: string[] = [];
  const inspect = (): Promise<CliInfo | undefined> =>
    withConnection(context, { simulated: false, signal, models: [] }, ({ info }) => info).catch(
      (error: unknown) =>
        void unseen.push(
          t`It could not be checked whether the model has changed since these results. ${toAssayError(error).message}`,
        ),
    );
  const found = await survey(context, library, { inspect });
  return { ...found, problems: [...found.problems, ...unseen] };
}

export async function survey(
  context: RunContext,
  library: Library,
  { inspect, read = measurementsIn }: SurveySources,
): Promise<Survey> {
  const [{ measurements, problems }, { entries: skills }, { entries: baselines }, modelsOf] =
    await Promise.all([
      read(library.workspace),
      catalogue(library, 'skill'),
      catalogue(library, 'baseline'),
      modelsToday(context, library.workspace),
    ]);
  const isLive = ({ config }: Project): boolean => !config.simulated && !isReadOnly(config);
  const info = measurements.some(({ project }) => isLive(project)) ? await inspect() : undefined;
  const [skillIs, baselineIs] = [hashChecker(SKILLS, skills), hashChecker(BASELINES, baselines)];

  const inheritedIs = hashChecker(BASELINES, baselines, inheritedCasesHash);
  const skillVersionOf = skillVersionNamer(measurements.map(frozenSkill), skills);
  // SkillManager's are hashed in another way, and would all seem to differ from ours.
  const ours = measurements.filter(({ project }) => !isReadOnly(project.config));
  const baselineVersionOf = versionNamer(ours.flatMap((one) => one.baselines));
  const controls = controlsOf(measurements.filter(({ isFirstLook }) => !isFirstLook));

  const fresh = new Set<string>();
  const dated = [];
  for (const measurement of measurements) {
    const { project, ranked } = measurement;
    const baselineHashes = new Map(measurement.baselines.map(({ id, hash }) => [id, hash]));
    const casesAre = isReadOnly(project.config) ? inheritedIs : baselineIs;
    const { model, judge, haveChanged } = modelsOf(project.config, info);
    const same = await Promise.all([...baselineHashes].map((entry) => casesAre(...entry)));
    const stale: Staleness[] = [];
    if (!(await skillIs(ranked.skill_id, measurement.skillHash))) stale.push('skill');
    if (same.includes(false)) stale.push('baseline');
    if (isLive(project) && haveChanged) stale.push('model');

    const question = hashOf(
      ranked.skill_id,
      ranked.hooks,
      [...baselineHashes.keys()].sort(),
      !project.config.agent,
      model,
      judge,
      isLive(project),
    );
    if (stale.length === 0 && !measurement.isFirstLook) fresh.add(question);
    dated.push({
      ...measurement,
      ...liftsOf(measurement, controls.get(measurement.board)),
      name: skills.find(({ id }) => id === ranked.skill_id)?.name ?? ranked.skill_name,
      version: await skillVersionOf(frozenSkill(measurement)),
      baselines: measurement.baselines.map((one) => ({ ...one, version: baselineVersionOf(one) })),
      baselineHashes,
      stale,
      question,
    });
  }
  const all = dated.map(({ question, ...one }) => ({
    ...one,
    isSuperseded: one.stale.length > 0 && fresh.has(question),
  }));
  return {
    library,
    skills,
    baselines,
    measurements: all.filter(({ isFirstLook }) => !isFirstLook),
    firstLooks: all.filter(({ isFirstLook }) => isFirstLook),
    usage: await readUsageSummary(library.workspace),
    isOnTodaysModels: async ({ config }) =>
      !modelsOf(config, info ?? (await inspect())).haveChanged,
    problems,
  };
}

function frozenSkill({ ranked, skillHash: hash }: Measurement): FrozenItem {
  return { id: ranked.skill_id, name: ranked.skill_name, version: ranked.skill_version, hash };
}

/** The newest control of each board. A score that the test held back is on none. */
export function controlsOf(measurements: readonly Measurement[]): Map<string, CaseScores> {
  return new Map(
    measurements
      .toReversed()
      .flatMap(({ board, control, untestable }) =>
        control && !untestable ? [[board, control]] : [],
      ),
  );
}

function liftsOf(
  { scores, outcomes, risk, ranked, untestable, control: own }: Measurement,
  ofBoard: CaseScores | undefined,
): Pick<DatedMeasurement, 'lift' | 'outcomeLift'> {
  const control = own ?? ofBoard;
  if (!control || untestable) return { lift: undefined, outcomeLift: null };
  const { outcome, convention } = ranked.criteria;
  return {
    lift: estimateGap(scores, control.scores, risk),
    outcomeLift: outcome && convention ? shown(estimateGap(outcomes, control.outcomes)) : null,
  };
}

/** A test of this skill alone against the control that was cut short, while it, its cases and its models are as they were. */
export async function unfinishedFor(
  { skills, baselines, isOnTodaysModels }: Survey,
  projects: readonly Project[],
  { id }: LibraryEntry,
): Promise<Project | undefined> {
  const [skillIs, baselineIs] = [hashChecker(SKILLS, skills), hashChecker(BASELINES, baselines)];
  for (const project of projects.filter((one) => isCheckOf(one, id))) {
    const { config } = project;
    if (!isResumable(config) || config.stop_reason?.code === 'MODEL_NOT_AVAILABLE') continue;
    const hashes = await frozenHashes(project);
    const same = await Promise.all([
      skillIs(id, hashes.skills[0] ?? ''),
      ...config.baselines.map(({ ref_id }, index) =>
        baselineIs(ref_id, hashes.baselines[index] ?? ''),
      ),
    ]);
    if (!same.includes(false) && (await isOnTodaysModels(project))) return project;
  }
  return undefined;
}

/** Whether an item still has this content. One that is gone has not changed; one that is unreadable has. */
function hashChecker<Body>(
  libraryKind: LibraryKind<Body>,
  entries: readonly LibraryEntry[],
  hashOfBody = (body: Body): string => contentHash(libraryKind.kind, body),
): (id: string, hash: string) => Promise<boolean> {
  const hashes = new Map<string, Promise<string>>();
  return async (id, hash) => {
    const entry = entries.find((one) => one.id === id);
    if (!entry) return true;
    const now =
      hashes.get(id) ??
      currentSource(libraryKind, entry).then(
        ({ body }) => hashOfBody(body),
        () => '',
      );
    hashes.set(id, now);
    return (await now) === hash;
  };
}
