import { join } from 'node:path';
import { z } from '../../base/zod';
import { want } from '../../formats/needs/need';
import { standInCall } from '../../formats/surroundings/stand-ins';
import { readJsonIfPresent, writeJson } from '../storage';

/** The terms of a project in agent mode. They are the same for all its results. */
export const agentTerms = z.looseObject({
  max_turns: z.int().min(1).max(500),
  max_cost_usd: z.number().positive().max(1000),
  /** Whether agents have the Bash tool. */
  bash: z.boolean(),
});
export type AgentTerms = z.infer<typeof agentTerms>;

const denial = z.object({
  kind: z.enum(['outside', 'network', 'destructive', 'unapproved', 'hook', 'planning']),
  reason: z.string(),
  /** The hosts that were refused, where they are known. */
  hosts: z.array(z.string()).optional(),
});
export type Denial = z.infer<typeof denial>;

const at = { at_ms: z.number() };
const step = z.discriminatedUnion('kind', [
  z.object({ ...at, kind: z.enum(['text', 'notice', 'user']), text: z.string() }),
  z.object({
    ...at,
    kind: z.literal('tool'),
    tool: z.string(),
    input: z.record(z.string(), z.unknown()),
    output: z.string(),
    /** `denied` never ran. One that the sandbox stopped has `failed`, and has a denial too. */
    status: z.enum(['done', 'failed', 'denied', 'unfinished']),
    denial: denial.optional(),
    approved: z.boolean().optional(),
    by_subagent: z.boolean().optional(),
    /** Set when a stand-in took the call. A command's is a step of its own, named after the command. */
    stand_in: standInCall
      .extend({ outcome: z.enum(['answered', 'unanswered', 'refused']) })
      .optional(),
  }),
  z.object({
    ...at,
    kind: z.literal('hook'),
    name: z.string(),
    exit_code: z.number().nullable(),
    blocked: z.boolean(),
    feedback: z.string(),
  }),
]);
export type Step = z.infer<typeof step>;
export type ToolStep = Extract<Step, { kind: 'tool' }>;

/** The part of an agent's run that its result holds. */
export const agentSummary = z.looseObject({
  /** `chosen` by Claude, `given` to it from the start, `missed`, or chosen and `failed` to load. Null for the control. */
  skill: z.enum(['chosen', 'given', 'missed', 'failed']).nullable(),
  /** In a test of instructions: the paths of every variant's, which the judge is not shown. */
  instruction_files: z.array(z.string()).optional(),
  /** In a trigger test: the other skill that was chosen, or that a limit came before any choice. */
  taken_by: z.string().optional(),
  cut_off: z.boolean().optional(),
  turns: z.number(),
  tool_calls: z.number(),
  denials: z.array(denial.extend({ what: z.string() })),
  /** The tools, skills and files that it asked for and the test does not have. */
  lacked: z.array(want).optional(),
  /** Its calls that no stand-in fitted. */
  unanswered: z.array(standInCall).optional(),
  changes: z.array(
    z.object({ path: z.string(), change: z.enum(['added', 'changed', 'deleted', 'too_large']) }),
  ),
  /** Whether the Stop hooks were content, when they were run again at the end. */
  gate_passed: z.boolean().optional(),
  /** The messages that its answer is made of, when there are several. */
  messages: z.array(z.string()).optional(),
  /** The images among its changes that the judge is shown, and the files that it cannot read. */
  images: z.array(z.string()).optional(),
  unreadable: z.array(z.string()).optional(),
  /** The calls and changes, as the judge is shown them. */
  work: z.string(),
});
export type AgentSummary = z.infer<typeof agentSummary>;

/** Files that differ from an earlier state of their folder. Null for one that was deleted. */
const fileChanges = z.array(
  z.object({
    path: z.string(),
    content: z.string().nullable(),
    encoding: z.enum(['utf8', 'base64']),
  }),
);
export type FileChanges = z.infer<typeof fileChanges>;

/** The bulk of a run, which is read only for checks and to be shown. */
export const runTranscript = z.looseObject({
  steps: z.array(step),
  /** Beside the case's own files: what its set-up changed, and the repository's files that the judge is shown. */
  start: fileChanges.optional(),
  /** What the agent changed. */
  files: fileChanges,
  /** What became of the folder's repository, if it has one. */
  git: z.record(z.enum(['start', 'status', 'added', 'dropped', 'refs']), z.string()).optional(),
});
export type RunTranscript = z.infer<typeof runTranscript>;

export const TRANSCRIPTS_FOLDER = 'transcripts';

/** It has the same place among the transcripts as its result has among the results. */
export const transcriptFile = (resultFile: string): string =>
  resultFile.replace(/^results/, TRANSCRIPTS_FOLDER);

export function readTranscript(
  dir: string,
  resultFile: string,
): Promise<RunTranscript | undefined> {
  return readJsonIfPresent(join(dir, transcriptFile(resultFile)), runTranscript);
}

export function writeTranscript(
  dir: string,
  resultFile: string,
  value: RunTranscript,
): Promise<void> {
  return writeJson(join(dir, transcriptFile(resultFile)), value);
}
