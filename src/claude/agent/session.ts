import type { Writable } from 'node:stream';
import { tryJson } from '../../base/values';
import { z } from '../../base/zod';
import type { ProcessExit } from '../../system/process';
import { diagnose, STILL_RUNNING } from '../diagnose';
import { Transcript } from '../events';
import { runCli } from '../launch';
import { Exchange } from './exchange';
import { Meter } from './meter';
import { ruleOn, type ToolRequest, toolRequest } from './permissions';
import { isForUser, putToUser } from './questions';
import { type AgentMessage, type AgentSetup, plainly } from './set-up';
import { type AgentRequest, type AgentUser, type Approval, pluginNameOf } from './spec';
import { mcpRequest, serve } from './stand-ins/servers';
import { choiceIn, Timeline } from './timeline';

const question = z.object({
  type: z.literal('control_request'),
  request_id: z.string(),
  request: z.union([mcpRequest, toolRequest]),
});
type Question = z.infer<typeof question>;

/** The longest that a timer can be set for. The session keeps its own clock. */
const NEVER_MS = 2 ** 31 - 1;

/** One conversation with the CLI, in which we answer its questions about tools. */
export class AgentSession {
  readonly transcript: Transcript;
  readonly timeline: Timeline;
  readonly meter: Meter;
  readonly exchange: Exchange;
  /** Set when the run was ended for its own cost, for want of budget, or for want of a user. */
  limit: 'COST_LIMIT' | 'BUDGET_REACHED' | 'USER_FAILED' | undefined;
  /** The skill at whose choice the run was ended. */
  stoppedAt: string | undefined;
  private readonly over = new AbortController();
  private stdin: Writable | undefined;
  private clock: NodeJS.Timeout | undefined;
  private deadline = 0;
  private timedOut = false;
  /** What it had cost when the user last wrote. Like its turns and its time, its cost is limited for each message. */
  private costBefore = 0;
  private answering = Promise.resolve();
  private turning = Promise.resolve();

  constructor(
    private readonly stage: AgentSetup,
    private readonly request: AgentRequest,
    /** Gives the user's next message once a turn has ended, if there is one. */
    private readonly next: () => Promise<string | undefined>,
  ) {
    this.transcript = new Transcript(request.thread);
    this.timeline = new Timeline(stage.agentFolders, pluginNameOf(request.spec));
    this.exchange = new Exchange(stage.history);
    this.meter = new Meter(request.price);
  }

  async run(): Promise<ProcessExit> {
    const { cli, args, agentFolders, commands, opening } = this.stage;
    const { signal } = this.request;
    const serving = commands
      ?.serve((call, reply) => this.timeline.noteStandIn(call, reply), this.over.signal)
      .catch(() => this.over.abort());
    try {
      const io = {
        timeoutMs: NEVER_MS,
        signal: AbortSignal.any([signal, this.over.signal]),
        sweep: true,
        converse: (stdin: Writable): void => {
          this.stdin = stdin;
          this.send(opening);
        },
        onLine: (line: string): void => this.hear(line),
      };
      return { ...(await runCli(cli, args, io, agentFolders.work)), timedOut: this.timedOut };
    } finally {
      this.over.abort();
      clearTimeout(this.clock);
      await Promise.all([serving, this.turning]);
    }
  }

  private send({ line, asSent }: AgentMessage): void {
    this.costBefore = this.meter.reading.costUsd;
    this.exchange.addSent(asSent);
    this.startClock(this.request.timeoutMs);
    this.stdin?.write(line);
  }

  private async endTurn(): Promise<void> {
    const { transcript, timeline, meter } = this;
    const isSound = !diagnose(transcript, STILL_RUNNING) && timeline.hasReplied;
    const message = isSound ? await this.offTheClock(this.next) : undefined;
    if (message !== undefined && !this.request.mayGoOn(meter.reading.costUsd))
      this.limit ??= 'BUDGET_REACHED';
    if (message === undefined || this.limit) {
      this.stdin?.end();
      return;
    }
    transcript.result = undefined;
    timeline.noteUser(message);
    this.send(plainly(message));
  }

  private startClock(ms: number): void {
    clearTimeout(this.clock);
    if (this.over.signal.aborted) return;
    this.deadline = performance.now() + ms;
    this.clock = setTimeout(() => {
      this.timedOut = true;
      this.over.abort();
    }, ms);
  }

  private extendClock(ms: number): void {
    if (this.clock) this.startClock(this.deadline - performance.now() + ms);
  }

