import { basename } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import type { Slot } from '../compare/design';
import type { ResultStore } from '../compare/result-store';
import { about, submissionOf } from '../compare/submission';
import { judge } from '../grading/judge';
import { judgePrompt, type Submission } from '../grading/judge-prompt';
import type { RunContext } from '../runner/context';
import type { ShortJob } from '../runner/short-job';
import { probesOf, recordName } from '../workspace/projects/records';
import { type JudgeCall, planJudgeCalls } from './judge-calls';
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
  const lacking = async (): Promise<JudgeCall[]> => {
    const calls: JudgeCall[] = [];
    for (const answer of sample) calls.push(...(await callsFor(store, answer)));
    return calls;
  };
  const scope = { kind: 'probes', project: basename(store.project.dir), count } as const;
  return planJudgeCalls(
    context,
    store.project,
    { name: t`Probing the judge`, scope },
    lacking,
    signal,
  );
}

async function callsFor(
  { project }: ResultStore,
  { slot, result }: JudgedAnswer,
): Promise<JudgeCall[]> {
  const probes = probesOf(project.dir);
  const { rubric } = slot.trial;
  const calls: JudgeCall[] = [];
  for (const [kind, change] of Object.entries(PROBES)) {
    const submission = change(submissionOf(slot.trial, result));
    if (!submission || (await probes.read(probeName(slot, kind)))) continue;
    const { target, subject } = about(slot);
    calls.push({
      prompt: judgePrompt(rubric, submission),
      buy: async (runner) => {
        const named = { subject, target: `audit, ${kind}: ${target}` };
        const outcome = await judge(runner, named, rubric, submission);
        if (!outcome.ok) return outcome.error;
        await probes.write(probeName(slot, kind), {
          grade: outcome.value,
          usage: { ...outcome.usage },
        });
        return undefined;
      },
    });
  }
  return calls;
}
