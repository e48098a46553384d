import { isUtf8 } from 'node:buffer';
import { oneLine } from '../../base/text';
import { unique } from '../../base/values';
import type { AgentRun, AgentSpec } from '../../claude/agent/spec';
import { powersOf } from '../../formats/native-skill';
import { describeWork, judgedFiles, mediaIn } from '../../grading/describe-work';
import { fixturesOf } from '../../grading/fixtures';
import { unnamed, withoutInstructions } from '../../grading/without-instructions';
import { withDocuments, type Work } from '../../grading/work';
import { changedPaths, type Snapshot } from '../../system/snapshot';
import type { CachedAnswer } from '../../workspace/cache';
import {
  type AgentSummary,
  type FileChanges,
  readTranscript,
  type RunTranscript,
  type Step,
  type ToolStep,
} from '../../workspace/projects/agent-run';
import type { Project } from '../../workspace/projects/project';
import { resultFile } from '../../workspace/projects/results';
import { damaged } from '../../workspace/storage';
import type { Slot, Trial } from '../design';
import { lackedIn, unansweredIn } from '../fairness/obstacles';

const toolsIn = (steps: readonly Step[]): ToolStep[] =>
  steps.filter((step) => step.kind === 'tool');

/** What a call is about, in a line: its command, file or pattern. */
export function subjectOf({ input }: Pick<ToolStep, 'input'>): string {
  const keys = [
    'command',
    'file_path',
    'notebook_path',
    'pattern',
    'skill',
    'description',
    'url',
    'arguments',
  ];
  return oneLine(keys.map((key) => input[key]).find((value) => typeof value === 'string') ?? '');
}

/** A run in the two parts that are stored. */
export interface RunRecord {
  summary: AgentSummary;
  transcript: RunTranscript;
}

