import { AssayError, isAssayError, INPUT_ERROR_CODES } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { oneLine, plural } from '../base/text';
import { round } from '../base/values';
import { modeOf, type ModeRequest } from '../compare/agent/terms';
import { batchOf, type Batch, type BatchPart } from '../compare/batch';
import { guessedNeeds, guessNotes } from '../compare/fairness/needs';
import { Ledger } from '../compare/ledger';
import { planComparison, planResume, type SourcedRequest, type Plan } from '../compare/plan';
import { quotedSkills } from '../compare/quote';
import { Pairings } from '../compare/usual-baselines';
import { BASELINES } from '../library/baselines';
import type { Entry } from '../library/catalogue';
import { acceptDraft, planGeneration } from '../library/generate';
import { currentSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import type { Source } from '../library/source';
import type { Errand } from '../runner/errand';
import type { Lab } from '../runner/lab';
import { tryLock } from '../workspace/lock';
import type { BaselineBody, SkillBody } from '../workspace/asset-kinds';
import { checkDraftPath } from '../workspace/drafts';
import { isWholeComparison } from './showings';
import { measuredIn } from './standings';
import { unfinishedFor, type Survey } from './survey';
import { listProjects, type Project } from '../workspace/project';

export const CHECK_CASES = 15;

export interface CheckRequest extends ModeRequest {
  skills: readonly Entry[];
  /** How many to generate for a skill that has none. */
  cases: number;
  /** Also checks those that are fresh, and takes nothing from the cache. */
  fresh?: boolean | undefined;
  skipExec?: boolean | undefined;
  onProgress?: (message: string) => void;
}

const isInMode = ({ config }: Project, { mode = 'auto' }: CheckRequest): boolean =>
  mode === 'auto' || mode === (config.agent ? 'agent' : 'prompt');

/** Plans to run each skill that has no fresh standing against the control. */
export async function planCheck(
  lab: Lab,
  survey: Survey,
  request: CheckRequest,
  signal: AbortSignal,
): Promise<Batch> {
  const showings = survey.showings.filter(({ project }) => isInMode(project, request));
  const isDue = ({ id }: Entry): boolean => {
    const { showing, stale } = measuredIn({ ...survey, showings }, id);
    return request.fresh === true || !showing || stale.length > 0;
  };
  const due = request.skills.filter(isDue);
  const checking = { lab, survey, request, signal, pairings: await Pairings.of(survey.library) };
  const [parts, problems] = [[] as BatchPart[], [] as string[]];
  /** What another check has made between this plan and its run. */
  let since: Project[] = [];
  for (const [index, skill] of due.entries()) {
    signal.throwIfAborted();
    request.onProgress?.(t`${index + 1} of ${plural(due.length, 'skill')}`);
    try {
      const source = await currentSource(SKILLS, skill);
      const part = inTable(await partFor(checking, skill, source), skill, source);
      parts.push(
        unlessMade(part, () => since.find(({ config }) => config.skills[0]?.ref_id === skill.id)),
      );
    } catch (error) {
      if (!isAssayError(error) || !INPUT_ERROR_CODES.some((code) => code === error.code))
        throw error;
      problems.push(t`${skill.name} is left out. ${error.message}`);
    }
  }

  const count = (test: (part: BatchPart) => unknown): number => parts.filter(test).length;
  const [written, agents] = [
    count(({ quote }) => quote.writing),
    count(({ quote }) => quote.agent),
  ];
  const fresh = request.skills.length - due.length;
  const notes = [
    written > 0 &&
      t`For ${plural(written, 'skill')} with no cases, ${request.cases} each are generated and used unreviewed. They are kept as baselines, for you to edit.`,
    agents > 0 && t`${plural(agents, 'skill')} will run in agent mode, which costs far more.`,
    fresh > 0 && t`${plural(fresh, 'skill')} with a fresh standing will be skipped.`,
    count(({ quote }) =>
      quote.skills?.some(({ needs }) => needs.some(({ source }) => source === 'text')),
    ) > 0 &&
      t`Where a skill "seems to need" something, that is a guess from its wording. It runs all the same, and you can overrule the guess.`,
  ].filter((note) => note !== false);
  const scope = t`${plural(parts.length, 'skill')}, each with a no-skill control on its own cases`;
  const { workspace } = survey.library;
  const { cases, mode, maxTurns, maxCost, skipExec } = request;
  const terms = { cases, mode, maxTurns, maxCost, skipExec, fresh: request.fresh };
  return {
    ...batchOf(workspace, parts, { name: t`Check My Skills`, scope, problems, notes }),
    scope: { kind: 'check', skills: request.skills.map(({ id }) => id), ...terms },
    hold: async (run) => {
      const lock = await tryLock(workspace, 'check');
      if (!lock)
        throw new AssayError(
          'PROJECT_BUSY',
          t`A check is already running.`,
          t`Let it finish, or stop it.`,
        );
      try {
        const known = new Set(checking.pairings.projects.map(({ dir }) => dir));
        const isCheck = (one: Project): boolean =>
          isWholeComparison(one) &&
          one.config.control &&
          one.config.skills.length === 1 &&
          !one.config.simulated;
        since = (await listProjects(workspace)).items.filter(
          (one) => !known.has(one.dir) && isCheck(one) && isInMode(one, request),
        );
        return await run();
      } finally {
        await lock.release();
      }
    },
  };
}

function unlessMade(part: BatchPart, made: () => Project | undefined): BatchPart {
  return {
    ...part,
    prepare: async (controls) => (made() ? undefined : part.prepare?.(controls)),
    accept: async () => made() ?? part.accept(),
  };
}

interface Checking {
  lab: Lab;
  survey: Survey;
  request: CheckRequest;
  signal: AbortSignal;
  pairings: Pairings;
}

/** A skill's needs are shown in its row, and not once more among the notes. */
function inTable(part: BatchPart, { id }: Entry, source: Source<SkillBody>): BatchPart {
  const { quote } = part;
  const told = guessNotes(source.name, guessedNeeds(source)).map((note) => oneLine(note, 600));
  const notes = quote.notes.filter((note) => !told.includes(note));
  const cost_usd = round(quote.estimate.costUsd, 4);
  const skills = quote.skills?.map((row) => ({ ...row, id, cost_usd }));
  return { ...part, quote: { ...quote, notes, skills } };
}

function compare(
  { lab, survey, request, signal }: Checking,
  skill: Source<SkillBody>,
  more: Partial<SourcedRequest>,
): Promise<Plan> {
  const { mode = 'auto', maxTurns, maxCost, fresh, skipExec } = request;
  const terms = {
    mode,
    maxTurns,
    maxCost,
    fresh,
    skipExec,
    repeats: 1,
    control: true,
    skipsNegatives: true,
    simulated: false,
  };
  return planComparison(
    lab,
    survey.library,
    { ...terms, name: t`Check: ${skill.name}`, skills: [skill], baselines: [], ...more },
    signal,
  );
}

async function partFor(
  checking: Checking,
  skill: Entry,
  source: Source<SkillBody>,
): Promise<BatchPart> {
  const { survey, request, pairings } = checking;
  const begun = await unfinishedFor(survey, pairings.projects, skill);
  if (begun && isInMode(begun, request) && (!request.skipExec || begun.config.skip_exec))
    return resumed(checking, begun, source);
  const standing = measuredIn(survey, skill.id).showing?.baselineHashes;
  const kept = pairings.baselines.flatMap(({ id }) => (standing?.has(id) ? id : []));
  const usual = await pairings.usual(skill, kept.length > 0 ? kept : undefined);
  if (usual.length === 0) return withNewCases(checking, skill, source);
  const baselines = await Promise.all(usual.map((reference) => pairings.read(reference)));
  return compare(checking, source, { baselines });
}

async function resumed(
  { lab, signal }: Checking,
  project: Project,
  source: Source<SkillBody>,
): Promise<BatchPart> {
  const ledger = await Ledger.load(project);
  const plan = await planResume(lab, ledger, signal);
  const skills = [{ source, variant: { label: source.name } }];
  const blueprint = { skills, trials: ledger.design.trials, settings: project.config };
  return { ...plan, quote: { ...plan.quote, skills: quotedSkills(blueprint, plan.quote) } };
}

async function withNewCases(
  checking: Checking,
  skill: Entry,
  source: Source<SkillBody>,
): Promise<BatchPart> {
  const {
    lab,
    survey: { library },
    request,
    signal,
  } = checking;
  const mode = modeOf({ mode: request.mode ?? 'auto' }, [source], []);
  const draftPath = checkDraftPath(library.workspace, skill.id);
  const order = { skill: source, count: request.cases, mode, draftPath };
  const writing = await planGeneration(lab, library, order, signal);
  const { quote, commands } = await compare(checking, source, {
    mode,
    baselines: [standIn(request.cases)],
  });
  return {
    quote: withWriting(quote, writing.estimate),
    commands,
    canSkipCommands: !request.skipExec,
    prepare: async (controls) => {
      const { stop } = await (await writing.accept()).run(lab, controls);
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
  quote: Plan['quote'],
  { calls, model, usd }: Errand<unknown>['estimate'],
): Plan['quote'] {
  const {
    costUsd,
    rangeUsd: [low, high],
  } = quote.estimate;
  return {
    ...quote,
    rubrics: '',
    writing: { what: 'cases', calls, model },
    estimate: {
      ...quote.estimate,
      costUsd: costUsd + usd,
      rangeUsd: [low + usd / 2, high + 2 * usd],
    },
  };
}

/** Cases of the size and with the checks that generated ones usually have. */
function standIn(count: number): Source<BaselineBody> {
  const cases = Array.from({ length: count }, (_, index) => ({
    input: hashOf(index).repeat(8),
    assertions: ['An outcome', 'Another outcome', 'A convention'],
  }));
  return BASELINES.readText(JSON.stringify({ cases }), 'cases to be written');
}
