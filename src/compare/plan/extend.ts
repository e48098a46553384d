import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf, oneLine, plural } from '../../base/text';
import { unique } from '../../base/values';
import { BASELINES } from '../../library/baselines/baselines';
import type { Library } from '../../library/library';
import { SKILLS } from '../../library/skills';
import type { ReadOptions } from '../../library/source';
import { consult, type RunContext } from '../../runner/context';
import { riskAt } from '../../stats/looks';
import { IterationFolder } from '../../workspace/projects/iteration';
import {
  assertRunnable,
  isReadOnly,
  type Project,
  type ProjectConfig,
} from '../../workspace/projects/project';
import { dropOf, lookNote, looksOf } from '../course';
import { type Design, schedule } from '../design';
import { withRepositories } from '../folder/find-repositories';
import { kindOf } from '../kinds';
import { duplicatesIn, measuredSpread } from '../report/health';
import { ScoreTable } from '../report/score-table';
import type { ResultStore } from '../result-store';
import { assertScorable, countingOf } from '../scheme';
import { addedSkills, type Addition, applyAddition, withAddedCases } from './additions';
import { checkFinished, checkRepeats, checkSize, resolveAll } from './inputs';
import { baselineNotes, skillNotes } from './notes';
import { planWork, type ProjectPlan } from './plan';

export interface ExtendRequest extends ReadOptions {
  /** Paths, or library names or ids. Of a baseline, only the cases that the project lacks are added. */
  skills: readonly string[];
  baselines: readonly string[];
  /** In all, with those that it has. */
  repeats?: number | undefined;
}

/** A result that can never be scored must not close a project for good. */
export function isExtendable(config: ProjectConfig): boolean {
  const isFinished =
    config.status === 'completed' || config.stop_reason?.code === 'RESULTS_UNSCORED';
  return isFinished && kindOf(config).comparesSkills && !config.shard && !isReadOnly(config);
}

export function assertExtendable(project: Project): void {
  const { name, shard, status } = project.config;
  assertRunnable(project);
  if (isExtendable(project.config)) return;
  if (!kindOf(project.config).comparesSkills)
    throw new AssayError('BAD_USAGE', t`"${name}" is not a comparison of skills.`);
  if (shard)
    throw new AssayError(
      'BAD_USAGE',
      t`"${name}" was run with --shard, so it holds only a share of a comparison.`,
      t`Join the shares with "assay merge", and extend the merged project.`,
    );
  if (status === 'running')
    throw new AssayError('PROJECT_BUSY', t`"${name}" is running.`, t`Let it finish first.`);
  throw new AssayError('BAD_USAGE', t`"${name}" has work left.`, t`Resume it first.`);
}

/** Plans more skills, cases or repeats for a finished project. Accepting it counts as another look. */
export async function planExtension(
  context: RunContext,
  library: Library,
  store: ResultStore,
  request: ExtendRequest,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  const { project } = store;
  const { config } = project;
  assertExtendable(project);
  const iteration = await new IterationFolder(project).read();
  if (iteration && iteration.status !== 'completed') {
    const message = t`"${config.name}" has an unfinished iteration, so its skills and cases cannot change yet.`;
    throw new AssayError('BAD_USAGE', message, t`Finish the iteration first.`);
  }
  const addition = await additionOf(library, store, request);
  const { skills, baselines, trials, repeats } = addition;
  const variants = [...store.design.variants, ...skills.map(({ variant }) => variant)];
  const design: Design = { ...store.design, variants, trials, repeats };
  checkSize(design);

  const look = looksOf(config) + 1;
  const { mode } = countingOf(config);
  const notes = [
    lookNote(look),
    ...raceNotes(store),
    ...skills.flatMap(({ source, variant }) =>
      skillNotes(source, variant, trials, countingOf(config)),
    ),
    ...baselines.flatMap((source) => baselineNotes(source, mode)),
    ...(baselines.length > 0 ? duplicatesIn(trials).map(({ message }) => message) : []),
  ];
  const due = schedule(design, config.seed)
    .filter((slot) => !dropOf(config, slot.variant) && !('score' in store.standing(slot)))
    .map((slot) => ({ slot, result: store.get(slot) }));
  const { quote, commands } = await planWork(context, {
    name: config.name,
    workspace: project.workspace,
    design,
    due,
    ...(await consult(context, project, signal)),
    notes: notes.map((note) => oneLine(note, 600)),
    risk: riskAt(look),
    spread: spreadAfter(store, repeats),
  });
  const scope = t`${quote.scope}, after adding ${listOf(inWords(store, addition))}`;
  return {
    quote: { ...quote, scope },
    commands,
    accept: () => applyAddition(library, project, addition),
  };
}

async function additionOf(
  library: Library,
  store: ResultStore,
  request: ExtendRequest,
): Promise<Addition> {
  const { config } = store.project;
  const { repeats = config.repeats } = request;
  checkRepeats(repeats);
  if (repeats < config.repeats) {
    const message = t`"${config.name}" has ${plural(config.repeats, 'repeat')}, and none can be taken away.`;
    throw new AssayError('BAD_USAGE', message, t`Give the total number of repeats that you want.`);
  }
  const named = await resolveAll(library, BASELINES, request.baselines, request);
  named.forEach((source) => checkFinished(source, countingOf(config).mode));
  const sources = await resolveAll(library, SKILLS, request.skills, request);
  const { baselines, trials } = await withAddedCases(store, named);
  const hasRepository = trials.some(
    ({ testCase, repository }) => testCase.repo?.path !== undefined && !repository,
  );
  const earlier = hasRepository
    ? await resolveAll(library, SKILLS, unique(config.skills.map(({ ref_id }) => ref_id)))
    : [];
  const tested = { skills: [...earlier, ...sources], baselines, offset: config.baselines.length };
  const addition = {
    skills: await addedSkills(library, store, sources),
    baselines,
    trials: await withRepositories(library, trials, tested),
    repeats,
  };
  assertScorable(addition.trials);
  if (inWords(store, addition).length > 0) return addition;
  const why = named.length > 0 ? t`: it has all those cases` : '';
  throw new AssayError(
    'BAD_USAGE',
    t`There is nothing to add to "${config.name}"${why}.`,
    t`Name another skill, a baseline with new cases, or more than ${plural(config.repeats, 'repeat')}.`,
  );
}

/** More repeats lower the spread at best by this much, if all of it is noise. */
function spreadAfter(store: ResultStore, repeats: number): number | undefined {
  const spread = measuredSpread(new ScoreTable(store).running());
  return spread && spread * Math.sqrt(store.design.repeats / repeats);
}

function inWords({ design }: ResultStore, { skills, trials, repeats }: Addition): string[] {
  const [cases, more] = [trials.length - design.trials.length, repeats - design.repeats];
  return [
    ...skills.map(({ variant }) => variant.label),
    ...(cases > 0 ? [plural(cases, 'case')] : []),
    ...(more > 0 ? [plural(more, 'repeat')] : []),
  ];
}

function raceNotes({ project: { config }, design }: ResultStore): string[] {
  if (!config.race) return [];
  const dropped = design.variants.filter(({ key }) => dropOf(config, key));
  const stay = t` These were dropped earlier and are left out: ${listOf(dropped.map(({ label }) => label))}. If the leader has still not beaten one of them afterwards, that one runs the new cases too. That cost is not in this quote, but stays within the budget.`;
  return [
    t`No skill is dropped early this time: each one that is still in answers every case.${dropped.length > 0 ? stay : ''}`,
  ];
}
