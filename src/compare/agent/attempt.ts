import { randomUUID } from 'node:crypto';
import type { AgentRun, AgentSpec, AgentUser, FilledFolder } from '../../claude/agent/spec';
import { hasFollowUps } from '../../formats/surroundings/fields';
import { Runner } from '../../runner/runner';
import { type CallTask, NO_USAGE } from '../../runner/task';
import { disarmRepositories } from '../../system/checkout/disarm';
import { layChanges, type Snapshot } from '../../system/snapshot';
import type { UnfinishedConversation } from '../../workspace/projects/conversation';
import { CaseConversation } from '../conversation/conversation';
import type { Trial } from '../design';
import type { FolderTools, Solution } from '../solvers/solver';
import { answerOf, recordOf, type RunRecord, workFrom } from './record';

type SavedAgent = NonNullable<UnfinishedConversation['agent']>;

/** One try at an agent's answer. It may take up a conversation that another process began. */
export class AgentAttempt {
  /** The state from which the present process started, if not from the beginning. */
  private resumed: SavedAgent | undefined;
  /** The case's repository and files, before any set-up. */
  private base: Snapshot;
  private readonly place: string;

  constructor(
    private readonly spec: AgentSpec,
    private readonly trial: Trial,
    private readonly conversation: CaseConversation,
    private readonly tools: FolderTools,
  ) {
    this.base = spec.files;
    this.place = conversation.earlier.agent?.place ?? `tmp-${randomUUID().slice(-12)}`;
  }

  async run(runner: Runner, task: CallTask): Promise<Solution> {
    const { conversation } = this;
    const { testCase } = this.trial;
    const { lastReply: text, earlier } = conversation;
    if (text !== undefined && !(await conversation.hearUser(false)))
      return {
        text,
        run: earlier.agent && {
          summary: earlier.agent.summary,
          transcript: earlier.agent.transcript,
        },
        usage: NO_USAGE,
        durationMs: 0,
      };

    const outcome = await runner.agent(task, {
      ...this.spec,
      ...(hasFollowUps(testCase) && { user: this.user(), place: this.place }),
      fill: (work) => this.fill(work),
    });
    const { call, usage } = outcome;
    const run = call?.run;
    const hasWorked = run && (outcome.ok || run.steps.length > 0);
    return {
      call,
      usage,
      durationMs: call?.durationMs ?? 0,
      error: outcome.ok ? undefined : outcome.error,
      text: answerOf(run?.messages ?? []),
      run: hasWorked ? await this.record(run) : undefined,
    };
  }

  private user(): AgentUser {
    const { conversation } = this;
    let started = 0;
    return {
      canBeAsked: this.trial.testCase.user !== undefined,
      answer: conversation.answer,
      review: conversation.review,
      resume: () => {
        started = performance.now();
        this.resumed = conversation.rewind();
        const input = conversation.turns.at(-1)?.content ?? '';
        return this.resumed && { messages: this.resumed.messages, input };
      },
      next: async (run, { inputTokens, outputTokens, costUsd }) => {
        const usage = {
          calls: 1,
          input_tokens: inputTokens,
          output_tokens: outputTokens,
          cost_usd: costUsd,
        };
        const saved = { ...(await this.record(run)), place: this.place, messages: run.exchange };
        const effort = { usage, durationMs: Math.round(performance.now() - started) };
        return conversation.follow(answerOf(run.messages), effort, saved);
      },
    };
  }

  private async fill(work: string): Promise<FilledFolder> {
    const { folders, setUp } = this.tools;
    const { base, ...filled } = await folders.fill(this.trial, work, setUp);
    this.base = base;
    if (!this.resumed) return filled;
    const { before, after } = workFrom(base, this.resumed.transcript);
    await layChanges(work, filled.files, after);
    await disarmRepositories(work);
    return { ...filled, files: before };
  }

  private record(run: AgentRun): Promise<RunRecord> {
    const { resumed, conversation } = this;
    if (!resumed) return recordOf(run, this.spec, this.trial, this.base);
    const { summary, transcript } = resumed;
    const at_ms = transcript.steps.at(-1)?.at_ms ?? 0;
    const spoken = transcript.steps.filter(({ kind }) => kind === 'user').length;
    const text = conversation.turns.filter(({ role }) => role === 'user')[spoken]?.content ?? '';
    const whole: AgentRun = {
      ...run,
      steps: [
        ...transcript.steps,
        { kind: 'user', at_ms, text },
        ...run.steps.map((step) => ({ ...step, at_ms: step.at_ms + at_ms })),
      ],
      turns: summary.turns + run.turns,
      missedInstructions: run.missedInstructions && summary.skill === 'missed',
      chosen: [
        ...(summary.skill === 'chosen' ? this.spec.skills.map(({ name }) => name) : []),
        ...run.chosen,
      ],
    };
    return recordOf(whole, this.spec, this.trial, this.base);
  }
}