  private hear(line: string): void {
    const { transcript, timeline } = this;
    const { retry, result } = transcript;
    const turn = this.meter.add(line);
    if (turn) this.heedLimits(turn === 'last');
    // Only a conversation shows a reply as it comes.
    if (!this.request.thread && line.startsWith('{"type":"stream_event"')) return;
    transcript.add(line);
    timeline.add(line);
    if (this.request.spec.user) this.exchange.add(line);
    // Waiting for the API is not the agent's time either.
    if (transcript.retry && transcript.retry !== retry) this.extendClock(transcript.retry.delayMs);
    if (timeline.outage !== undefined) this.over.abort();
    if (transcript.result !== result) this.turning = this.endTurn();
    // Until a turn has been paid for, the runner is better placed to wait and try again.
    if (transcript.fallbackModel ?? (timeline.turns === 0 && transcript.isStuck)) this.over.abort();
    const { data } = question.safeParse(line.includes('control_request') && tryJson(line));
    if (data) this.answering = this.answering.then(() => this.answer(data));
  }

  private heedLimits(isLastTurn: boolean): void {
    const { costUsd } = this.meter.reading;
    const { spec, mayGoOn } = this.request;
    const isAffordable = mayGoOn(costUsd);
    // A run that has its answer, or a trigger test its choice, is about to end anyway.
    if (isLastTurn || (spec.stopAtChoice && this.timeline.isChoosing)) return;
    if (costUsd - this.costBefore >= spec.maxCostUsd) this.limit ??= 'COST_LIMIT';
    else if (!isAffordable) this.limit ??= 'BUDGET_REACHED';
    if (this.limit) this.over.abort();
  }

  private async answer({ request_id, request }: Question): Promise<void> {
    const given =
      'server_name' in request
        ? serve(request, this.request.spec.standIns ?? [], (id, call, reply) =>
            this.timeline.noteStandIn(call, reply, id),
          )
        : await this.decide(request);
    const response = { subtype: 'success', request_id, response: given };
    if (this.stdin?.writable)
      this.stdin.write(`${JSON.stringify({ type: 'control_response', response })}\n`);
  }

  private async decide(request: ToolRequest): Promise<object> {
    const { tool_name, tool_use_id: id, input } = request;
    const { spec } = this.request;
    if (spec.user && isForUser(request)) return this.askUser(spec.user, request);
    const choice = choiceIn(tool_name, input);
    if (spec.stopAtChoice && spec.skills.some(({ name }) => name === choice)) {
      this.stoppedAt ??= choice;
      this.timeline.settle(id);
      return { behavior: 'deny', message: 'The test is over.', interrupt: true };
    }
    let ruling = ruleOn(request, this.stage.agentFolders);
    if (ruling !== 'allowed' && 'ask' in ruling) {
      const approved = await this.ask(ruling.ask);
      const reason =
        `It needs the user's approval, and did not get it. ${ruling.ask.reason}`.trim();
      if (approved) this.timeline.amend(id, { approved });
      ruling = approved ? 'allowed' : { deny: { kind: 'unapproved', reason } };
    }
    if (ruling === 'allowed') return { behavior: 'allow', updatedInput: input };
    if (tool_name === 'SandboxNetworkAccess') this.timeline.noteRefusal(ruling.deny);
    else this.timeline.amend(id, { denial: ruling.deny });
    return { behavior: 'deny', message: ruling.deny.reason };
  }

  private async askUser(user: AgentUser, request: ToolRequest): Promise<object> {
    const said = this.timeline.messages.join('\n\n');
    const reply = await this.offTheClock(() => putToUser(user, request, said, this.stage.clean));
    if (reply) {
      this.timeline.noteUser(reply.words);
      return reply.response;
    }
    this.limit ??= 'USER_FAILED';
    return { behavior: 'deny', message: 'The user has left.', interrupt: true };
  }

  private ask({ tool, subject, reason }: Approval): Promise<boolean> {
    const approval = { tool, subject: this.stage.clean(subject), reason: this.stage.clean(reason) };
    return this.offTheClock(() => this.request.approve(approval).catch(() => false));
  }

  /** The time that the user takes is not the agent's. */
  private async offTheClock<T>(wait: () => Promise<T>): Promise<T> {
    clearTimeout(this.clock);
    this.clock = undefined;
    const left = this.deadline - performance.now();
    const value = await wait();
    this.startClock(left);
    return value;
  }
}
