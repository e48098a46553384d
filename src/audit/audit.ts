import { t } from '../base/l10n';
import { plural } from '../base/text';
import { round } from '../base/values';
import type { ResultStore } from '../compare/result-store';
import { samplesOf } from '../grading/samples';
import { judgedScore } from '../grading/score';
import { pooledSpread, shareHigher } from '../stats/agreement';
import { probesOf } from '../workspace/projects/records';
import { isChosenJudge } from '../workspace/settings';
import { spentOn } from './judge-calls';
import { type ExaminedAnswer, judgedAnswers } from './judged';
import { lengthFinding } from './length-bias';
import { bestJudge, judgeTrialsOf } from './other-judges/findings';
import { whyNoTrial } from './other-judges/plan';
import { type ProbeKind, probeName } from './probes';
import type { Audit, Separation } from './report';
import { userFinding } from './user-agreement';

const FEWEST = 5;
const NOISY_ABOVE = 8;
const ORDERED_FROM = 75;

/** How far the judge can be believed, from what is on disk. It makes no call. */
export async function auditOf(store: ResultStore): Promise<Audit> {
  const { found, problems } = await probesOf(store.project.dir).all();
  const answers = judgedAnswers(store).map((answer): ExaminedAnswer => {
    const { slot, result } = answer;
    const probed = (kind: ProbeKind): number | undefined => {
      const probe = found.get(probeName(slot, kind));
      return probe && judgedScore(probe.grade, slot.trial);
    };
    const own = samplesOf(result).map((sample) => judgedScore(sample, slot.trial));
    const gradings = [...own, probed('again')].filter((score) => score !== undefined);
    return { ...answer, gradings, padded: probed('padded'), unaided: probed('unaided') };
  });
  const others = await judgeTrialsOf(store);
  const best = bestJudge(others.trials);
  return {
    user: userFinding(store, answers),
    execution: executionFinding(answers),
    noise: noiseFinding(answers),
    length: lengthFinding(answers),
    other_judges: others.trials,
    best_judge: best ?? null,
    is_adopted: best !== undefined && (await isChosenJudge(store.project.workspace, best)),
    no_other_judge: whyNoTrial(store)?.advice ?? null,
    judged: answers.length,
    probed: answers.filter(({ padded }) => padded !== undefined).length,
    usage: spentOn([...found.values()]),
    problems: [...problems, ...others.problems],
  };
}

function noiseFinding(answers: readonly ExaminedAnswer[]): Audit['noise'] {
  const repeated = answers.map(({ gradings }) => gradings).filter(({ length }) => length > 1);
  if (repeated.length < FEWEST) {
    const sentence = t`Too few answers have been graded twice to tell how steady the judge is. Test the judge to have a sample graded again.`;
    return { status: 'unknown', sentence, answers: repeated.length, spread: null };
  }
  const spread = round(pooledSpread(repeated), 1);
  const remedy =
    spread > NOISY_ABOVE
      ? t` To steady it, have each answer graded more than once, or describe the rubric's levels more clearly.`
      : '';
  return {
    status: remedy ? 'warning' : 'good',
    sentence: t`When the judge grades the same answer again, the score typically moves by ${spread.toFixed(1)} points (measured on ${plural(repeated.length, 'answer')}).${remedy}`,
    answers: repeated.length,
    spread,
  };
}

function separation(
  answers: readonly ExaminedAnswer[],
  scoreOf: (answer: ExaminedAnswer) => number | undefined,
): Separation | null {
  const where = (wanted: boolean): number[] =>
    answers.filter(({ codePassed }) => codePassed === wanted).flatMap((one) => scoreOf(one) ?? []);
  const [passed, failed] = [where(true), where(false)];
  if (passed.length === 0 || failed.length === 0) return null;
  const percent = Math.round(100 * shareHigher(passed, failed));
  return { passed: passed.length, failed: failed.length, percent };
}

/** Only unaided gradings can vouch for the judge: the project's own were told the outcome. */
function executionFinding(answers: readonly ExaminedAnswer[]): Audit['execution'] {
  const informed = separation(answers, ({ score }) => score);
  const unaided = separation(answers, (answer) => answer.unaided);
  const figures = { informed, unaided };
  if (!informed) {
    const sentence = answers.some(({ codePassed }) => codePassed !== undefined)
      ? t`The code in these answers either all passed or all failed, so it cannot show whether the judge tells good code from bad.`
      : t`No judged answer had its code run.`;
    return { status: 'unknown', sentence, ...figures };
  }
  const rate = ({ percent, passed, failed }: Separation): string =>
    t`${percent}% of the time (${passed} passing, ${failed} failing)`;
  const sentence = unaided
    ? t`When it is not told whether the code passed, the judge scores passing code above failing code ${rate(unaided)}. When it is told, it does so ${rate(informed)}. Guessing would get 50%.`
    : t`When it is told whether the code passed, the judge scores passing code above failing code ${rate(informed)}. Test the judge to see whether it can tell without being told.`;
  const { percent, passed, failed } = unaided ?? informed;
  const sound = unaided ? 'good' : 'unknown';
  if (Math.min(passed, failed) < FEWEST) return { status: 'unknown', sentence, ...figures };
  return { status: percent < ORDERED_FROM ? 'warning' : sound, sentence, ...figures };
}
