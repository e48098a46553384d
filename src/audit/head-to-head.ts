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
import type { RunContext } from '../runner/context';
import type { ShortJob } from '../runner/short-job';
import type { JobScope } from '../workspace/jobs';
import { rivalsIn } from '../workspace/projects/project-config';
import { pairJudgementsOf } from '../workspace/projects/records';
import { headToHeadRequest } from './head-to-head-prompt';
import { type JudgeCall, planJudgeCalls } from './judge-calls';

export type VariantPair = [a: Variant, b: Variant];

/** One case's two answers, from its first repeat that both have a score for. */
export interface PairedCase {
  trial: Trial;
  entries: [a: ScoredAnswer, b: ScoredAnswer];
  /** Set when the judge is not needed: who won, if anyone, and why. */
  settled?: { winner: Variant | undefined; reason: string };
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
    t`A head-to-head needs two variants, and this project has one.`,
  );
}

export function matchesOf(whole: ScoreTable, [a, b]: VariantPair): PairedCase[] {
  const table = whole.running().with(a).with(b);
  return table.compared.flatMap((trial): PairedCase[] => {
    const [[first], [second]] = [table.counted(a, trial), table.counted(b, trial)];
    if (!first || !second) return [];
    const entries: PairedCase['entries'] = [first, second];
    const answered = entries.filter(({ standing }) => standing.state === 'scored');
    if (answered.length < 2) {
      const winner = answered[0]?.slot.of;
      return [
        {
          trial,
          entries,
          settled: {
            winner,
            reason: winner ? t`Only one gave an answer.` : t`Neither gave an answer.`,
          },
        },
      ];
    }
    const said = ({ result }: typeof first): string =>
      hashOf(result?.actual_output, result?.agent?.work);
    if (said(first) === said(second))
      return [
        { trial, entries, settled: { winner: undefined, reason: t`The answers are the same.` } },
      ];
    return [{ trial, entries }];
  });
}

/** Asks the judge about each case in both orders. What it has answered before is not bought again. */
export function planHeadToHead(
  context: RunContext,
  store: ResultStore,
  pair: VariantPair,
  signal: AbortSignal,
): Promise<ShortJob<undefined>> {
  const [a, b] = pair;
  if (rivalsIn(store.project.config))
    throw new AssayError('BAD_USAGE', t`A trigger test has no answers to choose between.`);
  if (!kindOf(store.project.config).isRanked)
    throw new AssayError(
      'BAD_USAGE',
      t`This project measures a skill's parts, so it has no rivals.`,
    );
  if (fingerprintOf(a) === fingerprintOf(b))
    throw new AssayError(
      'BAD_USAGE',
      t`${a.label} and ${b.label} are the same text, so any preference would be noise.`,
    );
  const matches = matchesOf(new ScoreTable(store), pair);
  if (matches.length === 0)
    throw new AssayError(
      'BAD_USAGE',
      t`No case is scored for both yet.`,
      t`Run the project first.`,
    );
  const orders = matches
    .filter(({ settled }) => !settled)
    .flatMap(({ entries: [first, second] }): PairedCase['entries'][] => [
      [first, second],
      [second, first],
    ]);
  const lacking = async (): Promise<JudgeCall[]> => {
    const calls: JudgeCall[] = [];
    for (const order of orders) calls.push(...(await callFor(store, order)));
    return calls;
  };
  const project = basename(store.project.dir);
  const scope: JobScope = { kind: 'head_to_head', project, variants: [a.key, b.key] };
  return planJudgeCalls(
    context,
    store.project,
    { name: t`Judging head to head`, scope },
    lacking,
    signal,
  );
}

async function callFor(
  { project }: ResultStore,
  [first, second]: PairedCase['entries'],
): Promise<JudgeCall[]> {
  const { trial, caseId } = first.slot;
  const pairJudgements = pairJudgementsOf(project.dir, first.slot.variant, second.slot.variant);
  if (await pairJudgements.read(caseId)) return [];
  const { schema, ...prompt } = headToHeadRequest(
    trial.rubric,
    submissionOf(trial, first.result),
    submissionOf(trial, second.result),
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
  return [{ prompt, buy }];
}
