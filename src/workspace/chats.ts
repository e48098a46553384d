import { join } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import { MODES } from '../formats/mode';
import { namesIn } from '../system/files';
import { modelName } from './settings';
import { readEach, readJson, writeJson, writeText } from './storage';
import type { Workspace } from './workspace';

const turn = z.looseObject({
  at: z.string(),
  user: z.string(),
  reply: z.string(),
  /** Each tool call, in a line. */
  tools: z.array(z.string()),
  interrupted: z.boolean(),
});
export type Turn = z.infer<typeof turn>;

const chat = z.looseObject({
  id: z.uuid(),
  name: z.string(),
  updated_at: z.string(),
  /** A library id or an absolute path. */
  skill: z.looseObject({ reference: z.string(), name: z.string(), hash: z.string() }).nullable(),
  mode: z.enum(MODES),
  model: modelName,
  thinking: z.boolean(),
  cost_usd: z.number(),
  turns: z.array(turn),
  /** The CLI's copy of the conversation. Without one, the next message rebuilds it. */
  session: z.looseObject({ id: z.uuid(), cost_usd: z.number(), tokens: z.number() }).nullable(),
  /** It stands for the first so many turns. */
  summary: z.looseObject({ text: z.string(), turns: z.int() }).nullable(),
  /** In a row. */
  failed_summaries: z.int(),
  exports: z.array(z.looseObject({ at: z.string(), file: z.string(), turns: z.int() })),
  /** In agent mode: the working folder, in base64. */
  files: z.record(z.string(), z.string()),
});
export type ChatRecord = z.infer<typeof chat>;

export const chatLockName = (id: string): string => `chat-${id}`;

export async function saveChat(workspace: Workspace, record: ChatRecord): Promise<void> {
  await workspace.prepare();
  await writeText(workspace.path('chats', '.gitignore'), '*\n');
  await writeJson(workspace.path('chats', `${record.id}.json`), record);
}

/** The newest first. */
export async function listChats(
  workspace: Workspace,
): Promise<{ chats: ChatRecord[]; broken: { file: string; problem: string }[] }> {
  const dir = workspace.path('chats');
  const files = (await namesIn(dir)).filter((name) => name.endsWith('.json'));
  const { items, broken } = await readEach(files, (file) => readJson(join(dir, file), chat));
  items.sort((a, b) => b.updated_at.localeCompare(a.updated_at));
  return { chats: items, broken: broken.map(({ dir: file, problem }) => ({ file, problem })) };
}

/** By its name or the start of its id; by default, the latest. */
export async function findChat(workspace: Workspace, wanted = ''): Promise<ChatRecord> {
  const { chats, broken } = await listChats(workspace);
  const found =
    chats.find(({ name }) => name === wanted) ?? chats.find(({ id }) => id.startsWith(wanted));
  if (found) return found;
  const damaged = broken.find(({ file }) => file.startsWith(wanted));
  if (damaged)
    throw new AssayError(
      'SESSION_STATE_ERROR',
      damaged.problem,
      t`Mend the file, or start a new conversation.`,
    );
  throw new AssayError(
    'NOT_FOUND',
    wanted ? t`There is no conversation "${wanted}".` : t`There is no conversation to resume.`,
  );
}
