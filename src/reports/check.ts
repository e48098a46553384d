import { AssayError, INPUT_ERROR_CODES, isAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural } from '../base/text';
import { sum } from '../base/values';
import { type Batch, batchOf, type BatchPart } from '../compare/plan/batch';
import { FEW_CASES } from '../compare/plan/notes';
import { Pairings } from '../compare/plan/usual-baselines';
import type { LibraryEntry } from '../library/catalogue';
import { usageOfEntry } from '../own-work/usage/of-skills';
import type { RunContext } from '../runner/context';
import { deleteJob, readJobs } from '../workspace/jobs';
import { tryLock } from '../workspace/lock';
import { listProjects, type Project } from '../workspace/projects/project';
import type { Workspace } from '../workspace/workspace';
import { type CheckRequest, FIRST_LOOK, isInMode, planSkill } from './check-skill';
import { isCheckOf } from './measurements';
import { measuredIn, needsCheck } from './standings';
import type { Survey } from './survey';

export const CHECK_CASES = 15;

/** Plans to run each skill that has no fresh standing against the control. */
export async function planCheck(
  context: RunContext,
  survey: Survey,
  request: CheckRequest,
  signal: AbortSignal,
): Promise<Batch> {
  const measurements = survey.measurements.filter(({ project }) => isInMode(project, request));
  const isDue = ({ id }: LibraryEntry): boolean =>
    request.fresh === true || needsCheck(measuredIn({ ...survey, measurements }, id));
  const uses = new Map(
    request.skills.map((one) => [one, usageOfEntry(survey.usage, one)?.uses ?? 0]),
  );
  const mostUsedFirst = (a: LibraryEntry, b: LibraryEntry): number =>
    (uses.get(b) ?? 0) - (uses.get(a) ?? 0);
  const due = request.skills.filter(isDue).sort(mostUsedFirst);
  const pairings = await Pairings.of(survey.library);
  const checking = { context, survey, request, signal, pairings };
  const [planned, problems] = [new Map<LibraryEntry, BatchPart>(), [] as string[]];
  /** What another check has made between this plan and its run. */
  let since: Project[] = [];
  for (const [index, skill] of due.entries()) {
    signal.throwIfAborted();
    request.onProgress?.(t`${index + 1} of ${plural(due.length, 'skill')}`);
    try {
      planned.set(skill, await planSkill(checking, skill));
    } catch (error) {
      if (!isAssayError(error) || !INPUT_ERROR_CODES.some((code) => code === error.code))
        throw error;
      problems.push(t`${skill.name} is left out. ${error.message}`);
    }
  }

  const isOverBudget = (): boolean => sum([...planned.values()].map(costOf)) > context.budgetUsd;
  const isFrugal = isOverBudget();
  for (const [skill, { quote }] of isFrugal ? planned : []) {
    if (quote.writing) planned.set(skill, await planSkill({ ...checking, isFrugal }, skill));
  }
  const inOrder = [...planned];
  // Of those used as often, the cheap ones first, so that as many as possible get a first look.
  if (isOverBudget())
    inOrder.sort(([a, ofA], [b, ofB]) => mostUsedFirst(a, b) || costOf(ofA) - costOf(ofB));
  const parts = inOrder.map(([skill, part]) =>
    unlessMade(part, () => since.find((one) => isCheckOf(one, skill.id))),
  );

  const count = (test: (part: BatchPart) => unknown): number => parts.filter(test).length;
  const [written, agents, few] = [
    count(({ quote }) => quote.writing),
    count(({ quote }) => quote.agent),
    count(({ quote }) => quote.cases > 0 && quote.cases < FEW_CASES),
  ];
  const fresh = request.skills.length - due.length;
  const notes = [
    written > 0 &&
      t`For ${plural(written, 'skill')} with no cases, ${request.cases} each are generated and used unreviewed. They are kept as baselines, for you to edit.`,
    written > 0 &&
      (isFrugal
        ? t`The budget has no room to search for hard cases, so they are ordinary ones.`
        : t`Generated cases that Claude fails with no skill are preferred, because they can show a gain.`),
    parts.some(({ quote }) => quote.isRace) &&
      t`Each skill first runs ${FIRST_LOOK} cases. More cases then go to the skills that are closest to a clear result, and a skill stops once its result is clear.`,
    parts.length > 1 &&
      due.some((one) => uses.get(one)) &&
      t`The skills that you use most go first.`,
    agents > 0 && t`${plural(agents, 'skill')} will run in agent mode, which costs far more.`,
    few > 0 &&
      t`With under ${FEW_CASES} cases, only a large gain or loss will show. That holds for ${plural(few, 'skill')}.`,
    fresh > 0 &&
      t`${plural(fresh, 'skill')} will be skipped, because nothing has changed since the last check.`,
    count(({ quote }) =>
      quote.skills?.some(({ needs }) => needs.some(({ source, met }) => source === 'text' && !met)),
    ) > 0 &&
      t`Where a skill "seems to need" something, that is a guess from its wording. It keeps no case from running, and you can overrule it.`,
  ].filter((note) => note !== false);
  const scope = t`${plural(parts.length, 'skill')}, each on its own cases, with the skill and without it`;
  const { workspace } = survey.library;
  const { cases, mode, maxTurns, maxCost, skipExec } = request;
  const skills = request.skills.map(({ id }) => id);
  const terms = { cases, mode, maxTurns, maxCost, skipExec, fresh: request.fresh };
  return {
    ...batchOf(workspace, parts, { name: t`Check My Skills`, scope, problems, notes }),
    takesTurns: true,
    scope: { kind: 'check', skills, ...terms },
    hold: async (run) => {
      const lock = await tryLock(workspace, 'check');
      if (!lock)
        throw new AssayError(
          'PROJECT_BUSY',
          t`A check is already running.`,
          t`Let it finish, or stop it.`,
        );
      try {
        await deleteChecksOf(workspace, skills);
        const known = new Set(pairings.projects.map(({ dir }) => dir));
        since = (await listProjects(workspace)).items.filter(
          (one) => !known.has(one.dir) && isInMode(one, request),
        );
        return await run();
      } finally {
        await lock.release();
      }
    },
  };
}

const costOf = ({ quote }: BatchPart): number => quote.estimate.costUsd;

/** A check takes the place of any unfinished one whose skills it covers. */
async function deleteChecksOf(workspace: Workspace, skills: readonly string[]): Promise<void> {
  for (const { id, scope, status } of await readJobs(workspace)) {
    const isCovered = scope.kind === 'check' && scope.skills.every((one) => skills.includes(one));
    if (isCovered && status !== 'running') await deleteJob(workspace, id);
  }
}

function unlessMade(part: BatchPart, made: () => Project | undefined): BatchPart {
  return {
    ...part,
    prepare: async (controls) => (made() ? undefined : part.prepare?.(controls)),
    accept: async () => made() ?? part.accept(),
  };
}
