import { basename } from 'node:path';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { CONTROL, fingerprintOf, type Trial, type Variant } from '../compare/design';
import { kindOf } from '../compare/kinds';
import { rank } from '../compare/report/ranking';
import { type ScoredAnswer, ScoreTable } from '../compare/report/score-table';
import type { ResultStore } from '../compare/result-store';
import { submissionOf } from '../compare/submission';
import { flattened } from '../grading/conversation';
import type { RunContext } from '../runner/context';
import type { ShortJob } from '../runner/short-job';
import type { JobScope } from '../workspace/jobs';
import type { Project } from '../workspace/projects/project';
import { rivalsIn } from '../workspace/projects/project-config';
import { pairJudgementsOf } from '../workspace/projects/records';
import { headToHeadRequest } from './head-to-head-prompt';
import { type JudgeCall, planJudgeCalls } from './judge-calls';

export type VariantPair = [a: Variant, b: Variant];

/** One case's two answers, from its first repeat that both have a score for. */
export interface PairedCase {
  trial: Trial;
  entries: [a: ScoredAnswer, b: ScoredAnswer];
  /** Set when the judge is not needed. */
  settled: CaseRuling | undefined;
}

/** Who won a case, if anyone, and why. */
export interface CaseRuling {
  winner: Variant | undefined;
  reason: string;
  swayed?: boolean;
}

/** The two that the verdict turns on: the best skills, or a lone skill and the control. */
export function closestPair(store: ResultStore): VariantPair {
  const { variants } = store.design;
  const ranked = rank(new ScoreTable(store)).flatMap(({ variant }) =>
    variants.filter(({ key }) => key === variant),
  );
  const [a, b] = [
    ...ranked.filter((one) => one !== CONTROL),
    ...ranked.filter((one) => one === CONTROL),
  ];
  if (a && b) return [a, b];
  throw new AssayError(
    'BAD_USAGE',
    t`A head-to-head needs two skills to choose between, and this project has only one.`,
  );
}

export function matchesOf(whole: ScoreTable, [a, b]: VariantPair): PairedCase[] {
  const table = whole.running().with(a).with(b);
  return table.compared.flatMap((trial): PairedCase[] => {
    const [[first], [second]] = [table.counted(a, trial), table.counted(b, trial)];
    if (!first || !second) return [];
    return [{ trial, entries: [first, second], settled: settle(first, second) }];
  });
}

function settle(first: ScoredAnswer, second: ScoredAnswer): CaseRuling | undefined {
  const [one, other] = [first, second].filter(({ standing }) => standing.state === 'scored');
  if (!one) return { winner: undefined, reason: t`Neither gave an answer.` };
  if (!other) return { winner: one.slot.of, reason: t`Only one gave an answer.` };
  const said = ({ result }: ScoredAnswer): string =>
    hashOf(result?.actual_output, result?.agent?.work);
  if (said(first) !== said(second)) return undefined;
  return { winner: undefined, reason: t`The answers are the same.` };
}

/** Asks the judge about each case in both orders. What it has answered before is not bought again. */
export function planHeadToHead(
  context: RunContext,
  store: ResultStore,
  pair: VariantPair,
  signal: AbortSignal,
): Promise<ShortJob<undefined>> {
  const [a, b] = pair;
  assertHasRivals(store);
  if (fingerprintOf(a) === fingerprintOf(b))
    throw new AssayError(
      'BAD_USAGE',
      t`${a.label} and ${b.label} are the same text, so any preference would be luck.`,
    );
  const matches = matchesOf(new ScoreTable(store), pair);
  if (matches.length === 0)
    throw new AssayError(
      'BAD_USAGE',
      t`No case is scored for both yet.`,
      t`Run the project first.`,
    );
  const { project } = store;
  const calls = matches
    .filter(({ settled }) => !settled)
    .flatMap(({ entries: [first, second] }) => [
      callFor(project, first, second),
      callFor(project, second, first),
    ]);
  const scope: JobScope = {
    kind: 'head_to_head',
    project: basename(project.dir),
    variants: [a.key, b.key],
  };
  return planJudgeCalls(context, project, { name: t`Judging head to head`, scope, calls }, signal);
}

function callFor({ dir }: Project, first: ScoredAnswer, second: ScoredAnswer): JudgeCall {
  const { trial, caseId } = first.slot;
  const pairJudgements = pairJudgementsOf(dir, first.slot.variant, second.slot.variant);
  const { schema, ...prompt } = headToHeadRequest(
    trial.rubric,
    flattened(submissionOf(trial, first.result)),
    flattened(submissionOf(trial, second.result)),
  );
  const target = `head-to-head: ${first.slot.of.label}, ${second.slot.of.label} / ${caseId}`;
  const buy: JudgeCall['buy'] = async (runner) => {
    const outcome = await runner.structured(
      { ...prompt, scenario: 'scoring', target, subject: caseId },
      schema,
    );
    if (!outcome.ok) return outcome.error;
    await pairJudgements.write(caseId, { ...outcome.value, usage: { ...outcome.usage } });
    return undefined;
  };
  return { prompt, stored: () => pairJudgements.read(caseId), buy };
}

export function assertHasRivals(store: ResultStore): void {
  if (rivalsIn(store.project.config))
    throw new AssayError('BAD_USAGE', t`A trigger test has no answers to choose between.`);
  if (!kindOf(store.project.config).isRanked)
    throw new AssayError(
      'BAD_USAGE',
      t`This project measures the parts of one skill, so there is no other skill to compare it with.`,
    );
}
