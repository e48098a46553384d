import { randomUUID } from 'node:crypto';
import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { isBlank, listOf, oneLine, plural } from '../../base/text';
import { unique } from '../../base/values';
import { checkProblems } from '../../formats/checks/read';
import type { Mode } from '../../formats/mode';
import type { RubricChoice } from '../../formats/rubric';
import { runsCode } from '../../grading/score';
import { resolveHooks } from '../../hooks/resolve';
import { BASELINES } from '../../library/baselines/baselines';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import { SKILLS } from '../../library/skills';
import type { LibraryKind, ReadOptions, Source } from '../../library/source';
import { consult, policyFor, type RunContext } from '../../runner/context';
import type { Commands } from '../../runner/job';
import type { BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import { assertRunnable, type Project } from '../../workspace/projects/project';
import { MAX_REPEATS, type Shard } from '../../workspace/projects/project-config';
import type { ResultKey } from '../../workspace/projects/results';
import { bashAccess, modeOf, type ModeRequest, termsOf } from '../agent/terms';
import { commandsOf } from '../commands';
import { layOutRace, raceNote, stakesOf } from '../course';
import {
  cacheUseOf,
  CONTROL,
  type Design,
  layOutTrials,
  schedule,
  type Slot,
  type Trial,
  type Variant,
} from '../design';
import { sortOutNegatives } from '../fairness/negatives';
import { leftOutNotes, runnableOf, withheldNotes } from '../fairness/runnable';
import { duplicatesIn, healthInWords } from '../report/health';
import { DEFAULT_MARGIN } from '../report/verdict';
import type { ResultStore } from '../result-store';
import { assertScorable } from '../scheme';
import { inShard } from '../shards';
import type { DueSlot } from './due-calls';
import { freeze, type ProjectDraft } from './freeze';
import { lineUp, modeWithin, onEachModel } from './models';
import {
  baselineNotes,
  rubricNotes,
  shardNotes,
  sizeNotes,
  skillNotes,
  sourceSkillNote,
  twinNotes,
} from './notes';
import { makeQuote, type ProjectQuote, type QuoteBasis, quotedSkills } from './quote';
import { draftVariants } from './variants';

export interface CompareRequest extends ReadOptions, ModeRequest {
  /** Paths, or library names or ids. */
  skills: readonly string[];
  baselines: readonly string[];
  name?: string | undefined;
  repeats: number;
  control: boolean;
  /** Runs the cases in rounds, and drops the skills that have clearly lost. */
  race?: boolean | undefined;
  /** When left out, each baseline's own, or else the one that fits its cases. */
  rubric?: RubricChoice | undefined;
  judgeSamples?: number | undefined;
  /** Each adds every skill once more, on this model. */
  alsoModels?: readonly string[] | undefined;
  /** Leaves out the checks that run code, and the skills' own hooks, shell and tools. */
  skipExec?: boolean | undefined;
  /** Only whether the skill is loaded counts. */
  triggers?: boolean;
  /** In prompt mode, skips the cases on which the skill should not load. */
  skipsNegatives?: boolean;
  /** Takes nothing from the cache. */
  fresh?: boolean | undefined;
  shard?: Shard | undefined;
  /** The ids of the only cases to run. */
  only?: readonly string[] | undefined;
  margin?: number | undefined;
  seed?: string | undefined;
  simulated: boolean;
}

/** Looking up a name lists the whole library, so a caller with many skills reads them itself. */
export interface SourcedRequest extends Omit<CompareRequest, 'skills' | 'baselines'> {
  skills: readonly (string | Source<SkillBody>)[];
  baselines: readonly (string | Source<BaselineBody>)[];
}

/** A run that is checked and priced. Nothing has been written or bought until `accept`. */
export interface ProjectPlan {
  quote: ProjectQuote;
  /** What it would execute. The run needs the user's consent to that, in `RunContext.consent`. */
  commands: Commands | undefined;
  /** It is a new project, which can be planned again with `skipExec`. */
  canSkipCommands?: boolean;
  accept: () => Promise<Project>;
  /** The one result to work on, when the others are to be left. */
  only?: ResultKey | undefined;
}

const MAX_RESULTS = 100_000;
const MOST_FAULTS = 3;
const WHY_AGENT = t`Agent mode is proposed because a skill or a case expects files, scripts or tools. Prompt mode costs far less, and tests only the words.`;

/** A comparison that has been read and checked. */
export interface PreparedComparison extends Pick<
  QuoteBasis,
  'workspace' | 'design' | 'policy' | 'info' | 'notes'
> {
  projectDraft: ProjectDraft;
}

export async function planComparison(
  context: RunContext,
  library: Library,
  request: SourcedRequest,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  if (request.race && request.shard) {
    const message = t`A race cannot be sharded: each round needs the scores of all its cases.`;
    throw new AssayError('BAD_USAGE', message, t`Leave out --race or --shard.`);
  }
  const { projectDraft, ...basis } = await prepareComparison(context, library, request, signal);
  const { name, seed } = projectDraft.settings;
  const slots = inShard(schedule(basis.design, seed), basis.design, request.shard);
  const due = slots.map((slot) => ({ slot, result: undefined }));
  // Not by the project's own seed: the same race again must buy nothing, and be no new look.
  const race = request.race ? layOutRace(basis.design, request.seed ?? '') : undefined;
  const notes = [
    ...(request.race ? [raceNote(race)] : []),
    ...shardNotes(request.shard),
    ...basis.notes,
    ...(request.only || due.length === 0 ? [] : sizeNotes(projectDraft.trials.length)),
  ];
  const { quote, commands } = await planWork(context, {
    ...basis,
    ...stakesOf({ race }),
    name,
    due,
    notes,
  });
  return {
    quote: { ...quote, skills: quotedSkills(projectDraft, quote) },
    commands,
    canSkipCommands: !request.skipExec,
    accept: () =>
      freeze(library, { ...projectDraft, settings: { ...projectDraft.settings, race } }),
  };
}

export async function prepareComparison(
  context: RunContext,
  library: Library,
  request: SourcedRequest,
  signal: AbortSignal,
): Promise<PreparedComparison> {
  const { repeats, control, simulated, judgeSamples = 1, skipExec, fresh, shard } = request;
  const sources = await resolveAll(library, SKILLS, request.skills);
  const named = await resolveAll(library, BASELINES, request.baselines, request);
  const { policy, info, others } = await lineUp(context, library, request, signal);
  const answering = [info.model(policy.scenarios.test_exec.model), ...others];
  const { mode, notes: modeNotes } = modeWithin(answering, modeOf(request, sources, named));
  named.forEach((source) => checkFinished(source, mode));
  // The same baseline twice would count each case as two.
  const baselines = [
    ...new Map(named.map((source) => [hashOf(source.body.cases), source])).values(),
  ];
  const hooks = await Promise.all(
    unique(request.hooks ?? []).map((one) => resolveHooks(library, one)),
  );
  const skills = draftVariants(
    sources,
    mode,
    mode === 'agent' ? hooks.map(({ set }) => set) : [],
  ).flatMap((one) => onEachModel(one, answering));
  const variants = skills.map(({ variant }) => variant);
  const all = layOutTrials(
    baselines.map(({ body }) => body),
    { ...request, mode },
  );
  const chosen = sortOutNegatives(narrowed(all, request.only), { ...request, mode });
  const { trials, leftOut } = runnableOf(
    chosen.trials,
    sources.map(({ body }) => body),
    { ...request, mode },
  );
  assertScorable(trials);
  const agent = mode === 'agent' ? await termsOf(context, request) : undefined;
  const design = {
    variants: control ? [...variants, CONTROL] : variants,
    trials,
    repeats,
    judgeSamples,
    agent: agent?.terms,
    skipExec,
    cache: cacheUseOf({ simulated, fresh }),
  };
  checkSize(design);

  const id = randomUUID();
  const notes = [
    ...leftOutNotes(leftOut, trials.length),
    ...chosen.notes,
    ...withheldNotes(trials),
    ...modeNotes,
    ...(control && others.length > 0
      ? [t`The control runs only on ${answering[0]?.id ?? ''}, so the other models get no lift.`]
      : []),
    ...(agent && request.mode === 'auto' && hooks.length === 0 ? [WHY_AGENT] : []),
    ...(agent?.notes ?? []),
    ...hooks.flatMap(({ set, warnings }) => warnings.map((warning) => `${set.name}: ${warning}`)),
    ...skills.flatMap(({ source, variant }) => skillNotes(source, variant, !skipExec)),
    ...baselines.flatMap((source) => baselineNotes(source, mode)),
    ...twinNotes(variants),
    ...duplicatesIn(trials).map(healthInWords),
    ...rubricNotes(design),
    ...baselines.flatMap(({ name, body: { source_skill } }) =>
      source_skill && sources.some((skill) => skill.name === source_skill.name)
        ? [sourceSkillNote(source_skill.name, name)]
        : [],
    ),
  ].map((note) => oneLine(note, 600));

  const settings = {
    id,
    name:
      request.name && !isBlank(request.name) ? oneLine(request.name, 100) : defaultName(variants),
    simulated,
    seed: request.seed ?? id.slice(0, 8),
    repeats,
    control,
    margin: request.margin ?? DEFAULT_MARGIN,
    cli_config: {
      model: info.model(policy.scenarios.test_exec.model).id,
      judge_model: info.model(policy.scenarios.scoring.model).id,
      effort: policy.effort,
      settings: context.flags,
    },
    judge_samples: judgeSamples,
    skip_exec: skipExec,
    agent: agent?.terms,
    fresh,
    shard,
    spot_check: request.only && true,
    left_out: leftOut.length > 0 ? leftOut : undefined,
  };
  const { workspace } = library;
  return {
    projectDraft: { settings, skills, baselines, trials },
    workspace,
    design,
    policy,
    info,
    notes,
  };
}

export async function workLeft(context: RunContext, store: ResultStore): Promise<Slot[]> {
  const { scenarios } = await policyFor(context, store.project.workspace, store.project.config);
  return store.due(scenarios.test_exec.timeoutSeconds);
}

/** Prices what a project still lacks, or only `some` of that. */
export async function planResume(
  context: RunContext,
  store: ResultStore,
  signal: AbortSignal,
  some?: DueSlot[],
): Promise<ProjectPlan> {
  const { project, design } = store;
  assertRunnable(project);
  const { name } = project.config;
  const due =
    some ?? (await workLeft(context, store)).map((slot) => ({ slot, result: store.get(slot) }));
  const { policy, info } = await consult(context, project, signal);
  const work = await planWork(context, {
    name,
    workspace: project.workspace,
    design,
    due,
    policy,
    info,
    notes: [],
    ...stakesOf(project.config),
    ...(some && { isRace: false }),
  });
  return { ...work, accept: () => Promise.resolve(project) };
}

/** What the due slots would cost, and what they would execute. */
export async function planWork(
  context: RunContext,
  basis: QuoteBasis,
): Promise<Pick<ProjectPlan, 'quote' | 'commands'>> {
  const { design, due } = basis;
  const startsAgents = design.agent && due.some(({ result }) => result?.status !== 'completed');
  if (design.agent && startsAgents) await bashAccess(context, design.agent);
  const runsChecks = due.some(({ slot, result }) => runsCode(slot.trial) && !result?.checks);
  const commands = startsAgents || runsChecks ? await commandsOf(context, design) : undefined;
  const notes = [...(commands?.notes ?? []), ...basis.notes];
  return { quote: await makeQuote({ ...basis, notes }, context.budgetUsd), commands };
}

async function resolveAll<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  references: readonly (string | Source<Body>)[],
  options?: ReadOptions,
): Promise<Source<Body>[]> {
  if (references.length === 0)
    throw new AssayError('BAD_USAGE', t`A comparison needs a ${term(libraryKind.kind.name)}.`);
  const sources: Source<Body>[] = [];
  for (const reference of references)
    sources.push(await resolveSource(library, libraryKind, reference, options));
  return sources;
}

