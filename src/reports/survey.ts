import { hashOf } from '../base/hash';
import type { CliInfo } from '../claude/inspect';
import { BASELINES } from '../library/baselines';
import { catalogue, type Entry } from '../library/catalogue';
import type { Library } from '../library/library';
import { currentSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import type { Shelf } from '../library/source';
import { type Lab, withConnection } from '../runner/lab';
import { contentHash } from '../workspace/assets';
import { isReadOnly, isResumable, type Project } from '../workspace/project';
import { frozenHashes } from './environment';
import { modelsToday } from './models-today';
import type { Staleness } from './report';
import { isWholeComparison, showingsIn, type Showing } from './showings';
import { toAssayError } from '../base/errors';
import { t } from '../base/l10n';

/** A showing, held against the library and the models of today. */
export interface Dated extends Showing {
  stale: Staleness[];
  /** It is stale, and has since been measured again. */
  isSuperseded: boolean;
}

/** Everything that the workspace knows of its skills' worth. */
export interface Survey {
  library: Library;
  skills: Entry[];
  baselines: Entry[];
  /** The newest first. */
  showings: Dated[];
  /** Whether a project is on the models that its settings come to today. */
  isOnTodaysModels: (project: Project) => Promise<boolean>;
  problems: string[];
}

export interface Informants {
  /** Only the CLI knows what an alias stands for. Without it, no change of model is seen. */
  inspect: () => Promise<CliInfo | undefined>;
  /** For a front end that reads the projects on another thread. */
  read?: typeof showingsIn;
}

/** For a front end that has not asked the CLI about its models. */
export async function surveyWithCli(
  lab: Lab,
  library: Library,
  signal = new AbortController().signal,
): Promise<Survey> {
  const unseen: string[] = [];
  const inspect = (): Promise<CliInfo | undefined> =>
    withConnection(lab, { simulated: false, signal, models: [] }, ({ info }) => info).catch(
      (error: unknown) =>
        void unseen.push(t`A change of model would go unseen. ${toAssayError(error).message}`),
    );
  const found = await survey(lab, library, { inspect });
  return { ...found, problems: [...found.problems, ...unseen] };
}

export async function survey(
  lab: Lab,
  library: Library,
  { inspect, read = showingsIn }: Informants,
): Promise<Survey> {
  const [{ showings, problems }, { entries: skills }, { entries: baselines }, modelsOf] =
    await Promise.all([
      read(library.workspace),
      catalogue(library, 'skill'),
      catalogue(library, 'baseline'),
      modelsToday(lab, library.workspace),
    ]);
  const isLive = ({ config }: Project): boolean => !config.simulated && !isReadOnly(config);
  const info = showings.some(({ project }) => isLive(project)) ? await inspect() : undefined;
  const [skillIs, baselineIs] = [hashChecker(SKILLS, skills), hashChecker(BASELINES, baselines)];

  const fresh = new Set<string>();
  const dated = [];
  for (const showing of showings) {
    const { project, ranked, baselineHashes } = showing;
    const { model, judge, haveChanged } = modelsOf(project.config, info);
    const same = await Promise.all([...baselineHashes].map((entry) => baselineIs(...entry)));
    const stale: Staleness[] = [];
    if (!(await skillIs(ranked.skill_id, showing.skillHash))) stale.push('skill');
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
    if (stale.length === 0) fresh.add(question);
    dated.push({ ...showing, stale, question });
  }
  return {
    library,
    skills,
    baselines,
    showings: dated.map(({ question, ...one }) => ({
      ...one,
      isSuperseded: one.stale.length > 0 && fresh.has(question),
    })),
    isOnTodaysModels: async ({ config }) =>
      !modelsOf(config, info ?? (await inspect())).haveChanged,
    problems,
  };
}

/** A test of this skill alone against the control that was cut short, while it, its cases and its models are as they were. */
export async function unfinishedFor(
  { skills, baselines, isOnTodaysModels }: Survey,
  projects: readonly Project[],
  { id }: Entry,
): Promise<Project | undefined> {
  const [skillIs, baselineIs] = [hashChecker(SKILLS, skills), hashChecker(BASELINES, baselines)];
  for (const project of projects.filter(isWholeComparison)) {
    const { config } = project;
    const isOwn =
      config.control &&
      !config.simulated &&
      config.skills.map(({ ref_id }) => ref_id).join() === id;
    if (!isOwn || !isResumable(config) || config.stop_reason?.code === 'MODEL_NOT_AVAILABLE')
      continue;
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
  shelf: Shelf<Body>,
  entries: readonly Entry[],
): (id: string, hash: string) => Promise<boolean> {
  const hashes = new Map<string, Promise<string>>();
  return async (id, hash) => {
    const entry = entries.find((one) => one.id === id);
    if (!entry) return true;
    const now =
      hashes.get(id) ??
      currentSource(shelf, entry).then(
        ({ body }) => contentHash(shelf.kind, body),
        () => '',
      );
    hashes.set(id, now);
    return (await now) === hash;
  };
}
