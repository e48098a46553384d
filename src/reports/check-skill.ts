import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { round } from '../base/values';
import { modeOf, type ModeRequest } from '../compare/agent/terms';
import { asksFirst, guessedNeeds, guessNotes } from '../compare/fairness/needs';
import type { BatchPart } from '../compare/plan/batch';
import { planComparison, type SourcedRequest } from '../compare/plan/comparison';
import { guessedEstimate, sumEstimates } from '../compare/plan/estimate';
import { sizeNotes } from '../compare/plan/notes';
import { planResume, type ProjectPlan } from '../compare/plan/plan';
import { type ProjectQuote, quotedSkills } from '../compare/plan/quote';
import { Pairings } from '../compare/plan/usual-baselines';
import { costToFinding } from '../compare/report/distance';
import { ResultStore } from '../compare/result-store';
import { planCases } from '../improve/harder/plan';
import type { LibraryEntry } from '../library/catalogue';
import { acceptDraft } from '../library/generation/generate';
import { settingFor } from '../library/generation/generate-surroundings';
import { placeholderCases } from '../library/generation/placeholders';
import { currentSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import type { Source } from '../library/source';
import type { RunContext } from '../runner/context';
import type { ShortJob } from '../runner/short-job';
import type { SkillBody } from '../workspace/asset-kinds';
import { jobDraftPath } from '../workspace/drafts';
import type { Project } from '../workspace/projects/project';
import { measuredIn, wantsUser } from './standings';
import { type Survey, unfinishedFor } from './survey';

export interface CheckRequest extends ModeRequest {
  skills: readonly LibraryEntry[];
  /** How many to generate for a skill that has none. */
  cases: number;
  /** Also checks those that are fresh, and takes nothing from the cache. */
  fresh?: boolean | undefined;
  skipExec?: boolean | undefined;
  onProgress?: (message: string) => void;
}

/** Fewer than on request, since the same budget has more to pay for. */
export const FEW_TRIES = 2;
export const FIRST_LOOK = 4;

export const isInMode = ({ config }: Project, { mode = 'auto' }: CheckRequest): boolean =>
  mode === 'auto' || mode === (config.agent ? 'agent' : 'prompt');

export interface CheckContext {
  context: RunContext;
  survey: Survey;
  request: CheckRequest;
  signal: AbortSignal;
  pairings: Pairings;
  /** The budget has no room to search for hard cases. */
  isFrugal?: boolean;
}

/** A skill's needs and size are shown in its row, and not once more among the notes. */
function inTable(
  part: BatchPart,
  { id, group }: LibraryEntry,
  source: Source<SkillBody>,
): BatchPart {
  const { quote } = part;
  const met = quote.skills?.flatMap(({ needs }) => needs.filter((one) => one.met)) ?? [];
  const guessed = guessedNeeds(
    source,
    met.map(({ kind }) => kind),
  );
  const told = [...guessNotes(source.name, guessed), ...sizeNotes(quote.cases)].map((note) =>
    oneLine(note, 600),
  );
  const notes = quote.notes.filter((note) => !told.includes(note));
  const cost_usd = round(quote.estimate.costUsd, 4);
  const skills = quote.skills?.map((row) => ({ ...row, id, group, cost_usd }));
  return { ...part, quote: { ...quote, notes, skills } };
}

function compare(
  { context, survey, request, signal }: CheckContext,
  skill: Source<SkillBody>,
  more: Pick<SourcedRequest, 'baselines' | 'mode' | 'skipExec' | 'withUser'>,
): Promise<ProjectPlan> {
  const { mode = 'auto', maxTurns, maxCost, fresh, skipExec } = request;
  const comparison = {
    name: t`Check: ${skill.name}`,
    skills: [skill],
    mode,
    maxTurns,
    maxCost,
    fresh,
    skipExec,
    repeats: 1,
    control: true,
    race: true,
    firstLook: FIRST_LOOK,
    skipsNegatives: true,
    withUser: asksFirst(skill),
    simulated: false,
    ...more,
  };
  return planComparison(context, survey.library, comparison, signal);
}

/** Plans one skill against the control, on its own cases or on new ones. */
export async function planSkill(checking: CheckContext, skill: LibraryEntry): Promise<BatchPart> {
  const source = await currentSource(SKILLS, skill);
  return inTable(await partFor(checking, skill, source), skill, source);
}

async function partFor(
  checking: CheckContext,
  skill: LibraryEntry,
  source: Source<SkillBody>,
): Promise<BatchPart> {
  const { survey, request, pairings } = checking;
  const begun = await unfinishedFor(survey, pairings.projects, skill);
  if (begun && isInMode(begun, request) && (!request.skipExec || begun.config.skip_exec))
    return resumed(checking, begun, source);
  const { measurement } = measuredIn(survey, skill.id);
  const standing = measurement?.baselineHashes;
  const kept = pairings.baselines.flatMap(({ id }) => (standing?.has(id) ? id : []));
  const usual = await pairings.usual(skill, kept.length > 0 ? kept : undefined);
  if (usual.length === 0) return withNewCases(checking, skill, source);
  const baselines = await Promise.all(usual.map((reference) => pairings.read(reference)));
  const hasAsked = measurement?.project.config.simulated_user === true || wantsUser(measurement);
  return compare(checking, source, { baselines, ...(hasAsked && { withUser: true }) });
}

async function resumed(
  { context, signal }: CheckContext,
  project: Project,
  source: Source<SkillBody>,
): Promise<BatchPart> {
  const store = await ResultStore.load(project);
  const { quote, ...plan } = await planResume(context, store, signal);
  const own = { source, variant: { label: source.name, home: store.design.variants[0]?.home } };
  const skills = quotedSkills(quote, [own], store.design.trials, project.config.left_out);
  const hasHadTurn = (project.config.race?.closed ?? 0) > 0;
  return {
    ...plan,
    quote: { ...quote, skills },
    costToFinding: hasHadTurn ? costToFinding(store) : undefined,
  };
}

async function withNewCases(
  checking: CheckContext,
  skill: LibraryEntry,
  source: Source<SkillBody>,
): Promise<BatchPart> {
  const { context, survey, request, signal } = checking;
  const { library } = survey;
  const mode = modeOf({ mode: request.mode ?? 'auto' }, [source], []);
  const draftPath = jobDraftPath(library.workspace, 'check', skill.id);
  const { maxTurns, maxCost, cases: count } = request;
  const order = {
    skill: source,
    count,
    mode,
    maxTurns,
    maxCost,
    draftPath,
    hard: !checking.isFrugal,
    triesEach: FEW_TRIES,
  };
  const writing = await planCases(context, library, order, signal);
  const { quote, commands } = await compare(checking, source, {
    mode,
    baselines: [placeholderCases(request.cases, settingFor(source, mode))],
  });
  return {
    quote: withWriting(quote, writing.estimate),
    commands,
    canSkipCommands: !request.skipExec,
    prepare: async (controls) => {
      const { stop } = await (await writing.accept()).run(context, controls);
      if (stop && stop.code !== 'TOO_FEW_CASES') throw stop;
    },
    accept: async () => {
      const baselines = [(await acceptDraft(library, draftPath)).meta.id];
      const plan = await compare(checking, source, { mode, baselines });
      // The user has allowed only what the quote showed.
      if (plan.commands?.digest === commands?.digest) return plan.accept();
      return (await compare(checking, source, { mode, baselines, skipExec: true })).accept();
    },
  };
}

function withWriting(
  quote: ProjectQuote,
  { calls, model, usd }: ShortJob<unknown>['estimate'],
): ProjectQuote {
  const estimate = sumEstimates([quote.estimate, guessedEstimate(usd)]);
  return { ...quote, rubrics: '', writing: { what: 'cases', calls, model }, estimate };
}
