import { once } from 'node:events';
import { text as readAll } from 'node:stream/consumers';
import { AssayError } from '../../base/errors';
import { isBlank, oneLine, printable } from '../../base/text';
import { MODES } from '../../formats';
import { type ChatRequest, ChatSession } from '../../playground';
import { listChats, tokenThreshold } from '../../workspace';
import type { AssayCommand } from '../assay-command';
import { TerminalSession } from '../jobs/session';
import { problemLines, table, toTheMinute } from '../layout';
import { contextOf, EFFORT, MODEL, openLibrary, type RunOptions, withRunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { Repl } from './repl';

interface ChatOptions extends RunOptions, Omit<ChatRequest, 'thinking'> {
  print?: string;
  list?: boolean;
  thinking?: 'on' | 'off' | true;
}

export function addChatCommand(assay: AssayCommand): void {
  const command = assay
    .subcommand('chat', 'talk to a skill')
    .argument('[skill]', "the skill's path or name")
    .option('-p, --print <text>', 'send this one message, and print the reply')
    .option(
      '--resume [conversation]',
      'go on with the latest conversation, or the one with this name or id',
    )
    .option('--list', 'list the conversations')
    .option('--name <name>', 'a name for the conversation')
    .option(...MODEL)
    .choice('--thinking [state]', 'whether the model thinks before it replies (default: on)', [
      'on',
      'off',
    ])
    .choice(...EFFORT)
    .choice(
      '--mode <mode>',
      "prompt sends only the skill's text; agent also has tools (default: prompt)",
      MODES,
    )
    .number(
      '--threshold <tokens>',
      'the size at which the conversation counts as full (default: 80000)',
      tokenThreshold,
    )
    .option('--allow-exec', 'let the skill keep its own hooks, shell commands and allowed tools')
    .option('--allow-unsandboxed', "let an agent's Bash run where there is no sandbox");
  withRunOptions(command).handle(chat);
}

const PIPE_SECONDS = 3;

/** From -p, a pipe, or both. */
async function messageOf({ print }: ChatOptions): Promise<string | undefined> {
  const { stdin } = process;
  if (stdin.isTTY) return print;
  if (print === undefined) return readAll(stdin);
  // A program that starts us may leave a pipe open, and never write to it.
  const signal = AbortSignal.timeout(PIPE_SECONDS * 1000);
  const piped = readAll(stdin).catch(() => '');
  await Promise.race([piped, once(signal, 'abort')]);
  if (stdin.readableDidRead || stdin.readableEnded)
    return [print, await piped].filter((text) => !isBlank(text)).join('\n\n');
  stdin.destroy();
  say(`Nothing was piped in within ${PIPE_SECONDS} s, so only -p is sent.`);
  return print;
}

async function chat(skill: string | undefined, options: ChatOptions): Promise<CommandReply> {
  if (options.list) return list(options);
  const message = await messageOf(options);
  if (message !== undefined && isBlank(message))
    throw new AssayError('BAD_USAGE', 'The message is blank.', 'Give one with -p, or pipe it in.');
  const [library, context] = [await openLibrary(options), contextOf(options, 'chat')];
  // The editor hands over the key from its own storage, which no child is to inherit.
  const secret = process.env.ASSAY_PROFILE_SECRET;
  delete process.env.ASSAY_PROFILE_SECRET;
  context.vault = () => Promise.resolve(secret);
  const request = { ...options, skill, thinking: options.thinking && options.thinking !== 'off' };
  const session = new TerminalSession();
  const { chatSession, notes } = await ChatSession.open(context, library, request, session.signal);
  for (const note of notes) say(oneLine(note, 600));
  try {
    if (message === undefined) await new Repl(chatSession, library).run();
    else context.approver = session.asking(context).approver;
    const onNotice = (line: string): void => say(oneLine(line, 600));
    const onTool = (line: string): void => onNotice(`· ${line}`);
    const reply =
      message &&
      (await chatSession.chat.send(message, { signal: session.signal, onNotice, onTool }));
    const { record, tokens, threshold, setting, unsaved } = chatSession.chat;
    const json = {
      reply,
      conversation: {
        id: record.id,
        name: record.name,
        turns: record.turns.length,
        tokens,
        threshold,
      },
      usage: { cost_usd: setting.budget.spent },
    };
    return { json, text: printable(reply ?? ''), error: unsaved };
  } finally {
    await chatSession.close();
  }
}

async function list(options: ChatOptions): Promise<CommandReply> {
  const { chats, broken } = await listChats((await openLibrary(options)).workspace);
  const conversations = chats.map(({ id, name, skill, turns, updated_at }) => ({
    id,
    name,
    skill: skill?.name ?? null,
    turns: turns.length,
    updated_at,
  }));
  const problems = broken.map(({ problem }) => problem);
  const listing = table(
    [
      { title: 'Id', cell: ({ id }) => id.slice(0, 8) },
      { title: 'Name', cell: ({ name }) => name },
      { title: 'Skill', cell: ({ skill }) => skill ?? '' },
      { title: 'Turns', cell: ({ turns }) => String(turns), right: true },
      { title: 'Last (UTC)', cell: ({ updated_at }) => toTheMinute(updated_at) },
    ],
    conversations,
  );
  const lines = [
    chats.length > 0 ? listing : 'No conversations yet.',
    ...problemLines('Broken', problems),
  ];
  return { json: { conversations, problems }, text: lines.join('\n') };
}
