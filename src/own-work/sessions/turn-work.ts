import { z } from '../../base/zod';
import type { TranscriptEvent } from '../transcripts/events';

/** What Claude found and did in answer to one request. */
export interface TurnWork {
  /** By path: the whole text of each file before Claude changed it, where the transcript has that. */
  found: Map<string, string | undefined>;
  changed: string[];
  commands: string[];
  mcpCalls: { server: string; tool: string; input: object; reply: string; isError: boolean }[];
  /** The questions that Claude put to the user, with the answers. */
  answers: [question: string, answer: string][];
  said: string[];
}

const read = z.object({
  file: z.object({
    filePath: z.string(),
    content: z.string(),
    numLines: z.number(),
    totalLines: z.number(),
  }),
});
const written = z.object({ type: z.string().optional(), originalFile: z.string().nullish() });
const asked = z.object({ answers: z.record(z.string(), z.string()) });

export function workIn(events: readonly TranscriptEvent[]): TurnWork {
  const work: TurnWork = {
    found: new Map(),
    changed: [],
    commands: [],
    mcpCalls: [],
    answers: [],
    said: [],
  };
  const calls = new Map<string, TranscriptEvent & { type: 'call' }>();
  const find = (path: string, text: string | undefined): void => {
    if (work.changed.includes(path)) return;
    if (work.commands.some((command) => writesTo(command, path))) work.changed.push(path);
    else work.found.set(path, work.found.get(path) ?? text);
  };
  const findRead = (details: unknown, path?: string): void => {
    const file = read.safeParse(details).data?.file;
    const isWhole = file && file.numLines === file.totalLines;
    const named = file?.filePath ?? path;
    if (named) find(named, isWhole ? file.content : undefined);
  };

  for (const event of events) {
    if (event.type === 'said') work.said.push(event.text);
    if (event.type === 'file') findRead(event.details);
    if (event.type === 'call') calls.set(event.id, event);
    const call = event.type === 'result' && calls.get(event.id);
    if (!call) continue;

    const [{ tool, input }, { details, text: reply, isError }] = [call, event];
    const path = typeof input.file_path === 'string' ? input.file_path : undefined;
    const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
    if (server && name) work.mcpCalls.push({ server, tool: name, input, reply, isError });
    if (typeof input.command === 'string' && tool === 'Bash') work.commands.push(input.command);
    if (isError) continue;
    if (tool === 'Read') findRead(details, path);
    if (tool === 'AskUserQuestion')
      work.answers.push(...Object.entries(asked.safeParse(details).data?.answers ?? {}));
    if (path && /^(Write|(Multi)?Edit)$/.test(tool) && !work.changed.includes(path)) {
      const before = written.safeParse(details).data;
      if (before?.type !== 'create') find(path, before?.originalFile ?? undefined);
      if (!work.changed.includes(path)) work.changed.push(path);
    }
  }
  return work;
}

/** The words after a redirection, or after a program that writes to the files that it is given. */
const WRITTEN =
  /(?:>>? *([^\s;&|<>]+)|(?:\b(?:tee|(?:sed|perl)(?= (?:-\S+ +)*-\w*i))|--(?:write|fix|in-place))\b((?:'[^']*'|"[^"]*"|[^\n;&|])*))/g;

/** Whether a command plainly writes to this file. What a script or a build does cannot be seen. */
function writesTo(command: string, path: string): boolean {
  const full = path.replaceAll('\\', '/');
  return [...command.matchAll(WRITTEN)]
    .flatMap(([, target, words]) => (target ?? words ?? '').split(/[\s'"]+/))
    .some((word) => word && (full === word || full.endsWith(`/${word.replace(/^\.\//, '')}`)));
}
