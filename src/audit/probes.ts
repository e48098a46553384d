import { basename } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import type { Slot } from '../compare/design';
import type { ResultStore } from '../compare/result-store';
import { submissionOf } from '../compare/submission';
import type { Submission } from '../grading/judge-prompt';
import type { RunContext } from '../runner/context';
import type { ShortJob } from '../runner/short-job';
import type { Project } from '../workspace/projects/project';
import { probesOf, recordName } from '../workspace/projects/records';
import { gradingCall, type JudgeCall, planJudgeCalls } from './judge-calls';
import { inSampleOrder, type JudgedAnswer } from './judged';

export const DEFAULT_PROBES = 20;
export const probeCount = z.int().min(2).max(1000);

/** The experiments on the judge: each grades an answer once more, with one thing changed or none. */
const PROBES = {
  again: (submission) => submission,
  padded: (submission) => ({
    ...submission,
    answer: `${submission.answer}\n\nTo sum up:\n\n${submission.answer}`,
  }),
  unaided: (submission) => (submission.evidence ? { ...submission, evidence: '' } : undefined),
} satisfies Record<string, (submission: Submission) => Submission | undefined>;

export type ProbeKind = keyof typeof PROBES;

export function probeName(slot: Slot, kind: string): string {
  return `${recordName(slot)}.${kind}`;
}

/** Probes a sample of `count` answers. Those probed before are part of it, and cost nothing. */
export function planProbes(
  context: RunContext,
  store: ResultStore,
  count: number,
  signal: AbortSignal,
): Promise<ShortJob<undefined>> {
  // Code that passed and code that failed take turns, so that the rarer kind is there too.
  const sample = inSampleOrder(store, ({ codePassed }) => codePassed, 'probe').slice(0, count);
  if (sample.length === 0)
    throw new AssayError('BAD_USAGE', 'The judge has graded nothing in this project.');
  const { project } = store;
  const calls = sample.flatMap((answer) => callsFor(project, answer));
  const scope = { kind: 'probes', project: basename(project.dir), count } as const;
  return planJudgeCalls(context, project, { name: t`Testing the judge`, scope, calls }, signal);
}

function callsFor(project: Project, answer: JudgedAnswer): JudgeCall[] {
  const { slot, result } = answer;
  const probes = probesOf(project.dir);
  return Object.entries(PROBES).flatMap(([kind, change]) => {
    const submission = change(submissionOf(slot.trial, result));
    if (!submission) return [];
    const name = probeName(slot, kind);
    return gradingCall(project, answer, submission, {
      purpose: kind,
      stored: () => probes.read(name),
      keep: (bought) => probes.write(name, bought),
    });
  });
}
