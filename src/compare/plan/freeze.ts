import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { isBlank, oneLine } from '../../base/text';
import { unique } from '../../base/values';
import { BASELINES } from '../../library/baselines/baselines';
import { findEntry } from '../../library/catalogue';
import type { Library } from '../../library/library';
import { SKILLS } from '../../library/skills';
import type { LibraryKind, Source } from '../../library/source';
import { storeSource } from '../../library/store-source';
import type { AssetMeta, BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import { assetFiles } from '../../workspace/assets';
import { nameDispenser, safeName } from '../../workspace/names';
import { homeAsFiles } from '../../workspace/projects/home';
import {
  createProject,
  type Project,
  type ProjectConfig,
  PROMPT_FILE,
} from '../../workspace/projects/project';
import { builtOn } from '../../workspace/provenance';
import type { Files } from '../../workspace/storage';
import { hookFilesOf } from '../agent/native';
import type { Trial, Variant } from '../design';

export interface ProjectDraft {
  settings: Pick<
    ProjectConfig,
    | 'id'
    | 'name'
    | 'simulated'
    | 'seed'
    | 'repeats'
    | 'control'
    | 'margin'
    | 'cli_config'
    | 'judge_samples'
    | 'chosen_rubric'
    | 'skip_exec'
    | 'simulated_user'
    | 'agent'
    | 'fresh'
    | 'shard'
    | 'spot_check'
    | 'study'
    | 'race'
    | 'left_out'
  >;
  skills: { source: Source<SkillBody>; variant: Variant; files?: Files }[];
  baselines: Source<BaselineBody>[];
  trials: Trial[];
}

/** Records the sources in the library, and creates a project with its own copy of each. */
export async function freeze(library: Library, projectDraft: ProjectDraft): Promise<Project> {
  const { files, ...frozen } = await copySources(library, projectDraft);
  return createProject(library.workspace, configOf(projectDraft, frozen), files);
}

export function configOf({ settings, trials }: ProjectDraft, frozen: Frozen): ProjectConfig {
  const now = new Date().toISOString();
  return {
    ...settings,
    status: 'pending',
    created_at: now,
    updated_at: now,
    ...frozen,
    ...casesOf(trials),
  };
}

/** The same settings for a new project that has not run. */
export function startedAnew(config: ProjectConfig, name: string): ProjectConfig {
  const now = new Date().toISOString();
  return {
    ...config,
    id: randomUUID(),
    name,
    status: 'pending',
    stop_reason: null,
    created_at: now,
    updated_at: now,
  };
}

/** The name that the user gave a project, unless it is blank. */
export function nameOr(given: string | undefined, usual: string): string {
  return oneLine(given && !isBlank(given) ? given : usual, 100);
}

type Frozen = Pick<ProjectConfig, 'skills' | 'baselines'>;

/** The files and entries of a project's copies, in folders that differ from those that it `has`. */
export async function copySources(
  library: Library,
  projectDraft: Pick<ProjectDraft, 'skills' | 'baselines'>,
  has: Frozen = { skills: [], baselines: [] },
): Promise<Frozen & { files: Files }> {
  const files: Files = {};
  const folderFor = nameDispenser();
  for (const { local_path } of [...has.skills, ...has.baselines]) folderFor(basename(local_path));
  const copy = async <Body>(
    libraryKind: LibraryKind<Body>,
    source: Source<Body>,
  ): Promise<ProjectConfig['baselines'][number] & { built_on?: string[] }> => {
    const { meta, inputs } = await metaOf(library, libraryKind, source);
    const kind = libraryKind.kind.name;
    const local_path = `${kind}s/${folderFor(safeName(`${kind}_${meta.id.slice(0, 8)}_${meta.version}`))}`;
    for (const [path, text] of Object.entries(assetFiles(libraryKind.kind, meta, source.body))) {
      files[`${local_path}/${path}`] = text;
    }
    const { id: ref_id, name, purpose, provider, version } = meta;
    return {
      ref_id,
      name,
      purpose,
      provider,
      version,
      local_path,
      ...(inputs.length > 0 && { built_on: inputs }),
    };
  };

  const skills: ProjectConfig['skills'] = [];
  for (const { source, variant, files: more } of projectDraft.skills) {
    const frozen = await copy(SKILLS, source);
    const own = {
      ...more,
      ...hookFilesOf(variant.native),
      ...homeAsFiles(variant.home),
      [PROMPT_FILE]: variant.prompt,
    };
    for (const [path, text] of Object.entries(own)) files[`${frozen.local_path}/${path}`] = text;
    skills.push({
      ...frozen,
      label: variant.label,
      model: variant.model,
      hooks: variant.native?.hooks?.name,
    });
  }
  const baselines: ProjectConfig['baselines'] = [];
  for (const source of projectDraft.baselines) {
    baselines.push({
      ...(await copy(BASELINES, source)),
      source_skill_id: source.body.source_skill?.id,
    });
  }
  return { files, skills, baselines };
}

/** The trials as a project's file lists them. */
export function casesOf(trials: readonly Trial[]): Pick<ProjectConfig, 'rubrics' | 'cases'> {
  return {
    rubrics: unique(trials.map(({ rubric }) => rubric)),
    cases: trials.map(
      ({ id, baseline, index, rubric, sealed, withheld, edition, calls, repository }) => ({
        id,
        baseline,
        index,
        rubric: rubric.id,
        sealed,
        withheld,
        edition,
        calls,
        repository,
      }),
    ),
  };
}

/**
 * A source's details, and the hashes of the cases that it was built on. A git revision or a saved
 * state is no version of the library's, but it belongs to the same item as the file.
 */
async function metaOf<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  source: Source<Body>,
): Promise<{ meta: AssetMeta; inputs: string[] }> {
  const { origin } = source;
  if (!('revision' in origin)) {
    const { asset, version } = await storeSource(library, libraryKind, source);
    return { meta: { ...asset.meta, version }, inputs: await builtOn(asset, version) };
  }
  const { file, revision, commit } = origin;
  const known = (await findEntry(library, 'skill', file).catch(() => undefined))?.asset;
  // The text from before a skill's first edit starts its history.
  const first = !known && !commit ? await storeSource(library, libraryKind, source) : undefined;
  const now = await libraryKind.readPath(file).catch(() => undefined);
  const asset =
    known && !now ? known : (await storeSource(library, libraryKind, now ?? source)).asset;
  if (commit) return { meta: { ...asset.meta, version: `git:${commit}` }, inputs: [] };
  const meta = { ...asset.meta, version: first?.version ?? revision };
  return { meta, inputs: await builtOn(asset, asset.meta.version) };
}
