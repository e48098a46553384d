import { randomUUID } from 'node:crypto';
import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { listOf, oneLine } from '../../base/text';
import { unique } from '../../base/values';
import { packCases } from '../../formats/packs';
import type { RubricChoice } from '../../formats/rubric';
import { resolveHooks } from '../../hooks/resolve';
import { BASELINES } from '../../library/baselines/baselines';
import type { Library } from '../../library/library';
import { SKILLS } from '../../library/skills';
import type { ReadOptions, Source } from '../../library/source';
import type { RunContext } from '../../runner/context';
import type { BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import { type Shard, withJudge } from '../../workspace/projects/project-config';
import { instructionFilesIn } from '../agent/instructions';
import { modeOf, type ModeRequest, termsOf } from '../agent/terms';
import { layOutRace, raceNote, stakesOf } from '../course';
import { cacheUseOf, CONTROL, layOutTrials, schedule, type Trial, type Variant } from '../design';
import { asksFirst } from '../fairness/needs';
import { leftOutNotes, runnableOf, sortOutNegatives, withheldNotes } from '../fairness/runnable';
import { withRepositories } from '../folder/find-repositories';
import { duplicatesIn, healthInWords } from '../report/health';
import { DEFAULT_MARGIN } from '../report/verdict';
import { assertScorable } from '../scheme';
import { descriptionNotes } from './edit-check';
import { freeze, nameOr, type ProjectDraft } from './freeze';
import { withCommands, withHomes } from './homes';
import { checkFinished, checkSize, resolveAll } from './inputs';
import { lineUp, modeWithin, onEachModel } from './models';
import {
  baselineNotes,
  conversationNotes,
  hostNotes,
  repositoryNotes,
  rubricNotes,
  shardNotes,
  sizeNotes,
  skillNotes,
  sourceSkillNote,
  twinNotes,
} from './notes';
import { planWork, type ProjectPlan } from './plan';
import { type QuoteBasis, quotedSkills } from './quote';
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
  /** Gives a race a still smaller first round, of so many cases. */
  firstLook?: number;
  /** When left out, each baseline's own, or else the one that fits its cases. */
  rubric?: RubricChoice | undefined;
  judgeSamples?: number | undefined;
  /** Each adds every skill once more, on this model. */
  alsoModels?: readonly string[] | undefined;
  /** Leaves out the checks that run code, and the skills' own hooks, shell and tools. */
  skipExec?: boolean | undefined;
  /** Only whether the skill is loaded counts. */
  triggers?: boolean;
  /** Gives a simulated user to the cases that have no follow-ups. In `auto` mode, a skill that asks first does that by itself. */
  withUser?: boolean | undefined;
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

const WHY_AGENT = t`Agent mode is proposed because a skill or a case expects files, scripts or tools. Prompt mode costs far less, but tests only the skill's text.`;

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
    const message = t`--race and --shard cannot be used together, because dropping a skill early needs the scores of all the cases so far.`;
    throw new AssayError('BAD_USAGE', message, t`Leave out --race or --shard.`);
  }
  const { projectDraft, ...basis } = await prepareComparison(context, library, request, signal);
  const { settings, skills, trials } = projectDraft;
  const { name, seed } = settings;
  const slots = schedule(basis.design, seed, request.shard);
  const due = slots.map((slot) => ({ slot, result: undefined }));
  // Not by the project's own seed: the same race again must buy nothing, and be no new look.
  const race = request.race
    ? layOutRace(basis.design, request.seed ?? '', request.firstLook)
    : undefined;
  const notes = [
    ...(request.race && !request.firstLook ? [raceNote(race)] : []),
    ...shardNotes(request.shard),
    ...basis.notes,
    ...(request.only || due.length === 0 ? [] : sizeNotes(trials.length)),
  ];
  const { quote, commands } = await planWork(context, {
    ...basis,
    ...stakesOf({ race }),
    name,
    due,
    notes,
  });
  return {
    quote: { ...quote, skills: quotedSkills(quote, skills, trials, settings.left_out) },
    commands,
    canSkipCommands: !request.skipExec,
    accept: () => freeze(library, { ...projectDraft, settings: { ...settings, race } }),
  };
}

