import { isUtf8 } from 'node:buffer';
import { oneLine } from '../../base/text';
import { unique } from '../../base/values';
import type { AgentRun, AgentSpec } from '../../claude/agent/spec';
import { powersOf } from '../../formats/native-skill';
import { describeWork } from '../../grading/describe-work';
import { fixturesOf } from '../../grading/fixtures';
import type { Work } from '../../grading/work';
import type { CachedAnswer } from '../../workspace/cache';
import {
  type AgentSummary,
  readTranscript,
  type RunTranscript,
  type Step,
  type ToolStep,
} from '../../workspace/projects/agent-run';
import type { Project } from '../../workspace/projects/project';
import { resultFile } from '../../workspace/projects/results';
import { damaged } from '../../workspace/storage';
import type { Slot, Trial } from '../design';
import { lackedIn } from '../fairness/obstacles';

const toolsIn = (steps: readonly Step[]): ToolStep[] =>
  steps.filter((step) => step.kind === 'tool');

/** What a call is about, in a line: its command, file or pattern. */
export function subjectOf({ input }: Pick<ToolStep, 'input'>): string {
  const keys = ['command', 'file_path', 'notebook_path', 'pattern', 'skill', 'description', 'url'];
  return oneLine(keys.map((key) => input[key]).find((value) => typeof value === 'string') ?? '');
}

/** A run in the two parts that are stored. */
export function recordOf(
  run: AgentRun,
  spec: AgentSpec,
  trial: Trial,
): { summary: AgentSummary; transcript: RunTranscript } {
  const [before, after] = [spec.files, run.files];
  const differing = unique([...before.keys(), ...after.keys()])
    .filter((path) => !run.lost.includes(path))
    .filter((path) => {
      const [was, is] = [before.get(path), after.get(path)];
      return !was || !is?.equals(was);
    })
    .sort();
  const files = differing.map((path) => {
    const data = after.get(path);
    const encoding = !data || isUtf8(data) ? ('utf8' as const) : ('base64' as const);
    return { path, encoding, content: data?.toString(encoding) ?? null };
  });
  const transcript = { steps: run.steps, files };

  const skill = spec.given ?? spec.skills[0];
  const withheld =
    skill && !spec.powers && !spec.stopAtChoice
      ? unique(powersOf(skill.content).map(({ kind }) => kind))
      : [];
  const calls = toolsIn(run.steps);
  const chosen =
    skill && run.chosen.includes(skill.name) ? 'chosen' : run.failedToLoad ? 'failed' : 'missed';
  const summary: AgentSummary = {
    skill: spec.given ? 'given' : skill ? chosen : null,
    taken_by: spec.stopAtChoice && chosen === 'missed' ? run.chosen[0] : undefined,
    cut_off: run.cutOff,
    turns: run.turns,
    tool_calls: calls.length,
    denials: [
      ...withheld.map((kind) => ({
        kind: 'unapproved' as const,
        what: `The skill's ${kind}`,
        reason: 'Left out, for want of your consent.',
      })),
      ...calls.flatMap((call) =>
        call.denial ? { ...call.denial, what: `${call.tool} ${subjectOf(call)}`.trim() } : [],
      ),
    ],
    changes: [
      ...differing
        .filter((path) => !/(^|\/)\.git\//.test(path))
        .map((path) => ({ path, change: changeOf(before.has(path), after.has(path)) })),
      ...run.lost.map((path) => ({ path, change: 'too_large' as const })),
    ],
    gate_passed: run.gatePassed,
    messages: run.messages.length > 1 ? run.messages : undefined,
    ...readOff(transcript, before, trial),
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
  if (!run || run.summary.messages || earlier.length === 0) return answer;
  const messages = [...earlier, text];
  return {
    ...answer,
    text: answerOf(messages),
    run: { ...run, summary: { ...run.summary, messages } },
  };
}

/** What the judge is shown depends on the case's checks, which may have changed since the run. */
export function describedAgain(
  { summary, transcript }: ReturnType<typeof recordOf>,
  trial: Trial,
): ReturnType<typeof recordOf> {
  const again = readOff(transcript, fixturesOf(trial.testCase), trial);
  return { summary: { ...summary, ...again }, transcript };
}

function readOff(
  transcript: RunTranscript,
  before: Work['before'],
  trial: Trial,
): Pick<AgentSummary, 'work' | 'lacked'> {
  const made = transcript.files.map(({ path }) => path);
  return {
    work: describeWork(workFrom(before, transcript), trial.checks),
    lacked: lackedIn(transcript.steps, trial, made),
  };
}

/** Whether the run turned on the user's word, which could be another next time. */
export function wasAsked({ steps }: RunTranscript): boolean {
  return toolsIn(steps).some(({ approved, denial }) => approved ?? denial?.kind === 'unapproved');
}

function changeOf(was: boolean, is: boolean): 'added' | 'changed' | 'deleted' {
  return was ? (is ? 'changed' : 'deleted') : 'added';
}

function workFrom(before: Work['before'], { steps, files }: RunTranscript): Work {
  const after = new Map(before);
  for (const { path, content, encoding } of files) {
    if (content === null) after.delete(path);
    else after.set(path, Buffer.from(content, encoding));
  }
  const calls = toolsIn(steps).map(({ tool, input, status }) => ({
    tool,
    input,
    denied: status === 'denied',
  }));
  return { before, after, calls };
}

/** Throws when the transcript is missing or damaged. */
export async function readRun(
  { dir }: Pick<Project, 'dir'>,
  slot: Slot,
): Promise<Work & { steps: Step[] }> {
  const transcript = await readTranscript(dir, resultFile(slot));
  if (!transcript) throw damaged(`The transcript of ${resultFile(slot)}`, 'it is missing');
  return { ...workFrom(fixturesOf(slot.trial.testCase), transcript), steps: transcript.steps };
}
