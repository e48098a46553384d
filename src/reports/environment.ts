import { join } from 'node:path';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { isRecord, unique } from '../base/values';
import type { ResultStore } from '../compare/result-store';
import { BASELINE, SKILL } from '../workspace/asset-kinds';
import { contentHash } from '../workspace/assets';
import { isReadOnly, type Project, readBaselines, readPrompt } from '../workspace/projects/project';
import { judgeOf } from '../workspace/projects/project-config';
import type { Environment, Fact, Pinned } from './report';

/** The hashes of a project's frozen copies, in the order of its `config.json`. */
export async function frozenHashes(
  project: Project,
): Promise<{ skills: string[]; baselines: string[] }> {
  const { dir, config } = project;
  const bodies = config.skills.map(async (skill) =>
    isReadOnly(config)
      ? { content: await readPrompt(project, skill), files: {} }
      : SKILL.read(join(dir, skill.local_path)),
  );
  return {
    skills: (await Promise.all(bodies)).map((body) => contentHash(SKILL, body)),
    baselines: (await readBaselines(project)).map((body) => contentHash(BASELINE, body)),
  };
}

function flatten(value: unknown, path: string[] = []): [string, Environment['settings'][string]][] {
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
  const isPlain =
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isPlain ? [[path.join('.'), value]] : [];
}

export async function environmentOf(store: ResultStore): Promise<Environment> {
  const { config } = store.project;
  const { cli_config, agent, skip_exec, fresh, race } = config;
  const results = store.held;
  const hashes = await frozenHashes(store.project);
  const switches = Object.fromEntries(
    Object.entries({ skip_exec, fresh, race: race && true }).filter(([, isOn]) => isOn),
  );
  return {
    cli_versions: unique(results.map(({ cli_version }) => cli_version).filter(Boolean)).sort(),
    cli_args: unique(results.map(({ cli_args }) => cli_args.join(' ')).filter(Boolean)),
    model: cli_config.model,
    judge_model: cli_config.judge_model,
    effort: cli_config.effort,
    judge_effort: judgeOf(cli_config).effort,
    mode: agent ? 'agent' : 'prompt',
    repeats: config.repeats,
    judge_samples: config.judge_samples ?? 1,
    margin: config.margin,
    seed: config.seed,
    settings: Object.fromEntries(flatten({ ...cli_config.settings, agent, ...switches })),
    skills: config.skills.map(({ label, version }, index) => ({
      name: label,
      version,
      hash: hashes.skills[index] ?? '',
    })),
    baselines: config.baselines.map(({ name, version }, index) => ({
      name,
      version,
      hash: hashes.baselines[index] ?? '',
    })),
    rubrics: config.rubrics.map((rubric) => ({
      name: rubric.name,
      version: rubric.id,
      hash: hashOf(rubric),
    })),
  };
}

/** The environment in words, for any front end to lay out. */
export function factsOf(environment: Environment): Fact[] {
  const pinned = ({ version, hash }: Pinned): string => `${version} ${hash}`;
  const rows: [string, unknown][] = [
    ['Claude Code', environment.cli_versions.join(', ')],
    [t`Extra arguments`, environment.cli_args.join('; ')],
    [t`Model`, environment.model],
    [t`Judge`, environment.judge_model],
    [t`Effort`, environment.effort],
    [t`Effort of the judge`, environment.judge_effort],
    [t`Mode`, environment.mode],
    [t`Repeats`, environment.repeats],
    [t`Gradings of each answer`, environment.judge_samples],
    [t`Gap that counts as a tie, in points`, environment.margin],
    [t`Random seed`, environment.seed],
    ...Object.entries(environment.settings),
    ...environment.skills.map((one): [string, string] => [t`Skill ${one.name}`, pinned(one)]),
    ...environment.baselines.map((one): [string, string] => [t`Baseline ${one.name}`, pinned(one)]),
    ...environment.rubrics.map((one): [string, string] => [t`Rubric ${one.name}`, pinned(one)]),
  ];
  return rows
    .map(([label, value]) => ({ label, value: String(value) }))
    .filter(({ value }) => value !== '');
}