function narrowed(trials: Trial[], only: readonly string[] | undefined): Trial[] {
  if (!only) return trials;
  const [wanted, known] = [new Set(only), new Set(trials.map(({ testCase }) => testCase.id))];
  const unknown = only.find((id) => !known.has(id));
  if (unknown === undefined) return trials.filter(({ testCase }) => wanted.has(testCase.id));
  throw new AssayError(
    'NOT_FOUND',
    t`There is no case "${unknown}".`,
    t`There are ${listOf([...known], 8)}.`,
  );
}

export function checkFinished({ name, body: { cases } }: Source<BaselineBody>, mode: Mode): void {
  const faults = [
    ...(cases.length === 0 ? [t`it has no cases`] : []),
    ...cases.filter(({ input }) => isBlank(input)).map(({ id }) => t`case ${id} has no input`),
    ...checkProblems(cases, mode),
  ];
  if (faults.length === 0) return;
  const more = faults.length > MOST_FAULTS ? t`; and ${faults.length - MOST_FAULTS} more` : '';
  const message = t`"${name}" cannot be run: ${faults.slice(0, MOST_FAULTS).join('; ')}${more}.`;
  throw new AssayError('INVALID_FILE', message);
}

export function checkRepeats(repeats: number): void {
  if (!Number.isInteger(repeats) || repeats < 1 || repeats > MAX_REPEATS) {
    throw new AssayError('BAD_USAGE', t`Repeats must be a whole number from 1 to ${MAX_REPEATS}.`);
  }
}

export function checkSize({ variants, trials, repeats }: Design): void {
  checkRepeats(repeats);
  const results = variants.length * trials.length * repeats;
  if (results <= MAX_RESULTS) return;
  const message = t`This comparison would have ${plural(results, 'result')}; the limit is ${MAX_RESULTS.toLocaleString('en')}.`;
  throw new AssayError('TOO_LARGE', message, t`Use fewer skills, cases or repeats.`);
}

function defaultName(variants: readonly Variant[]): string {
  const labels = variants.map(({ label }) => label);
  const name =
    labels.length > 3 ? t`${labels[0] ?? ''} vs ${labels.length - 1} others` : labels.join(t` vs `);
  return oneLine(name, 100);
}
