import { existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from '../base/zod';
import { agentSummary, runTranscript } from './projects/agent-run';
import { conversationTurn } from './projects/conversation';
import { grade } from './projects/results';
import { makeFolder, readJsonIfPresent, storedJson } from './storage';
import type { Workspace } from './workspace';

/** Where an entry was bought, and what it cost there. */
const origin = {
  project_id: z.string(),
  bought_at: z.string(),
  cost_usd: z.number(),
  model: z.string(),
};

const answer = z.object({
  ...origin,
  text: z.string(),
  /** A failure of the skill's own, which is a score of 0. */
  error: z.string().nullish(),
  /** As in a result. */
  blamed: z.boolean().optional(),
  duration_ms: z.number(),
  cli_version: z.string(),
  conversation: z.array(conversationTurn).optional(),
  run: z.object({ summary: agentSummary, transcript: runTranscript }).optional(),
});
export type CachedAnswer = z.infer<typeof answer>;

const grading = z.object({ ...origin, grade });
export type CachedGrading = z.infer<typeof grading>;

/** Copies of what projects hold, by hash. Any of it can be deleted, so no fault here is an error. */
export class Cache<T> {
  private readonly folders = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly name: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  async get(key: string): Promise<T | undefined> {
    const path = this.pathOf(key);
    // Most lookups miss, and a read that fails costs many times what this does.
    if (!existsSync(path)) return undefined;
    return readJsonIfPresent(path, this.schema).catch(() => undefined);
  }

  /** Not atomic, since half an entry never parses. */
  async set(key: string, value: T): Promise<void> {
    const path = this.pathOf(key);
    try {
      if (!this.folders.has(dirname(path))) await makeFolder(dirname(path));
      if (this.folders.size === 0)
        writeFileSync(this.workspace.path('cli', 'cache', '.gitignore'), '*\n');
      this.folders.add(dirname(path));
      writeFileSync(path, storedJson(this.schema.parse(value), 0));
    } catch {
      this.folders.clear();
    }
  }

  private pathOf(key: string): string {
    return this.workspace.path('cli', 'cache', this.name, key.slice(0, 1), `${key}.json`);
  }
}

export const answerCache = (workspace: Workspace): Cache<CachedAnswer> =>
  new Cache(workspace, 'answers', answer);
export const gradingCache = (workspace: Workspace): Cache<CachedGrading> =>
  new Cache(workspace, 'grades', grading);
