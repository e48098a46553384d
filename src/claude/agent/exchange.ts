import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { tryJson } from '../../base/values';
import { z } from '../../base/zod';
import type { ChatMessage } from '../../formats/case';
import { parseSkill } from '../../formats/skill';
import { withArguments, withNumberedArguments } from '../../formats/surroundings/arguments';
import { type ApiMessage, apiMessage } from '../../workspace/projects/conversation';

const event = z.object({
  type: z.enum(['user', 'assistant']),
  error: z.undefined().optional(),
  aborted: z.literal(false).optional(),
  parent_tool_use_id: z.null().optional(),
  message: apiMessage,
});

/** A conversation as the API has it, from which another process can go on. */
export class Exchange {
  readonly messages: ApiMessage[];

  constructor(earlier: readonly ApiMessage[]) {
    this.messages = [...earlier];
  }

  /** The CLI does not repeat what it is sent. */
  addSent(content: string): void {
    this.messages.push({ role: 'user', content });
  }

  add(line: string): void {
    const message = event.safeParse(tryJson(line)).data?.message;
    if (message)
      this.messages.push({ id: message.id, role: message.role, content: message.content });
  }
}

export function asApiMessages(history: readonly ChatMessage[]): ApiMessage[] {
  return history.map(({ role, content }) => ({ role, content: [{ type: 'text', text: content }] }));
}

/** A file for `--resume`. A line that does not name the one before it would silently end the history. */
export function sessionFileOf(messages: readonly ApiMessage[]): string {
  const ids = messages.map(() => randomUUID());
  // An older CLI goes on from the latest line, and finds none if they have no times.
  const start = Date.now() - messages.length;
  return messages
    .map((message, index) => ({
      type: message.role,
      uuid: ids[index],
      parentUuid: ids[index - 1] ?? null,
      timestamp: new Date(start + index).toISOString(),
      message: message.role === 'user' ? message : { ...message, id: message.id ?? `msg_${index}` },
    }))
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

/** What the CLI sends for a slash command. It shows none of that in its stream. */
export function expandedCommand(
  skill: { folder: string; content: string },
  args: string,
  plugin: string,
): string {
  const folder = join(plugin, skill.folder);
  const body = withNumberedArguments(parseSkill(skill.content).value)
    .replaceAll('${CLAUDE_SKILL_DIR}', folder)
    .replaceAll('${CLAUDE_PLUGIN_ROOT}', plugin);
  return `Base directory for this skill: ${folder}\n\n${withArguments(body, args, true)}\n\nARGUMENTS: ${args}`;
}
