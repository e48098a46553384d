import { join } from 'node:path';
import { isRecord } from '../../base/values';
import { z } from '../../base/zod';
import type { Rubric } from '../../formats/rubric';
import { nameDispenser, safeName } from '../names';
import {
  baselinePath,
  frozenRef,
  type ProjectConfig,
  projectConfig,
  skillPath,
} from '../projects/project-config';
import { readJson } from '../storage';
import { readInheritedCases } from './cases';
import { readVariants } from './variants';

const UNKNOWN = 'unknown';
const MARGIN = 2;

const DIMENSIONS = [
  ['functional_correctness', 'Correctness', 30],
  ['robustness', 'Robustness', 20],
  ['readability', 'Readability', 15],
  ['conciseness', 'Conciseness', 15],
  ['complexity_control', 'Complexity', 10],
  ['format_compliance', 'Conventions', 10],
] as const;

/** SkillManager's only rubric. It is frozen here, apart from our own for code, which may change. */
export const RUBRIC: Rubric = {
  id: 'skillmanager',
  name: 'SkillManager',
  dimensions: DIMENSIONS.map(([key, name, max]) => ({
    key,
    name,
    max,
    description: '',
    levels: [],
  })),
};

/** Written with the separator of the system that SkillManager ran on. */
const withSlashes = z.string().transform((path) => path.replaceAll('\\', '/'));

const configFile = z.object({
  id: z.string(),
  name: z.string(),
  status: projectConfig.shape.status,
  created_at: z.string(),
  updated_at: z.string(),
  skills: z.array(z.object({ ...frozenRef, local_path: withSlashes.pipe(skillPath) })),
  baselines: z.array(z.object({ ...frozenRef, local_path: withSlashes.pipe(baselinePath) })),
  cli_config: z.object({ model: z.string() }).catch({ model: UNKNOWN }),
});

/** Whether this `config.json` is SkillManager's. Ours store no progress, and always a seed. */
export function isInherited(config: unknown): boolean {
  return isRecord(config) && 'progress' in config && !('seed' in config);
}

/** The project in our terms, worked out on each reading and never written back. */
export async function readInheritedConfig(dir: string): Promise<ProjectConfig> {
  const stored = await readJson(join(dir, 'config.json'), configFile);
  const idFor = nameDispenser();
  const cases: ProjectConfig['cases'] = [];
  for (const [baseline, { local_path }] of stored.baselines.entries()) {
    const body = await readInheritedCases(join(dir, local_path));
    for (const [index, { id }] of body.cases.entries()) {
      // Its analysis and iteration could see every case, so none is sealed.
      cases.push({ id: idFor(safeName(id)), baseline, index, rubric: RUBRIC.id, sealed: false });
    }
  }
  return {
    ...stored,
    made_by: 'skillmanager',
    simulated: false,
    seed: stored.id,
    repeats: 1,
    control: false,
    margin: MARGIN,
    // It recorded no judge and no effort. The effort is for runs, and there will be none.
    cli_config: { ...stored.cli_config, judge_model: UNKNOWN, effort: 'high', settings: {} },
    skills: await readVariants(dir, stored.skills),
    rubrics: [RUBRIC],
    cases,
  };
}
