import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { isBlank } from '../base/text';
import { tryJson } from '../base/values';
import { z } from '../base/zod';
import type { ChatMessage } from '../formats/case';
import type { ModelImage } from '../formats/documents/images';
import type { ProcessExit } from '../system/process';
import { type Call, callOf } from './call';
import { STILL_RUNNING } from './diagnose';
import { callError } from './errors';
import { Transcript } from './events';
import { type Cli, type CliSession, runSession, userLine, withImages } from './launch';

/** A message that comes before a call's input. */
export interface EarlierMessage extends ChatMessage {
  images?: readonly ModelImage[] | undefined;
}

export interface CallInput {
  input: string;
  images?: readonly ModelImage[] | undefined;
  history?: readonly EarlierMessage[] | undefined;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

/** `refused` also covers a CLI that does not know the request, or never replies to it. */
export type Rewind = 'confirmed' | 'refused' | 'ended';

const REWIND_TIMEOUT_MS = 15_000;

const controlResponse = z.object({
  type: z.literal('control_response'),
  response: z.object({ request_id: z.string(), response: z.unknown().optional() }),
});
const confirmation = z.object({ rewound: z.literal(true) });

/** A tool-less CLI process with one prompt and schema. It takes one call at a time. */
export class Worker {
  /** Settles once the process and its folder are gone. */
  readonly gone: Promise<void>;
  private readonly exit: Promise<ProcessExit>;
  private readonly stdin = new PassThrough();
  private readonly ending = new AbortController();
  private onLine: ((line: string) => void) | undefined;
  private onGone: (() => void) | undefined;
  private isGone = false;
  /** The ids of the user's messages in the last call. */
  private sent: string[] = [];
  private lastCall: Transcript | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly session: CliSession,
  ) {
    this.exit = runSession(cli, session, {
      converse: (stdin) => this.stdin.pipe(stdin),
      signal: this.ending.signal,
      onLine: (line) => this.onLine?.(line),
    });
    const leave = (): void => {
      this.isGone = true;
      this.onGone?.();
    };
    this.gone = this.exit.then(leave, leave);
  }

  get isAlive(): boolean {
    return !this.isGone && !this.ending.signal.aborted;
  }

  /**
   * Makes one call. The process ends with a call that fails, since the CLI adapts its later
   * requests to some failures. Rejects when it could not be started.
   */
  async ask({ input, images, history = [], timeoutMs, signal }: CallInput): Promise<Call> {
    // The CLI would send "(no content)", or nothing, and report success.
    if (isBlank(input)) throw callError('UNKNOWN', 'the input is blank');
    const started = performance.now();
    const transcript = new Transcript(this.session.thread, this.lastCall);
    this.lastCall = transcript;
    const end = (): void => void this.end();
    const late = { timedOut: false };
    const deadline = setTimeout(() => {
      late.timedOut = true;
      end();
    }, timeoutMs);
    signal?.addEventListener('abort', end);
    if (signal?.aborted) end();

    this.sent = [];
    for (const message of history) await this.recall(message);
    await this.exchange(this.lineFor(withImages(input, images)), (line) => {
      transcript.add(line);
      // Waiting out a rate limit is for the runner, which can hold back the other calls too.
      if (transcript.isStuck || transcript.fallbackModel) end();
      return transcript.result !== undefined;
    });
    const { cli, session } = this;
    try {
      const call = callOf(cli, session, transcript, STILL_RUNNING, started);
      if (!call.error && !session.thread) return call;
      // Left to exit by itself, it gives its own exit code, and saves a conversation.
      this.stdin.end();
      return callOf(cli, session, transcript, { ...(await this.exit), ...late }, started);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', end);
    }
  }

  private lineFor(content: string | object[], more: object = {}): string {
    const uuid = randomUUID();
    this.sent.push(uuid);
    return userLine(content, { ...more, uuid });
  }

  /** Adds a message that asks for no reply. Unless the user's is awaited, the CLI scrambles their order. */
  private async recall({ role, content, images }: EarlierMessage): Promise<void> {
    if (role === 'user') {
      const line = this.lineFor(withImages(content, images), { shouldQuery: false });
      return this.exchange(line, (reply) => reply.includes('"type":"result"'));
    }
    const message = { role, content: [{ type: 'text', text: content }] };
    this.stdin.write(`${JSON.stringify({ type: role, message, parent_tool_use_id: null })}\n`);
  }

  /** Has it forget the last call. Unless that is confirmed, the process is ended. */
  async rewind(): Promise<Rewind> {
    const request_id = randomUUID();
    const request = {
      subtype: 'rewind_conversation',
      target_message_uuid: this.sent[0],
      ...(this.sent.length > 1 && { last_seen_user_message_uuid: this.sent.at(-1) }),
    };
    const outcome: { is: Rewind } = { is: 'ended' };
    const deadline = setTimeout(() => {
      outcome.is = 'refused';
      void this.end();
    }, REWIND_TIMEOUT_MS);
    const message = `${JSON.stringify({ type: 'control_request', request_id, request })}\n`;
    await this.exchange(message, (line) => {
      if (!line.includes(request_id)) return false;
      const reply = controlResponse.safeParse(tryJson(line)).data?.response;
      if (reply?.request_id !== request_id) return false;
      outcome.is = confirmation.safeParse(reply.response).success ? 'confirmed' : 'refused';
      return true;
    });
    clearTimeout(deadline);
    if (outcome.is !== 'confirmed') void this.end();
    return outcome.is;
  }

  end(): Promise<void> {
    this.ending.abort();
    return this.gone;
  }

  /** Sends a message, and reads until `isReply` says so or the process is gone. */
  private async exchange(message: string, isReply: (line: string) => boolean): Promise<void> {
    if (this.isGone) return;
    await new Promise<void>((resolve) => {
      this.onGone = resolve;
      this.onLine = (line) => {
        if (!isReply(line)) return;
        this.onLine = undefined;
        resolve();
      };
      this.stdin.write(message);
    });
  }
}

/** One call in a process of its own. Rejects when the CLI cannot be started. */
export async function callModel(cli: Cli, request: CliSession & CallInput): Promise<Call> {
  const worker = new Worker(cli, request);
  return worker.ask(request).finally(() => worker.end());
}