/** `base` is the case's repository and files, before any set-up. */
export async function recordOf(
  run: AgentRun,
  spec: AgentSpec,
  trial: Trial,
  base: Snapshot,
): Promise<RunRecord> {
  const { before, files: after } = run;
  const differing = changedPaths(before, after).filter((path) => !run.lost.includes(path));
  const changed = differing.filter((path) => !/(^|\/)\.git\//.test(path));
  // With these, the judge and the diff editor need no repository.
  const ofRepository = trial.testCase.repo
    ? [...changed, ...judgedFiles(trial.checks)].filter((path) => before.has(path))
    : [];
  const start = asChanges(unique([...changedPaths(base, before), ...ofRepository]), before);
  const transcript = {
    steps: run.steps,
    ...(start.length > 0 && { start }),
    files: asChanges(differing, after),
    ...(run.git && { git: run.git }),
  };
  const skill = spec.given ?? spec.skills[0];
  const withheld =
    skill && skill.type !== 'instructions' && !spec.powers && !spec.stopAtChoice
      ? unique(powersOf(skill.content).map(({ kind }) => kind))
      : [];
  const calls = toolsIn(run.steps);
  const chosen =
    skill && run.chosen.includes(skill.name) ? 'chosen' : run.failedToLoad ? 'failed' : 'missed';
  const given = run.missedInstructions ? 'missed' : 'given';
  const summary: AgentSummary = {
    skill: spec.given ? given : skill ? chosen : null,
    instruction_files: spec.instructionFiles && [...spec.instructionFiles],
    taken_by: spec.stopAtChoice && chosen === 'missed' ? run.chosen[0] : undefined,
    cut_off: run.cutOff,
    turns: run.turns,
    tool_calls: calls.length,
    denials: [
      ...withheld.map((kind) => ({
        kind: 'unapproved' as const,
        what: `The skill's ${kind}`,
        reason: 'Left out, because you have not allowed it.',
      })),
      ...calls.flatMap((call) =>
        call.denial ? { ...call.denial, what: `${call.tool} ${subjectOf(call)}`.trim() } : [],
      ),
    ],
    changes: [
      ...changed.map((path) => ({ path, change: changeOf(before.has(path), after.has(path)) })),
      ...run.lost.map((path) => ({ path, change: 'too_large' as const })),
    ],
    gate_passed: run.gatePassed,
    messages: run.messages.length > 1 ? run.messages : undefined,
    ...(await readOff(transcript, trial, spec.instructionFiles)),
  };
  return { summary, transcript };
}

/** An agent's answer is all that it told the user. */
export const answerOf = (messages: readonly string[]): string => messages.join('\n\n');

/** The last thing that the agent itself said or did. */
export function lastMoveIn(transcript: RunTranscript | undefined): Step | undefined {
  return transcript?.steps.findLast(({ kind }) => kind === 'text' || kind === 'tool');
}

/** Release 0.1.0 kept only the last message as the answer. The others are among the steps. */
export function withAllMessages(answer: CachedAnswer): CachedAnswer {
  const { run, text } = answer;
  const said =
    run?.transcript.steps.flatMap((step) => (step.kind === 'text' ? step.text : [])) ?? [];
  const earlier = said.slice(0, -1).filter((one) => !text.includes(one));
  if (!run || run.summary.messages || answer.conversation || earlier.length === 0) return answer;
  const messages = [...earlier, text];
  return {
    ...answer,
    text: answerOf(messages),
    run: { ...run, summary: { ...run.summary, messages } },
  };
}

/** What the judge is shown depends on the case's checks, which may have changed since the run. */
export async function describedAgain(
  { summary, transcript }: RunRecord,
  trial: Trial,
): Promise<RunRecord> {
  return {
    summary: { ...summary, ...(await readOff(transcript, trial, summary.instruction_files)) },
    transcript,
  };
}

async function readOff(
  transcript: RunTranscript,
  trial: Trial,
  instructionFiles: readonly string[] | undefined,
): Promise<Pick<AgentSummary, 'work' | 'lacked' | 'unanswered' | 'images' | 'unreadable'>> {
  const made = transcript.files.map(({ path }) => path);
  const whole = workFrom(fixturesOf(trial.testCase), transcript);
  const work = await withDocuments(withoutInstructions(whole, instructionFiles), trial.checks);
  const unanswered = unansweredIn(transcript.steps);
  return {
    work: unnamed(describeWork(work, trial.checks), instructionFiles),
    ...mediaIn(work, trial.checks),
    lacked: lackedIn(transcript.steps, trial, made),
    unanswered: unanswered.length > 0 ? unanswered : undefined,
  };
}

/** Whether the run turned on the user's word, which could be another next time. */
export function wasAsked({ steps }: RunTranscript): boolean {
  return toolsIn(steps).some(({ approved, denial }) => approved ?? denial?.kind === 'unapproved');
}

function changeOf(was: boolean, is: boolean): 'added' | 'changed' | 'deleted' {
  return was ? (is ? 'changed' : 'deleted') : 'added';
}

function asChanges(paths: readonly string[], folder: Snapshot): FileChanges {
  return paths.map((path) => {
    const data = folder.get(path);
    const encoding = !data || isUtf8(data) ? ('utf8' as const) : ('base64' as const);
    return { path, encoding, content: data?.toString(encoding) ?? null };
  });
}

function withChanges(folder: Snapshot, changes: FileChanges = []): Snapshot {
  const changed = new Map(folder);
  for (const { path, content, encoding } of changes) {
    if (content === null) changed.delete(path);
    else changed.set(path, Buffer.from(content, encoding));
  }
  return changed;
}

export function workFrom(base: Snapshot, { steps, start, files, git }: RunTranscript): Work {
  const before = withChanges(base, start);
  const calls = toolsIn(steps).map(({ tool, input, status, output, stand_in }) => ({
    tool,
    input,
    denied: status === 'denied',
    ...(stand_in && { standIn: { reply: output, outcome: stand_in.outcome } }),
  }));
  return { before, after: withChanges(before, files), calls, git };
}

/** Throws when the transcript is missing or damaged. Without its `base`, a repository's untouched files are not in it. */
export async function readRun(
  { dir }: Pick<Project, 'dir'>,
  slot: Slot,
  base: Snapshot = fixturesOf(slot.trial.testCase),
): Promise<Work & { steps: Step[] }> {
  const transcript = await readTranscript(dir, resultFile(slot));
  if (!transcript) throw damaged(`The transcript of ${resultFile(slot)}`, 'it is missing');
  return { ...workFrom(base, transcript), steps: transcript.steps };
}