export async function prepareComparison(
  context: RunContext,
  library: Library,
  request: SourcedRequest,
  signal: AbortSignal,
): Promise<PreparedComparison> {
  const { repeats, control, simulated, judgeSamples = 1, skipExec, fresh, shard } = request;
  checkNamed('skill', request.skills);
  const sources = await resolveAll(library, SKILLS, request.skills);
  checkNamed('baseline', request.baselines);
  const named = await resolveAll(library, BASELINES, request.baselines, request);
  const { policy, info, others } = await lineUp(context, library, request, signal);
  const model = info.model(policy.scenarios.test_exec.model);
  const answering = [model, ...others];
  const { mode, notes: modeNotes } = modeWithin(answering, modeOf(request, sources, named));
  named.forEach((source) => checkFinished(source, mode));
  // The same baseline twice would count each case as two.
  const baselines = [
    ...new Map(
      named.map((source) => [hashOf(packCases(source.body.cases).cases), source]),
    ).values(),
  ];
  const hooks = await Promise.all(
    unique(request.hooks ?? []).map((one) => resolveHooks(library, one)),
  );
  const hookSets = mode === 'agent' ? hooks.map(({ set }) => set) : [];
  const agent = mode === 'agent' ? await termsOf(context, request) : undefined;
  const withUser = request.withUser ?? (request.mode === 'auto' && sources.some(asksFirst));
  const counting = { ...request, mode, withUser, lacksBash: agent?.terms.bash === false };
  const housed = await withHomes(library, sources, counting, [], baselines);
  const skills = draftVariants(housed, mode, hookSets).flatMap((one) =>
    onEachModel(one, answering),
  );
  const variants = skills.map(({ variant }) => variant);
  const all = layOutTrials(
    baselines.map(({ body }) => body),
    counting,
  );
  const chosen = sortOutNegatives(narrowed(all, request.only), counting);
  const bodies = sources.map(({ body }) => body);
  const { trials: runnable, leftOut } = runnableOf(chosen.trials, bodies, counting);
  assertScorable(runnable);
  const called = request.triggers ? runnable : withCommands(runnable, variants);
  const trials = await withRepositories(library, called, { skills: sources, baselines });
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
    ...leftOutNotes(leftOut, trials.length, skipExec),
    ...chosen.notes,
    ...withheldNotes(trials),
    ...conversationNotes(trials),
    ...repositoryNotes(trials),
    ...hostNotes(trials),
    ...modeNotes,
    ...(control && others.length > 0
      ? [
          t`The cases are run with no skill only on ${model.id}, so no gain over no skill is shown for the other models.`,
        ]
      : []),
    ...(agent && request.mode === 'auto' && hooks.length === 0 && !instructionFilesIn(design)
      ? [WHY_AGENT]
      : []),
    ...(agent?.notes ?? []),
    ...hooks.flatMap(({ set, warnings }) => warnings.map((warning) => `${set.name}: ${warning}`)),
    ...skills.flatMap(({ source, variant }) => skillNotes(source, variant, trials, counting)),
    ...baselines.flatMap((source) => baselineNotes(source, mode)),
    ...twinNotes(variants),
    ...(request.triggers ? [] : descriptionNotes(sources)),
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
    name: nameOr(request.name, defaultName(variants)),
    simulated,
    seed: request.seed ?? id.slice(0, 8),
    repeats,
    control,
    margin: request.margin ?? DEFAULT_MARGIN,
    cli_config: withJudge(
      { model: model.id, effort: policy.effort, settings: context.flags },
      { model: info.model(policy.scenarios.scoring.model).id, effort: policy.judgeEffort },
    ),
    judge_samples: judgeSamples,
    chosen_rubric: request.rubric === undefined ? undefined : true,
    skip_exec: skipExec,
    simulated_user: withUser || undefined,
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

function checkNamed(kind: 'skill' | 'baseline', references: readonly unknown[]): void {
  if (references.length === 0)
    throw new AssayError('BAD_USAGE', t`A comparison needs a ${term(kind)}.`);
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

function defaultName(variants: readonly Variant[]): string {
  const labels = variants.map(({ label }) => label);
  return labels.length > 3
    ? t`${labels[0] ?? ''} vs ${labels.length - 1} others`
    : labels.join(t` vs `);
}
