import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { modeOf } from '../../compare/agent/terms';
import { asksFirst } from '../../compare/fairness/needs';
import { firstUntestable } from '../../compare/fairness/untestable';
import {
  prepareComparison,
  type PreparedComparison,
  type SourcedRequest,
} from '../../compare/plan/comparison';
import { Pairings } from '../../compare/plan/usual-baselines';
import { ScoreTable } from '../../compare/report/score-table';
import { ResultStore } from '../../compare/result-store';
import { isSearching } from '../../improve/iterate/plan';
import { tooEasyToIterate } from '../../improve/too-easy';
import { BASELINES } from '../../library/baselines/baselines';
import type { LibraryEntry } from '../../library/catalogue';
import { settingFor } from '../../library/generation/generate-surroundings';
import { placeholderCases } from '../../library/generation/placeholders';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import type { Source } from '../../library/source';
import { frozenHashes } from '../../reports/environment';
import { isCheckOf } from '../../reports/measurements';
import type { RunContext } from '../../runner/context';
import { BASELINE, type BaselineBody, SKILL, type SkillBody } from '../../workspace/asset-kinds';
import { contentHash } from '../../workspace/assets';
import type { JobScope } from '../../workspace/jobs';
import { IterationFolder } from '../../workspace/projects/iteration';
import type { Project } from '../../workspace/projects/project';
import { judgeOf } from '../../workspace/projects/project-config';

export type ImproveScope = Extract<JobScope, { kind: 'improve' }>;
export type ImproveStepName = 'cases' | 'compare' | 'harder' | 'rules' | 'search';

/** What one run of Improve works with. */
export interface Improving {
  context: RunContext;
  library: Library;
  scope: ImproveScope;
  entry: LibraryEntry;
  /** As it was quoted, whatever happens to its file during the run. */
  source: Source<SkillBody>;
  /** No step that writes cases or checks rules is taken twice in a run, whatever it found. */
  done: Set<ImproveStepName>;
  signal: AbortSignal;
}

/** How far a skill has come. It is read from the library and the projects, so Improve keeps no state of its own. */
export interface ImprovePosition {
  /** The cases that it has. They always stay, and new ones are added to them. */
  baselines: Source<BaselineBody>[];
  /** Its own baselines of which no case can be run here. */
  unusable?: Source<BaselineBody>[];
  /** The cases that must be written first. */
  lacking: { count: number; why: 'cases' | 'harder' } | undefined;
  /** Its comparison with no skill, in which placeholders stand for the cases that it lacks. */
  request: SourcedRequest;
  comparison: PreparedComparison;
  /** That comparison's results, once it has been begun. */
  store: ResultStore | undefined;
}

/** The job is listed beside its project, so their names differ. */
export const nameOfImprovement = ({ name }: LibraryEntry): string => t`Improving ${name}`;

/** With less than this share of the cases that are wanted, more are written. */
const ENOUGH_SHARE = 2 / 3;

export async function positionOf(work: Improving): Promise<ImprovePosition> {
  const { library, scope, entry } = work;
  const pairings = await Pairings.of(library);
  const read = (references: string[]): Promise<Source<BaselineBody>[]> =>
    Promise.all(references.map((one) => pairings.read(one)));
  const isNamed = scope.baselines.length > 0;
  const begun = !isNamed && (await searchBegun(work, pairings));
  if (begun) return begun;
  const all = isNamed
    ? await Promise.all(scope.baselines.map((one) => resolveSource(library, BASELINES, one)))
    : await read(await pairings.usual(entry));
  const afresh = (baselines: Source<BaselineBody>[]): Promise<ImprovePosition> =>
    positionOn({ ...work, done: new Set() }, pairings.projects, baselines);
  const first = await afresh(all);
  // Kept, they would have the skill found untestable, after new cases had been paid for.
  const unusable = isNamed ? [] : unrunnableIn(first.comparison);
  const own = all.filter((one) => !unusable.includes(one));
  const alone = unusable.length > 0 ? await afresh(own) : first;
  if (!alone.lacking) return { ...alone, unusable };

  // Cases that have been generated for it, in this run or earlier, are used before any more are bought.
  const known = all.map(hashOfCases);
  const spare = (await read(await pairings.generated(entry))).filter(
    (one) => !known.includes(hashOfCases(one)),
  );
  return { ...(await positionOn(work, pairings.projects, [...own, ...spare])), unusable };
}

const unrunnableIn = ({ projectDraft }: PreparedComparison): Source<BaselineBody>[] =>
  projectDraft.baselines.filter((_, at) =>
    projectDraft.trials.every(({ baseline }) => baseline !== at),
  );

