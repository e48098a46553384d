import { listOf, oneLine, plural, printable } from '../../base/text';
import { unique } from '../../base/values';
import {
  type AgentDetail,
  answerDetail,
  type CheckDetail,
  findSlot,
  labelIn,
  type TimelineStep,
} from '../../compare';
import { standInFor } from '../../formats';
import { scriptOf } from '../../grading';
import { paragraphs, SIMULATED } from '../layout';
import type { CommonOptions } from '../options';
import type { CommandReply } from '../output';
import { loadStore } from './project-reply';

/** One result in full: what the agent did, the answer, and how it was scored. */
export async function showResult(
  project: string,
  variant: string,
  caseId: string,
  options: CommonOptions & { repeat: number },
): Promise<CommandReply> {
  const store = await loadStore(project, options);
  const slot = findSlot(store.design, variant, caseId, options.repeat);
  const result = await answerDetail(store, slot);
  const {
    state,
    score,
    note,
    output,
    checks,
    grades,
    agent,
    conversation,
    cut_for_judge: cut,
  } = result;
  const simulated = store.project.config.simulated ? SIMULATED : '';
  const sections = [
    oneLine(
      `${labelIn(store.design, slot.of)} / ${slot.caseId}: ${score?.toFixed(0) ?? state} ${note}`,
      600,
    ) + simulated,
    ...(agent ? [...agentText(agent), ...offersFor(agent)] : []),
    conversation.length > 0
      ? scriptOf([...conversation, { role: 'assistant', content: output }])
      : output,
    cut.length > 0 ? `Cut for length before the judge saw them: ${listOf(cut, 30)}.` : '',
    [
      ...checks.flatMap(checkLines),
      ...grades.map(
        ({ name, score: points, max, reason }) => `${name} ${points}/${max}: ${reason}`,
      ),
    ].join('\n'),
  ];
  return { json: { result }, text: printable(paragraphs(...sections)) };
}

function checkLines({ passed, text, reason, code, output }: CheckDetail): string[] {
  const quoted = (title: string, body = ''): string[] =>
    body.trim()
      ? [`      ${title}`, ...body.split('\n').map((line) => `      | ${line}`.trimEnd())]
      : [];
  return [
    `${passed ? 'pass' : 'FAIL'}  ${text}: ${reason}`,
    ...quoted('Code that was run:', code),
    ...quoted('Output:', output),
  ];
}

const SKILL = {
  chosen: 'Claude chose the skill.',
  given: 'The skill was loaded from the start.',
  failed: 'Claude chose the skill, and it failed to load.',
  missed: 'Claude did not load the skill.',
};

function agentText({ skill, turns, timeline, denials, changes }: AgentDetail): string[] {
  return [
    `${plural(turns, 'turn')}. ${skill ? SKILL[skill] : ''}`.trim(),
    timeline.map(
      (step) => `${(step.at_ms / 1000).toFixed(1).padStart(6)} s  ${oneLine(stepText(step))}`,
    ),
    denials.map(({ what, reason }) => oneLine(`Denied: ${what}. ${reason}`, 500)),
    changes.map(({ change, path }) => oneLine(`${change.replace('_', ' ')}: ${path}`)),
  ].map((lines) => [lines].flat().join('\n'));
}

/** What to add to the case, for the next run to have what this one lacked. */
function offersFor({ unanswered, denials }: AgentDetail): string[] {
  const hosts = unique(denials.flatMap((denial) => denial.hosts ?? []));
  return [
    ...unanswered.map(
      (call) =>
        `No stand-in fitted a call. To answer it, add this to the case's "mocks", with a reply:\n  ${JSON.stringify(standInFor(call))}`,
    ),
    hosts.length > 0
      ? `To allow what was refused, add this to the case:\n  "network": ${JSON.stringify(hosts)}`
      : '',
  ];
}

function stepText(step: TimelineStep): string {
  if (step.kind === 'tool')
    return `${step.tool} ${step.subject}${step.stand_in ? ' (stand-in)' : ''}${step.status === 'done' ? '' : ` (${step.status})`}`;
  if (step.kind === 'user') return `User: ${step.text}`;
  if (step.kind !== 'hook') return step.text;
  const exit = step.exit_code === null ? '' : `, exit ${step.exit_code}`;
  return `Hook ${step.name}${exit}${step.blocked ? ', objected' : ''}${step.feedback && `: ${step.feedback}`}`;
}
