import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from '../../base/zod';
import { readJsonIfPresent, writeJson } from '../storage';
import { agentSummary, runTranscript, transcriptFile } from './agent-run';

/** One message after a case's input. */
export const conversationTurn = z.object({
  role: z.enum(['user', 'assistant']),
  content: z.string(),
  /** A model wrote it, in the user's place. */
  simulated: z.boolean().optional(),
});
export type ConversationTurn = z.infer<typeof conversationTurn>;

/** A message as the API has it, with its tool calls or their results. */
export const apiMessage = z.looseObject({
  role: z.enum(['user', 'assistant']),
  content: z.unknown(),
});
export type ApiMessage = z.infer<typeof apiMessage>;

/** All that it takes to go on with a conversation that has not ended. */
const unfinishedConversation = z.object({
  turns: z.array(conversationTurn),
  /** Of the variant's replies so far. */
  cost_usd: z.number(),
  duration_ms: z.number(),
  agent: z
    .object({
      /** The name of its scratch folder, which its messages have in their paths. */
      place: z.string().regex(/^tmp-\w{12}$/),
      messages: z.array(apiMessage),
      summary: agentSummary,
      transcript: runTranscript,
    })
    .optional(),
});
export type UnfinishedConversation = z.infer<typeof unfinishedConversation>;

/** Where a result's conversation is kept until it ends. */
export class ConversationFile {
  private readonly path: string;

  constructor(dir: string, resultFile: string) {
    this.path = join(dir, transcriptFile(resultFile).replace(/\.json$/, '.unfinished.json'));
  }

  /** A damaged one is begun again. */
  read(): Promise<UnfinishedConversation | undefined> {
    return readJsonIfPresent(this.path, unfinishedConversation).catch(() => undefined);
  }

  write(conversation: UnfinishedConversation): Promise<void> {
    return writeJson(this.path, conversation);
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