/** A search that has been begun goes on, whichever cases the skill has been run on since. */
async function searchBegun(
  work: Improving,
  pairings: Pairings,
): Promise<ImprovePosition | undefined> {
  for (const project of pairings.projects.filter((one) => isCheckOf(one, work.entry.id))) {
    const ids = project.config.baselines.map(({ ref_id }) => ref_id);
    const isKept = ids.every((id) => pairings.baselines.some((entry) => entry.id === id));
    if (!isKept || !(await isSearching(project))) continue;
    const baselines = await Promise.all(ids.map((id) => pairings.read(id)));
    const position = await positionOn(work, [project], baselines);
    if (position.store) return position;
  }
  return undefined;
}

/** Whether the skill, or any of the cases, is no longer what this project ran. */
export async function hasChangedSince(
  project: Project,
  { comparison: { projectDraft } }: ImprovePosition,
): Promise<boolean> {
  const now = [
    ...projectDraft.skills.map(({ source }) => contentHash(SKILL, source.body)),
    ...projectDraft.baselines.map(hashOfCases),
  ];
  const { skills, baselines } = await frozenHashes(project);
  return [...skills, ...baselines].some((hash) => !now.includes(hash));
}

const hashOfCases = ({ body }: Source<BaselineBody>): string => contentHash(BASELINE, body);

async function positionOn(
  work: Improving,
  projects: readonly Project[],
  baselines: Source<BaselineBody>[],
): Promise<ImprovePosition> {
  const { context, library, scope, entry, source, done, signal } = work;
  const { maxTurns, maxCost, skipExec } = scope;
  const mode = modeOf({ mode: scope.mode ?? 'auto' }, [source], baselines);
  const earlier = projects.filter((one) => isCheckOf(one, entry.id));
  const position = async (lacking?: ImprovePosition['lacking']): Promise<ImprovePosition> => {
    const more = lacking ? [placeholderCases(lacking.count, settingFor(source, mode))] : [];
    const request = {
      ...{ name: t`Improve: ${entry.name}`, skills: [source], baselines: [...baselines, ...more] },
      ...{ mode, maxTurns, maxCost, skipExec, repeats: 1, control: true, simulated: false },
      skipsNegatives: true,
      withUser: asksFirst(source) || earlier.some(({ config }) => config.simulated_user),
    };
    const comparison = await prepareComparison(context, library, request, signal);
    return { baselines, lacking, request, comparison, store: undefined };
  };
  if (baselines.length === 0) return position({ count: scope.cases, why: 'cases' });

  const now = await position();
  // A search takes cases with the same input for one.
  const count = unique(now.comparison.design.trials.map(({ testCase }) => testCase.input)).length;
  const project = await findSame(earlier, now.comparison);
  const store = project && (await ResultStore.load(project));
  if (project && (await new IterationFolder(project).read())) return { ...now, store };
  if (count < ENOUGH_SHARE * scope.cases && !done.has('cases'))
    return position({ count: scope.cases - count, why: 'cases' });
  if (store && isFinished(store) && isTooEasyFor(store) && !done.has('harder'))
    return position({ count: Math.min(count, scope.cases), why: 'harder' });
  return { ...now, store };
}

export const isFinished = ({ project }: ResultStore): boolean =>
  project.config.status === 'completed';

const isTooEasyFor = (store: ResultStore): boolean =>
  !firstUntestable(new ScoreTable(store)) && tooEasyToIterate(store) !== undefined;

/** The newest project that is this very comparison, or the newest with a search. A race may have left most cases unanswered. */
async function findSame(
  projects: readonly Project[],
  { projectDraft: { settings, skills, baselines } }: PreparedComparison,
): Promise<Project | undefined> {
  const termsOf = ({ cli_config, agent, skip_exec, simulated_user }: typeof settings): string =>
    hashOf(cli_config.model, cli_config.effort, judgeOf(cli_config), [
      agent && [agent.max_turns, agent.max_cost_usd, agent.bash],
      !skip_exec,
      !simulated_user,
    ]);
  const wanted = hashOf(
    skills.map(({ source }) => contentHash(SKILL, source.body)),
    baselines.map(hashOfCases).sort(),
  );
  let newest: Project | undefined;
  for (const project of projects) {
    if (project.config.race || termsOf(project.config) !== termsOf(settings)) continue;
    const frozen = await frozenHashes(project);
    if (hashOf(frozen.skills, frozen.baselines.sort()) !== wanted) continue;
    if (await new IterationFolder(project).read()) return project;
    newest ??= project;
  }
  return newest;
}
