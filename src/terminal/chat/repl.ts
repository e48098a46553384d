import { createInterface } from 'node:readline';
import { toAssayError } from '../../base/errors';
import { dollars, isBlank, oneLine, plural, printable } from '../../base/text';
import type { Library } from '../../library';
import { type ChatControls, type ChatSession, saveAsCase } from '../../playground';
import type { Approver } from '../../runner';

const HELP = `/case [baseline]   save the last exchange as a test case
/skill [skill]     switch to another skill, or read this one again
/compact           export the conversation, and go on from a summary
/cost              what it has cost, and how full it is
/clear             begin a new conversation
exit               leave; "assay chat --resume" goes on
Ctrl+C interrupts a reply. Begin with // to send a message that starts with a slash.`;

/** The conversation at a terminal. Lines that arrive during a reply wait their turn. */
export class Repl {
  private readonly terminal = createInterface({ input: process.stdin, output: process.stdout });
  private readonly waiting: string[] = [];
  private wake: (() => void) | undefined;
  /** Takes the next line, in place of the queue. */
  private asker: ((line: string) => void) | undefined;
  private reply: AbortController | undefined;
  private isWarned = false;
  private isClosed = false;
  private isMidLine = false;

  constructor(
    private readonly chatSession: ChatSession,
    private readonly library: Library,
  ) {
    chatSession.chat.setting.context.approver = this.approve;
    process.on('SIGTERM', () => this.terminal.close());
    this.terminal
      .on('SIGINT', () => this.interrupt())
      .on('line', (line) => {
        this.isWarned = false;
        if (this.asker) this.asker(line);
        else this.waiting.push(line);
        this.wake?.();
      })
      .on('close', () => {
        this.isClosed = true;
        this.reply?.abort();
        this.wake?.();
      });
  }

  async run(): Promise<void> {
    const { turns } = this.chatSession.chat.record;
    const last = turns.at(-1);
    if (last)
      this.note(
        `Going on after ${plural(turns.length, 'turn')}. The last reply: ${oneLine(last.reply)}`,
      );
    this.note('Type /help for the commands.');
    for (
      let line = await this.next();
      line !== undefined && !/^\/?(exit|quit)$/.test(line.trim());
      line = await this.next()
    ) {
      this.reply = new AbortController();
      await this.obey(line, this.reply.signal).catch((failure: unknown) => {
        const { code, advice } = toAssayError(failure);
        this.note(code === 'CANCELLED' ? 'Interrupted.' : `${oneLine(advice, 1000)} [${code}]`);
      });
      this.reply = undefined;
    }
    this.terminal.close();
    this.endLine();
  }

  private async next(): Promise<string | undefined> {
    const { tokens, threshold } = this.chatSession.chat;
    this.endLine();
    if (this.isClosed) return undefined;
    this.terminal.setPrompt(`${Math.round((100 * tokens) / threshold)}% > `);
    const [queued] = this.waiting;
    if (queued !== undefined) this.note(this.terminal.getPrompt() + queued);
    else {
      this.terminal.prompt(true);
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    this.terminal.setPrompt('');
    return this.waiting.shift();
  }

  private async obey(line: string, signal: AbortSignal): Promise<void> {
    const { chatSession, library } = this;
    const { chat } = chatSession;
    const controls: ChatControls = {
      signal,
      onText: (piece) => {
        process.stdout.write(printable(piece));
        this.isMidLine = !piece.endsWith('\n');
      },
      onTool: (tool) => this.note(`· ${tool}`),
      onNotice: (message) => this.note(oneLine(message, 1000)),
    };
    // A path such as /etc/hosts is no command.
    const [, command, argument] = /^\/([a-z]+)(?:\s+(\S.*))?$/.exec(line.trim()) ?? [];
    switch (command) {
      case undefined:
        if (!isBlank(line)) await chat.send(line.replace(/^\/\//, '/'), controls);
        break;
      case 'case':
        this.note(await saveAsCase(library, chat.record, argument));
        break;
      case 'skill':
        (await chatSession.useSkill(argument)).forEach(controls.onNotice);
        this.note(`Talking to ${oneLine(chat.record.skill?.name ?? 'no skill')}.`);
        break;
      case 'compact':
        await chat.compact(controls);
        this.note(`The conversation holds about ${plural(chat.tokens, 'token')}.`);
        break;
      case 'cost':
        this.note(
          `${dollars(chat.record.cost_usd)} for ${plural(chat.record.turns.length, 'turn')}; ${chat.tokens} of ${chat.threshold} tokens.`,
        );
        break;
      case 'clear':
        await chatSession.clear();
        this.note('This is a new conversation.');
        break;
      default:
        this.note(
          command === 'help' ? HELP : `There is no /${command}. Type /help for the commands.`,
        );
    }
  }

  private interrupt(): void {
    if (this.reply) {
      // What was typed ahead was meant to follow a reply that will not come.
      this.waiting.length = 0;
      this.reply.abort();
    } else if (this.isWarned) {
      this.isMidLine = true;
      this.terminal.close();
    } else {
      this.isWarned = this.isMidLine = true;
      this.terminal.write(null, { ctrl: true, name: 'e' });
      this.terminal.write(null, { ctrl: true, name: 'u' });
      this.note('Press Ctrl+C again to leave.');
      this.terminal.prompt();
    }
  }

  private readonly approve: Approver = async ({ tool, subject, reason }, signal) => {
    this.note(`The agent wants to use ${tool}: ${subject}\n${reason}\nAllow that? [y/N]`);
    const line = await new Promise<string>((resolve) => {
      this.asker = resolve;
      signal.addEventListener('abort', () => resolve(''));
    });
    this.asker = undefined;
    return /^y(es)?$/i.test(line.trim());
  };

  private note(text: string): void {
    this.endLine();
    process.stdout.write(`${printable(text)}\n`);
  }

  private endLine(): void {
    if (this.isMidLine) process.stdout.write('\n');
    this.isMidLine = false;
  }
}
