import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from '../../base/zod';
import { RUN_OUTCOMES } from '../../formats/checks/kinds';
import { readJsonNow, removeDrafts, replaceJson, writeJson } from '../storage';
import { agentSummary } from './agent-run';
import { conversationTurn } from './conversation';

export const usage = z.looseObject({
  calls: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number(),
  cost_guessed: z.literal(true).optional(),
});

const assertionResult = z.looseObject({
  text: z.string(),
  passed: z.boolean(),
  reason: z.string(),
  /** Words that are really in the answer, or empty. */
  quote: z.string(),
  /** The judge offered a quote that is not in the answer. */
  misquoted: z.boolean().optional(),
});

/** One grading by the judge. */
export const grade = z.looseObject({
  scores: z.record(z.string(), z.number()),
  score_reasons: z.record(z.string(), z.string()),
  assertions: z.array(assertionResult),
});

const checkResult = z.looseObject({
  /** Its position among the case's checks. */
  index: z.int(),
  passed: z.boolean(),
  reason: z.string(),
  /** For a run of the answer's code: how it ended, and what it printed. */
  outcome: z.enum(RUN_OUTCOMES).optional(),
  output: z.string().optional(),
  /** What was taken as the solution, and the edition of the rules that took and tested it. */
  code: z.string().optional(),
  rules: z.int().optional(),
});

const text = z.string().nullable().default(null);

const result = z.looseObject({
  case_id: z.string(),
  repeat: z.int(),
  skill_id: z.string(),
  skill_version: z.string(),
  baseline_id: z.string(),
  baseline_version: z.string(),
  simulated: z.boolean(),
  executed_at: z.string(),
  /** `completed` once an answer is in hand, judged or not. */
  status: z.enum(['completed', 'failed']),
  input: z.string(),
  expected_output: z.string(),
  actual_output: z.string(),
  /** `CODE: message`, when there is no answer. */
  error: text,
  /** Set when a timeout was counted against the skill: the limit that it missed, in seconds. */
  missed_timeout: z.number().optional(),
  /** Set when a refusal or an empty answer was found to be the skill's own, and no outage. */
  blamed: z.boolean().optional(),
  /** In a conversation: what was said between the input and the answer. */
  conversation: z.array(conversationTurn).optional(),
  /** Its conversation is under way, or was cut off with no error to tell. */
  under_way: z.boolean().optional(),
  /** In agent mode: what the agent did. */
  agent: agentSummary.optional(),
  duration_ms: z.number(),
  cli_version: z.string(),
  cli_args: z.array(z.string()),
  /** A hash of the endpoint, and of the user's settings that could change a reply. */
  set_up: z.string().optional(),
  model_version: z.string(),
  effort: z.string(),
  rubric: z.string(),
  hashes: z.looseObject({ prompt: z.string(), case: z.string(), rubric: z.string() }),
  /** Points for each dimension, and our own sum of them as `total`. */
  scores: z.record(z.string(), z.number()).nullable().default(null),
  score_reasons: z.record(z.string(), z.string()).default({}),
  score_reasoning: text,
  score_evaluated_at: text,
  assertions: z.array(assertionResult).default([]),
  /** Each grading, where there are to be several. The fields above combine them. */
  judge_samples: z.array(grade).optional(),
  /** The checks that need no judge, once all are decided, or else why they are not. */
  checks: z.array(checkResult).optional(),
  check_error: z.string().optional(),
  judge_model: text,
  /** That model takes no images, and the agent made some. */
  images_unseen: z.boolean().optional(),
  /** `CODE: message`, when the answer could not be judged, and the reply that could not be read. */
  judge_error: text,
  judge_raw: text,
  /** The answer was paid for in another project. */
  reused_answer: z.boolean().optional(),
  /** What came from the cache: the project that bought the answer, and what it all cost there. */
  cached: z
    .looseObject({
      answer_from: z.string().optional(),
      answer_usd: z.number(),
      gradings: z.int(),
      gradings_usd: z.number(),
    })
    .optional(),
  /** Earlier answers that had a score, and that the user had run again. */
  replaced: z
    .array(z.looseObject({ actual_output: z.string(), executed_at: z.string(), score: z.number() }))
    .optional(),
  /** Over all attempts, the failed ones too. */
  usage: z.looseObject({ answer: usage, judge: usage, user: usage.optional() }),
});

export type Result = z.infer<typeof result>;
export type Grade = z.infer<typeof grade>;
export type CheckResult = z.infer<typeof checkResult>;

/** Which result: one answer by one variant to one case. */
export interface ResultKey {
  variant: string;
  caseId: string;
  repeat: number;
}

/** From the project's folder. */
export function resultFile({ variant, caseId, repeat }: ResultKey): string {
  return `results/${variant}/${caseId}${repeat > 1 ? `.r${repeat}` : ''}.json`;
}

/** Changes whenever the result's file does. Undefined when there is none. */
export function resultStamp(projectDir: string, key: ResultKey): string | undefined {
  const found = statSync(join(projectDir, resultFile(key)), { throwIfNoEntry: false });
  return found && `${found.ino} ${found.mtimeMs} ${found.size}`;
}

export function readResult(projectDir: string, key: ResultKey): Result {
  return readJsonNow(join(projectDir, resultFile(key)), result);
}

export function writeResult(projectDir: string, key: ResultKey, value: Result): Promise<void> {
  return replaceJson(join(projectDir, resultFile(key)), value);
}

/** Only for the holder of the project's lock. */
export function removeUnfinishedResults(projectDir: string): Promise<void> {
  return removeDrafts(join(projectDir, 'results'));
}

export function writeSummary(projectDir: string, summary: object): Promise<void> {
  return writeJson(join(projectDir, 'results', 'summary.json'), summary);
}
