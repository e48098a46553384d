import { describeCheck } from '../../formats/checks/describe';
import { flagsOfResult } from '../../grading/flags';
import { disagree } from '../../grading/samples';
import {
  judgedScore,
  outcomeOf,
  rubricScore,
  rubricWeightOf,
  scoreOf,
  totalWeightOf,
} from '../../grading/score';
import { agentDetail } from '../agent/activity';
import { type Slot, slotOf, type Trial } from '../design';
import type { ResultStore } from '../result-store';
import { solverOf } from '../solvers/choose';
import { cutForJudge } from '../submission';
import type { AnswerDetail, CaseDetail } from './report';

export async function caseDetail(
  store: ResultStore,
  caseId: string,
): Promise<CaseDetail | undefined> {
  const trial = store.design.trials.find(({ id }) => id === caseId);
  return trial && trialDetail(store, trial);
}

export async function trialDetail(store: ResultStore, trial: Trial): Promise<CaseDetail> {
  const { variants, repeats } = store.design;
  const { name, category, expected_output: expected } = trial.testCase;
  const slots = variants
    .filter(({ only }) => only?.has(trial.id) ?? true)
    .flatMap((of) => Array.from({ length: repeats }, (_, index) => slotOf(of, trial, index + 1)));
  const answers = await Promise.all(slots.map((slot) => answerDetail(store, slot)));
  return {
    id: trial.id,
    name: name || trial.id,
    title: trial.title,
    category,
    sealed: trial.sealed,
    history: trial.testCase.history?.map(({ role, content }) => ({ role, content })) ?? [],
    brief: trial.testCase.user?.brief ?? null,
    input: solverOf(store.design).messageOf(trial),
    expected,
    answers,
  };
}

export async function answerDetail(store: ResultStore, slot: Slot): Promise<AnswerDetail> {
  const { trial } = slot;
  const [standing, result] = [store.standing(slot), store.get(slot)];
  const output = result?.actual_output ?? '';
  const graded = standing.state === 'scored' ? result : undefined;
  const dimensions = graded ? trial.rubric.dimensions : [];
  const shareOf = (weight: number): number => (100 * weight) / totalWeightOf(trial);
  const samples = graded?.judge_samples ?? [];
  return {
    variant: slot.variant,
    repeat: slot.repeat,
    state: standing.state,
    score: 'score' in standing ? standing.score : null,
    conversation: result?.conversation ?? [],
    output,
    cached_at: result?.cached?.answer_from === undefined ? null : result.executed_at,
    replaced_scores: result?.replaced?.map(({ score }) => score) ?? [],
    note: 'why' in standing ? standing.why : '',
    judgeRaw: result?.judge_raw ?? '',
    flags: flagsOfResult(result),
    cut_for_judge: cutForJudge(graded, trial),
    computed: (graded && scoreOf(graded, trial)) ?? null,
    override: (graded && store.review(slot)?.override) ?? null,
    rubric:
      graded && dimensions.length > 0
        ? {
            name: trial.rubric.name,
            score: rubricScore(graded.scores, trial.rubric),
            share: shareOf(rubricWeightOf(trial)),
          }
        : null,
    grades: dimensions.map(({ key, name, max }) => ({
      key,
      name,
      max,
      score: graded?.scores?.[key] ?? 0,
      reason: graded?.score_reasons[key] ?? '',
    })),
    gradings:
      samples.length > 1
        ? {
            scores: samples.flatMap((sample) => judgedScore(sample, trial) ?? []),
            differ: disagree(samples, trial),
          }
        : null,
    checks: trial.checks.flatMap((check) => {
      const outcome = outcomeOf(result, trial, check);
      const { weight, required } = check;
      return outcome
        ? { ...outcome, text: describeCheck(check), share: shareOf(weight), required }
        : [];
    }),
    agent: await agentDetail(store, slot),
  };
}
