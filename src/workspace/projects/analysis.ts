import { join } from 'node:path';
import { z } from '../../base/zod';
import { readJsonIfPresent, writeJson } from '../storage';

export const SEGMENT_TYPES = ['role', 'instruction', 'constraint', 'format', 'example'] as const;

const ofSkill = { variant: z.string(), skill_id: z.string(), skill_name: z.string() };

/** A claim's sentence as the model wrote it, with aliases for names. It is what another model is shown. */
const asWritten = z.string().optional();

const lead = z.object({
  ...ofSkill,
  /** A dimension's key, or `total`. */
  dimension: z.string(),
  name: z.string(),
  /** Over the runner-up, in the dimension's own points. Null when there is no other variant. */
  lead: z.number().nullable(),
  within_noise: z.boolean(),
});

/** `analysis_report.json`, under SkillManager's field names and ours. */
const analysis = z.looseObject({
  project_id: z.string(),
  generated_at: z.string(),
  simulated: z.boolean(),
  model: z.string(),
  /** How many unsealed cases it rests on, and the ids of those that the model was shown. */
  cases: z.int(),
  shown_cases: z.array(z.string()),
  best_skill_id: z.string(),
  best_skill_name: z.string(),
  dimension_leaders: z.record(z.string(), z.string()),
  leads: z.array(lead),
  advantage_segments: z.array(
    z.looseObject({
      id: z.string(),
      ...ofSkill,
      type: z.enum(SEGMENT_TYPES),
      content: z.string(),
      lines: z.tuple([z.int(), z.int()]),
      dimension: z.string(),
      reason: z.string(),
      as_written: asWritten,
    }),
  ),
  issues: z.array(
    z.looseObject({
      ...ofSkill,
      dimension: z.string(),
      description: z.string(),
      as_written: asWritten,
      /** The passage at fault. Absent when the fault is something left out. */
      content: z.string().optional(),
      lines: z.tuple([z.int(), z.int()]).optional(),
    }),
  ),
  /** What the model claimed and could not be found, and what it was not shown. */
  problems: z.array(z.string()),
  /** Its reply, when that could not be read. */
  raw: z.string().nullable(),
  usage: z.looseObject({ calls: z.number(), cost_usd: z.number() }),
});

export type Analysis = z.infer<typeof analysis>;
export type Lead = z.infer<typeof lead>;

const FILE = 'analysis_report.json';

export function readAnalysis(projectDir: string): Promise<Analysis | undefined> {
  return readJsonIfPresent(join(projectDir, FILE), analysis);
}

export function writeAnalysis(projectDir: string, value: Analysis): Promise<void> {
  return writeJson(join(projectDir, FILE), value);
}

const choices = z.looseObject({
  base: z.string().optional(),
  /** By a passage's id, where the user has departed from what was proposed. */
  kept: z.record(z.string(), z.boolean()).default({}),
  selected: z.array(z.looseObject({ variant: z.string(), text: z.string() })).default([]),
  rules: z.string().default(''),
});

/** What the user has chosen for the next recomposition. */
export type Choices = z.infer<typeof choices>;

export async function readChoices(projectDir: string): Promise<Choices> {
  return (
    (await readJsonIfPresent(join(projectDir, 'recompose.json'), choices)) ?? choices.parse({})
  );
}

export function writeChoices(projectDir: string, value: Choices): Promise<void> {
  return writeJson(join(projectDir, 'recompose.json'), value);
}
