import { basename, join } from 'node:path';
import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import type { TestCase } from '../../formats/case';
import { filesKey } from '../../formats/packs';
import { surroundingsKey } from '../../formats/surroundings/fields';
import { BASELINES } from '../../library/baselines/baselines';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import type { Source } from '../../library/source';
import { type BaselineBody, SKILL, type SkillBody } from '../../workspace/asset-kinds';
import { nameDispenser, safeName } from '../../workspace/names';
import { addToProject, type Project } from '../../workspace/projects/project';
import type { Race } from '../../workspace/projects/project-config';
import { instructionFilesIn } from '../agent/instructions';
import { hookSetsOf } from '../agent/powers';
import { chosenRubric, fingerprintOf, layOutTrials, sealedInputs, type Trial } from '../design';
import { runnableOf } from '../fairness/runnable';
import { assertHidden } from '../folder/find-repositories';
import type { ResultStore } from '../result-store';
import { whileLocked } from '../run/run';
import { countingOf, rubricKeeper } from '../scheme';
import { casesOf, copySources, type ProjectDraft } from './freeze';
import { withCommands, withHomes } from './homes';
import { draftVariants } from './variants';

export type Addition = Omit<ProjectDraft, 'settings'> & { repeats: number };

/** A case is the same case for as long as the model is asked the same. */
const askedOf = (one: TestCase): string =>
  hashOf(one.input, filesKey(one.files), ...surroundingsKey(one));

/** The skills as variants of this project: alone, and with each set of hooks that it has. */
export async function addedSkills(
  library: Library,
  { project, design }: ResultStore,
  sources: readonly Source<SkillBody>[],
): Promise<ProjectDraft['skills']> {
  const counting = countingOf(project.config);
  const late =
    design.agent &&
    !instructionFilesIn(design) &&
    sources.find(({ body }) => body.place !== undefined);
  if (late)
    throw new AssayError(
      'BAD_USAGE',
      t`This project's agents load no instructions, so ${late.name} cannot be added to it.`,
      t`Start a new comparison with it.`,
    );
  await assertHidden(library, design.trials, sources);
  // A baseline that has left the library has no file to hide.
  const baselines = await Promise.all(
    project.config.baselines.map(({ ref_id }) =>
      resolveSource(library, BASELINES, ref_id).catch(() => []),
    ),
  );
  const housed = await withHomes(library, sources, counting, design.variants, baselines.flat());
  const hookSets = new Map(hookSetsOf(design).map((set) => [hashOf(set), set]));
  const drafts = draftVariants(housed, counting.mode, [...hookSets.values()]);
  const taken = [...design.variants];
  return drafts.map(({ source, variant }) => {
    const twin = taken.find((other) => fingerprintOf(other) === fingerprintOf(variant));
    if (twin) {
      const message = t`The project already has the text of "${variant.label}", as "${twin.label}".`;
      throw new AssayError('BAD_USAGE', message, t`For more answers from it, raise the repeats.`);
    }
    let { label } = variant;
    for (let n = 2; taken.some((other) => other.label === label); n++)
      label = `${variant.label} (${n})`;
    // Until it is frozen, it has a key that no folder can have.
    const added = { ...variant, label, key: `+${label}` };
    taken.push(added);
    return { source, variant: added };
  });
}

/** The project's cases as they are, then the new ones of these baselines, with the baselines that have any. */
export async function withAddedCases(
  { project, design }: ResultStore,
  sources: readonly Source<BaselineBody>[],
): Promise<Pick<ProjectDraft, 'baselines' | 'trials'>> {
  const [idFor, keep] = [nameDispenser(), rubricKeeper()];
  const old = design.trials.map((trial) => ({
    ...trial,
    id: idFor(trial.id),
    rubric: keep(trial.rubric),
  }));
  const known = new Set(old.map(({ testCase }) => askedOf(testCase)));
  const isNew = ({ testCase }: Trial): boolean => known.size < known.add(askedOf(testCase)).size;
  const bodies = sources.map(({ body }) => body);
  const counting = countingOf(project.config);
  const skills = await Promise.all(
    project.config.skills.map(({ local_path }) => SKILL.read(join(project.dir, local_path))),
  );
  const fresh = runnableOf(layOutTrials(bodies, counting), skills, counting).trials.filter(isNew);

  const seals = new Map(old.map(({ testCase, sealed }) => [testCase.input, sealed]));
  const sealed = sealedInputs(
    fresh.map(({ testCase }) => testCase.input).filter((input) => !seals.has(input)),
  );
  const used = unique(fresh.map(({ baseline }) => baseline));
  const chosen = await chosenRubric(project);
  const added = fresh.map((trial) => ({
    ...trial,
    id: idFor(safeName(trial.testCase.id)),
    rubric: keep(chosen ?? trial.rubric),
    sealed: seals.get(trial.testCase.input) ?? sealed.has(trial.testCase.input),
    baseline: project.config.baselines.length + used.indexOf(trial.baseline),
  }));
  return {
    baselines: sources.filter((_, position) => used.includes(position)),
    trials: [...old, ...withCommands(added, design.variants)],
  };
}

/** How many cases a baseline of the library has that the project lacks. Undefined when it cannot be read. */
export async function spareCases(
  library: Library,
  store: ResultStore,
  baseline: string,
): Promise<number | undefined> {
  const source = await resolveSource(library, BASELINES, baseline).catch(() => undefined);
  if (!source) return undefined;
  return (await withAddedCases(store, [source])).trials.length - store.design.trials.length;
}

/** Nothing counts until `config.json` is replaced, so a crash leaves the project as it was, or ready to resume. */
export function applyAddition(
  library: Library,
  planned: Project,
  addition: Addition,
): Promise<Project> {
  const busy = new AssayError(
    'PROJECT_BUSY',
    t`"${planned.config.name}" has been run or changed since the quote.`,
    t`Try again when it is not running.`,
  );
  return whileLocked(planned, busy, async (project, lock) => {
    const { config } = project;
    if (hashOf(config) !== hashOf(planned.config)) throw busy;
    const { files, skills, baselines } = await copySources(library, addition, config);
    const newCases = addition.trials.slice(config.cases.length).map(({ id }) => id);
    const { rubrics, cases } = casesOf(addition.trials);
    const extension = {
      at: new Date().toISOString(),
      variants: skills.map(({ local_path }) => basename(local_path)),
      cases: newCases.length,
      repeats: addition.repeats - config.repeats,
    };
    lock.lost.throwIfAborted();
    await addToProject(project, files, {
      status: 'pending',
      stop_reason: null,
      skills: [...config.skills, ...skills],
      baselines: [...config.baselines, ...baselines],
      rubrics,
      cases: [...config.cases, ...cases.slice(config.cases.length)],
      repeats: addition.repeats,
      race: config.race && reopened(config.race, newCases),
      extensions: [...(config.extensions ?? []), extension],
    });
    return project;
  });
}

/** The last round is open again, with the new cases in it. After that round nobody is dropped. */
function reopened(race: Race, newCases: string[]): Race {
  const closed = race.rounds.length - 1;
  const rounds = race.rounds.map((ids, index) => (index < closed ? ids : [...ids, ...newCases]));
  return { ...race, rounds, closed, over: false };
}
