import { join } from 'node:path';
import { hashOf } from '../base/hash';
import { unique } from '../base/values';
import { z } from '../base/zod';
import { type Asset, listVersions, versionNumber } from './assets';
import { readJsonIfPresent, writeJson } from './storage';

/** `provenance.json`: where a built skill came from, under SkillManager's field names and ours. */
export interface Provenance {
  type: 'recomposed' | 'trimmed' | 'iterated';
  source_project_id: string;
  source_project_name: string;
  simulated: boolean;
  model: string | null;
  user_retention_rules: string;
  source_skills: {
    skill_id: string;
    skill_name: string;
    skill_version: string;
    base: boolean;
    /** Only those that are in the text. */
    contributed_segments: { id: string; content: string }[];
    removed_segments: { id: string; content: string }[];
  }[];
  /** A hash of the input of each case that it was built on. */
  built_on: string[];
  created_at: string;
}

const FILE = 'provenance.json';

export const inputHash = (input: string): string => hashOf(input).slice(0, 16);

const origin = z.looseObject({
  built_on: z.array(z.string()).default([]),
  skill_version: z.string().default('v1'),
});
const history = origin.extend({ earlier: z.array(origin).default([]) });

/** Each time that one of an asset's versions was built, the latest first. */
async function originsOf({ dir }: Asset): Promise<z.infer<typeof origin>[]> {
  const found = await readJsonIfPresent(join(dir, FILE), history);
  if (!found) return [];
  const { earlier, ...latest } = found;
  return [latest, ...earlier];
}

/** It describes the asset's latest version. Those of its older versions stay, under `earlier`. */
export async function writeProvenance(asset: Asset, provenance: Provenance): Promise<void> {
  const stamp = { skill_version: asset.meta.version, earlier: await originsOf(asset) };
  await writeJson(join(asset.dir, FILE), { ...provenance, ...stamp });
}

/** The hashes of the cases that this version, or one that it comes from, was built on. */
export async function builtOn(asset: Asset, version: string): Promise<string[]> {
  const origins = await originsOf(asset).catch(() => []);
  if (origins.length === 0) return [];
  const lineage = await lineageOf(asset, version);
  const applying = origins.filter((one) => lineage.has(one.skill_version));
  return unique(applying.flatMap(({ built_on }) => built_on));
}

/** A restored version owes nothing to those that it passed over. */
async function lineageOf(asset: Asset, version: string): Promise<Set<string>> {
  const versions = await listVersions(asset);
  const lineage = new Set<string>();
  for (let number = versionNumber(version); number > 0;) {
    const name = `v${number}`;
    const from = versions.find((meta) => meta.version === name)?.restored_from ?? '';
    lineage.add(name);
    number = Math.min(number - 1, /^v\d+$/.test(from) ? versionNumber(from) : number);
  }
  return lineage;
}
