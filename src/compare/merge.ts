import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { listOf, plural } from '../base/text';
import { filesKey } from '../formats/packs';
import { surroundingsKey } from '../formats/surroundings/fields';
import { readTranscript, transcriptFile } from '../workspace/projects/agent-run';
import { deriveProject, type Project, projectsBelow } from '../workspace/projects/project';
import { ownEffortKey } from '../workspace/projects/project-config';
import { recordName, REVIEWS_FOLDER } from '../workspace/projects/records';
import { resultFile } from '../workspace/projects/results';
import { type Files, toJson } from '../workspace/storage';
import type { Workspace } from '../workspace/workspace';
import { fingerprintOf, type Slot, slotOf } from './design';
import { nameOr, startedAnew } from './plan/freeze';
import { ResultStore } from './result-store';
import { finish, withLock } from './run/run';
import { submissionOf } from './submission';

/**
 * Joins the shards at or below these folders into a new project, and leaves them as they are. What
 * no shard has is left as work to do, and is named in `stop`.
 */
export async function mergeShards(
  workspace: Workspace,
  folders: readonly string[],
  name?: string,
): Promise<{ store: ResultStore; stop: AssayError | undefined }> {
  const shards = await readShards(workspace, folders);
  const [first] = shards;
  const like = first.project.config;
  const config = { ...startedAnew(like, nameOr(name, like.name)), shard: undefined };
  const files: Files = {};
  // Of two results for one slot, the later wins, so those with a score go last.
  const found = shards
    .flatMap((shard) =>
      shard.slots.filter((slot) => shard.get(slot)).map((slot) => ({ shard, slot })),
    )
    .map((one) => ({ ...one, scored: Number('score' in one.shard.standing(one.slot)) }))
    .sort((a, b) => a.scored - b.scored);
  for (const { shard, slot } of found) Object.assign(files, await filesOf(shard, slot, first));

  return withLock(await deriveProject(first.project, config, files, false), async (store) => {
    const stop = shortfallOf(store, shards);
    await finish({ store, stop });
    return { store, stop };
  });
}

async function readShards(
  workspace: Workspace,
  folders: readonly string[],
): Promise<[ResultStore, ...ResultStore[]]> {
  const projects = new Map<string, Project>();
  for (const folder of folders) {
    const shards = (await projectsBelow(workspace, folder)).filter(({ config }) => config.shard);
    if (shards.length === 0)
      throw new AssayError(
        'NOT_FOUND',
        t`${folder} holds no project that was run with --shard.`,
        t`Make them with "assay compare --shard 1/2".`,
      );
    for (const shard of shards) projects.set(shard.config.id, shard);
  }
  const inOrder = [...projects.values()].sort(
    (a, b) => (a.config.shard?.index ?? 0) - (b.config.shard?.index ?? 0),
  );
  const [first, ...others] = await Promise.all(inOrder.map((project) => ResultStore.load(project)));
  if (!first) throw new AssayError('BAD_USAGE', t`Name the folders that hold the shards.`);
  const wanted = termsOf(first);
  for (const other of others) {
    const differing = Object.entries(termsOf(other)).flatMap(([what, hash]) =>
      hash === wanted[what] ? [] : what,
    );
    if (differing.length === 0) continue;
    const message = t`${other.project.dir} and ${first.project.dir} are not shards of one comparison: they differ in ${listOf(differing)}.`;
    throw new AssayError(
      'BAD_USAGE',
      message,
      t`Run every shard with the same files and flags, and name only those.`,
    );
  }
  return [first, ...others];
}

/** All that shards must have in common. Ids are not among it, since each machine gives its own. */
function termsOf({ project: { config }, design }: ResultStore): Record<string, string> {
  const { model, judge_model, effort } = config.cli_config;
  return {
    skills: hashOf(design.variants.map(fingerprintOf)),
    cases: hashOf(
      design.trials.map((trial) => [
        trial.id,
        trial.sealed,
        filesKey(trial.testCase.files),
        submissionOf(trial),
        ...surroundingsKey(trial.testCase),
        trial.repository?.commit,
      ]),
    ),
    scoring: hashOf(
      design.trials.map(({ rubric, rubricWeight, checks }) => [rubric, rubricWeight, checks]),
      design.judgeSamples,
      config.margin,
    ),
    models: hashOf(
      model,
      judge_model,
      effort,
      config.simulated,
      ...ownEffortKey(config.cli_config),
    ),
    mode: hashOf(design.agent, design.skipExec ?? false),
    repeats: hashOf(design.repeats),
    'their number': hashOf(config.shard?.count),
  };
}

/** One result of a shard with its transcript and review, under the first shard's names. */
async function filesOf(shard: ResultStore, slot: Slot, first: ResultStore): Promise<Files> {
  const of = first.design.variants[shard.design.variants.indexOf(slot.of)] ?? slot.of;
  const baseline = first.project.config.baselines[slot.trial.baseline];
  const target = slotOf(of, slot.trial, slot.repeat);
  const [result, review] = [shard.get(slot), shard.review(slot)];
  const transcript = result?.agent && (await readTranscript(shard.project.dir, resultFile(slot)));
  const ids = {
    skill_id: of.skillId,
    skill_version: of.version,
    baseline_id: baseline?.ref_id,
    baseline_version: baseline?.version,
  };
  return {
    [resultFile(target)]: toJson({ ...result, ...ids }),
    ...(transcript && { [transcriptFile(resultFile(target))]: toJson(transcript) }),
    ...(review && { [`${REVIEWS_FOLDER}/${recordName(target)}.json`]: toJson(review) }),
  };
}

function shortfallOf(
  { progress: { done, total } }: ResultStore,
  shards: readonly ResultStore[],
): AssayError | undefined {
  if (done === total) return undefined;
  const had = shards.flatMap(({ project }) => project.config.shard ?? []);
  const all = Array.from({ length: had[0]?.count ?? 0 }, (_, index) => index + 1);
  const absent = all
    .filter((index) => !had.some((shard) => shard.index === index))
    .map((index) => `${index}/${all.length}`);
  const why = absent.length > 0 ? t` Not among the shards: ${listOf(absent)}.` : '';
  return new AssayError(
    'RESULTS_UNSCORED',
    t`The merged project lacks a score for ${plural(total - done, 'result')}.${why}`,
  );
}
