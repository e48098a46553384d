import { AssayError, toAssayError } from '../../base/errors';
import { isBlank } from '../../base/text';
import type { z } from '../../base/zod';
import type { AgentUser } from '../../claude/agent/spec';
import { isErrorReply } from '../../claude/error-reply';
import { callError } from '../../claude/errors';
import { repliesLeftIn } from '../../formats/surroundings/fields';
import { masked } from '../../grading/describe-work';
import { STOPPED } from '../../runner/job';
import { Runner } from '../../runner/runner';
import { addUsage, NO_USAGE, type Prompt, type Usage } from '../../runner/task';
import type {
  ConversationTurn,
  UnfinishedConversation,
} from '../../workspace/projects/conversation';
import type { Slot } from '../design';
import { about, askedIn } from '../submission';
import {
  answersPrompt,
  answersSchema,
  followUpPrompt,
  followUpSchema,
  reviewPrompt,
  reviewSchema,
  type UserKnowledge,
} from './user-prompt';

/** What one attempt at an answer has used so far. */
export interface Effort {
  usage: Usage;
  durationMs: number;
}

/**
 * One variant's conversation on one case, from the side of its user: the scripted follow-ups, and
 * then the simulated user. Each turn is on disk before the next is asked for.
 */
export class CaseConversation {
  /** Since the case's input. */
  turns: ConversationTurn[];
  userUsage: Usage = NO_USAGE;
  /** Why it was broken off, when that was not the variant's doing. */
  failure: AssayError | undefined;
  private latest: UnfinishedConversation;
  private effort: Effort = { usage: NO_USAGE, durationMs: 0 };

  constructor(
    private readonly runner: Runner,
    private readonly slot: Slot,
    /** What an earlier run left. */
    readonly earlier: UnfinishedConversation = { turns: [], cost_usd: 0, duration_ms: 0 },
    private readonly save: (conversation: UnfinishedConversation, effort: Effort) => Promise<void>,
  ) {
    this.latest = earlier;
    this.turns = [...earlier.turns];
  }

  /** The variant's reply, while the user has not answered it. */
  get lastReply(): string | undefined {
    const last = this.turns.at(-1);
    return last?.role === 'assistant' ? last.content : undefined;
  }

  /** Goes back to the last turn that was saved, and gives an agent's state at that turn. */
  rewind(): UnfinishedConversation['agent'] {
    this.turns = [...this.latest.turns];
    return this.latest.agent;
  }

  /** Takes a reply, and gives the user's next message if there is one. `agent` is the state of the agent that gave it. */
  async follow(
    reply: string,
    effort: Effort,
    agent?: UnfinishedConversation['agent'],
  ): Promise<string | undefined> {
    const isOutage = (!agent && isBlank(reply)) || isErrorReply(reply, askedIn(this.slot.trial));
    if (isOutage || (this.nextScripted === undefined && this.repliesLeft === 0)) return undefined;
    this.turns.push({ role: 'assistant', content: reply });
    this.effort = effort;
    return (await this.keep(agent)) ? this.hearUser(agent !== undefined) : undefined;
  }

  /** The user's reply to the last turn. `isAside` when an agent waits for it. */
  async hearUser(isAside: boolean): Promise<string | undefined> {
    const scripted = this.nextScripted;
    const reply =
      scripted === undefined ? await this.ask(followUpPrompt, followUpSchema, isAside) : undefined;
    const content = scripted ?? (reply?.is_waiting ? reply.message : '');
    if (isBlank(content)) return undefined;
    this.turns.push({ role: 'user', content, ...(reply && { simulated: true }) });
    if (!(await this.keep(this.latest.agent))) return undefined;
    // A pause need not wait for the whole conversation.
    if (this.runner.stopReason) this.failure = STOPPED;
    return this.failure ? undefined : content;
  }

  readonly answer: AgentUser['answer'] = async (said, questions) => {
    if (this.repliesLeft === 0) return questions.map(() => GONE);
    const form = questions.map((question, index) => `${index + 1}. ${question}`).join('\n');
    const prompt = (knowledge: UserKnowledge): Prompt => answersPrompt(knowledge, questions.length);
    const words = ({ answers }: { answers: string[] }): string => answers.join('\n');
    return (await this.interject([said, form], prompt, answersSchema(questions.length), words))
      ?.answers;
  };

  readonly review: AgentUser['review'] = async (said, plan) => {
    if (this.repliesLeft === 0) return { approved: true, message: GONE };
    return this.interject([said, plan], reviewPrompt, reviewSchema, ({ message }) => message);
  };

  private async interject<T>(
    said: string[],
    prompt: (knowledge: UserKnowledge) => Prompt,
    schema: z.ZodType<T>,
    wordsOf: (reply: T) => string,
  ): Promise<T | undefined> {
    this.turns.push({ role: 'assistant', content: said.filter(Boolean).join('\n\n') });
    const reply = await this.ask(prompt, schema, true);
    if (reply) this.turns.push({ role: 'user', content: wordsOf(reply), simulated: true });
    return reply;
  }

  private get nextScripted(): string | undefined {
    const sent = this.turns.filter(({ role, simulated }) => role === 'user' && !simulated);
    return this.slot.trial.testCase.turns?.[sent.length];
  }

  private get repliesLeft(): number {
    return repliesLeftIn(this.slot.trial.testCase, this.turns);
  }

  private async ask<T>(
    prompt: (knowledge: UserKnowledge) => Prompt,
    schema: z.ZodType<T>,
    isAside: boolean,
  ): Promise<T | undefined> {
    const { history = [], input, user } = this.slot.trial.testCase;
    const later = this.turns.map(({ role, content }) => ({ role, content: masked(content) }));
    const conversation = [...history, { role: 'user' as const, content: input }, ...later];
    const task = {
      ...about(this.slot),
      ...prompt({ brief: user?.brief ?? '', conversation }),
      scenario: 'simulated_user' as const,
    };
    const outcome = await (isAside
      ? this.runner.aside(task, schema)
      : this.runner.structured(task, schema));
    this.userUsage = addUsage(this.userUsage, outcome.usage);
    if (outcome.ok) return outcome.value;
    // Whatever the cause, it must not pass for the skill's own refusal or limit.
    this.failure =
      outcome.error.code === 'CANCELLED'
        ? STOPPED
        : callError('USER_FAILED', outcome.error.message);
    return undefined;
  }

  /** False when it cannot be saved, and so is not worth going on with. */
  private async keep(agent: UnfinishedConversation['agent']): Promise<boolean> {
    const { earlier, effort } = this;
    this.latest = {
      turns: [...this.turns],
      cost_usd: earlier.cost_usd + effort.usage.cost_usd,
      duration_ms: earlier.duration_ms + effort.durationMs,
      agent,
    };
    await this.save(this.latest, effort).catch((error: unknown) => {
      this.runner.pause((this.failure = toAssayError(error)));
    });
    return !this.failure;
  }
}

const GONE = 'I have no more time for questions. Use your own judgement.';
