import { z } from '../base/zod';
import { readJsonIfPresent, storedJson, writeText } from './storage';
import type { Workspace } from './workspace';

const skillUse = z.object({
  id: z.string(),
  name: z.string(),
  at: z.string(),
  by: z.enum(['claude', 'command']),
  interrupted: z.boolean(),
});
export type SkillUse = z.infer<typeof skillUse>;

/** What has been counted in one transcript, and all that it takes to go on from there. It holds no word of the conversation. */
const transcriptCounts = z.object({
  /** How many bytes have been read, a hash of the last of them, and the file's size and time then. */
  offset: z.int(),
  tail: z.string(),
  size: z.int(),
  modified: z.number(),
  cwd: z.string(),
  first_at: z.string(),
  last_at: z.string(),
  uses: z.array(skillUse),
  /** How many of the uses came before the last request. */
  settled: z.int(),
  /** The skills that Claude has asked for and not yet been given, by the call's id. */
  asked: z.array(z.tuple([z.string(), z.string()])),
  /** The skills on offer, with the tokens of each one's description. */
  offered: z.array(z.tuple([z.string(), z.int()])),
  damaged: z.int(),
  unknown: z.int(),
});
export type TranscriptCounts = z.infer<typeof transcriptCounts>;

const skillUsage = z.object({
  name: z.string(),
  uses: z.int(),
  by_claude: z.int(),
  by_command: z.int(),
  sessions: z.int(),
  last_used_at: z.string().nullable(),
  interrupted: z.int(),
  /** The sessions in which it was on offer. */
  offered_in: z.int(),
  listing_tokens: z.int(),
});
export type SkillUsage = z.infer<typeof skillUsage>;

/** The outcome of the last reading. */
const usageSummary = z.object({
  read_at: z.string(),
  all_projects: z.boolean(),
  sessions: z.int(),
  since: z.string().nullable(),
  skills: z.array(skillUsage),
});
export type UsageSummary = z.infer<typeof usageSummary>;

/** Change its name when the counting changes, so that everything is counted again. */
const COUNTS = 'transcript-counts-1.json';
const SUMMARY = 'usage.json';

/** Both files can be made again from the transcripts, so a damaged one is as good as none. */
function read<T>(workspace: Workspace, name: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return readJsonIfPresent(workspace.localPath(name), schema).catch(() => undefined);
}

export async function readTranscriptCounts(
  workspace: Workspace,
): Promise<Map<string, TranscriptCounts>> {
  return new Map(await read(workspace, COUNTS, z.array(z.tuple([z.string(), transcriptCounts]))));
}

export function readUsageSummary(workspace: Workspace): Promise<UsageSummary | undefined> {
  return read(workspace, SUMMARY, usageSummary);
}

export async function writeUsage(
  workspace: Workspace,
  summary: UsageSummary,
  counts: readonly [name: string, counts: TranscriptCounts][],
): Promise<void> {
  await workspace.prepare();
  await writeText(workspace.localPath(COUNTS), storedJson(counts, 0));
  await writeText(workspace.localPath(SUMMARY), storedJson(summary, 2));
}
