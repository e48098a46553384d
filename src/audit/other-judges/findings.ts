import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { groupBy, mean, round, sum } from '../../base/values';
import type { ResultStore } from '../../compare/result-store';
import { samplesOf } from '../../grading/samples';
import { judgedScore } from '../../grading/score';
import type { Usage } from '../../runner/task';
import { type OrderAgreement, orderAgreement, type TwoScores } from '../../stats/same-order';
import { otherGradingsOf } from '../../workspace/projects/records';
import { chooseJudge, type JudgeChoice } from '../../workspace/settings';
import { spentOn } from '../judge-calls';
import type { JudgedAnswer } from '../judged';
import type { JudgeTrial } from '../report';
import { gradingName, tellingCases } from './sample';

/** A smaller saving is not worth scores that cannot be held against the earlier ones. */
const WORTHWHILE_BELOW = 0.9;

/** How each judge that was tried compares with the project's own, the latest first. */
export async function judgeTrialsOf(
  store: ResultStore,
): Promise<{ trials: JudgeTrial[]; problems: string[] }> {
  const { found, problems } = await otherGradingsOf(store.project.dir).all();
  const latestFirst = [...found.values()].sort((a, b) => b.at.localeCompare(a.at));
  const telling = found.size > 0 ? tellingCases(store) : [];
  const trials = groupBy(latestFirst, ({ model, effort }) => `${model} ${effort}`).flatMap(
    ([judge]) => {
      if (!judge) return [];
      const cases = telling.flatMap((answers) => {
        const graded = answers.flatMap((answer) => {
          const grading = found.get(gradingName(answer, judge));
          const other = grading && judgedScore(grading.grade, answer.slot.trial);
          if (!grading || other === undefined) return [];
          return {
            variant: answer.slot.of.label,
            own: answer.score,
            other,
            usage: grading.usage,
            ownUsd: usdAGrading(answer),
          };
        });
        return graded.length === answers.length ? [graded] : [];
      });
      return cases.length > 0 ? trialOf(judge, cases, telling.length) : [];
    },
  );
  return { trials, problems };
}

/** A grading from the cache counts at what it once cost. One that a rescore took over has no known cost. */
function usdAGrading({ result }: JudgedAnswer): number {
  const { usage, cached } = result;
  const priced = Math.min(samplesOf(result).length, usage.judge.calls + (cached?.gradings ?? 0));
  return priced > 0 ? (usage.judge.cost_usd + (cached?.gradings_usd ?? 0)) / priced : 0;
}

type Regraded = TwoScores & { usage: Usage; ownUsd: number };

function trialOf(
  { model, effort }: JudgeChoice,
  cases: Regraded[][],
  tellingCount: number,
): JudgeTrial {
  const [agreement, answers] = [orderAgreement(cases), cases.flat()];
  const priced = answers.filter(({ ownUsd }) => ownUsd > 0);
  const costShare =
    priced.length > 0
      ? spentOn(priced).cost_usd / sum(priced.map(({ ownUsd }) => ownUsd))
      : undefined;
  const offset = mean(answers.map(({ own, other }) => other - own));
  const percent = Math.round(100 * agreement.share);
  const [isSame, saves] = [agreement.finding === 'same', (costShare ?? 1) < WORTHWHILE_BELOW];
  const left = tellingCount - cases.length;
  const sentences = [
    conclusionOf(agreement, left),
    t`Of ${plural(agreement.pairs, 'pair')} of answers in which your judge clearly preferred one, this judge agrees on ${percent}%. Guessing would get 50%.`,
    costShare === undefined
      ? t`This project records no cost for your judge, so no saving can be shown.`
      : t`It costs ${Math.max(1, Math.round(100 * costShare))}% of what your judge costs.`,
    isSame && !saves && costShare !== undefined && t`So a change is not worth it.`,
    isSame && offset >= 1 && t`Its scores are ${offset.toFixed(1)} points higher on average.`,
    isSame && offset <= -1 && t`Its scores are ${(-offset).toFixed(1)} points lower on average.`,
  ];
  return {
    model,
    effort,
    status: isSame ? 'good' : agreement.finding === 'unclear' ? 'unknown' : 'warning',
    sentence: sentences.filter(Boolean).join(' '),
    finding: agreement.finding,
    recommended: isSame && saves,
    cases: cases.length,
    cases_left: left,
    pairs: agreement.pairs,
    percent_agreed: percent,
    offset: round(offset, 1),
    cost_share: costShare === undefined ? null : round(costShare, 3),
    usage: spentOn(answers),
  };
}

function conclusionOf({ finding, missed, noise }: OrderAgreement, casesLeft: number): string {
  if (finding === 'same') return t`It ranks these answers the same way as your judge.`;
  if (finding === 'unclear')
    return casesLeft > 0
      ? t`This sample does not settle it. Try it on more cases, or keep your judge.`
      : t`Keep your judge: these cases do not show that this one would do as well.`;
  if (finding === 'noisy')
    return t`Keep your judge: the two disagree by about ${Math.round(noise)} points from answer to answer, which would hide small gaps.`;
  return finding === 'misses_a_lead' && missed
    ? t`Keep your judge: it puts ${missed.ahead} ${missed.own.toFixed(1)} points above ${missed.behind}, and this one finds a gap of ${missed.other.toFixed(1)}.`
    : t`Keep your judge: this one ranks these answers differently.`;
}

/** Of the judges that the audit recommends, the one that saves most. */
export function bestJudge(trials: readonly JudgeTrial[]): JudgeChoice | undefined {
  const [best] = trials
    .filter(({ recommended }) => recommended)
    .sort((a, b) => (a.cost_share ?? 1) - (b.cost_share ?? 1));
  return best && { model: best.model, effort: best.effort };
}

/** Has the workspace's new comparisons use the best judge, or the `named` one if it is recommended. */
export async function adoptJudge(
  store: ResultStore,
  named?: JudgeChoice,
): Promise<JudgeChoice & { file: string }> {
  const { workspace, config } = store.project;
  if (config.simulated)
    throw new AssayError(
      'BAD_USAGE',
      t`These results are simulated, so they say nothing about a real judge.`,
    );
  const { trials } = await judgeTrialsOf(store);
  const judge = bestJudge(
    trials.filter((one) => !named || (one.model === named.model && one.effort === named.effort)),
  );
  if (!judge)
    throw new AssayError(
      'BAD_USAGE',
      named
        ? t`That judge has not been found to rank these answers the same way for less.`
        : t`No cheaper judge has been found to rank these answers the same way.`,
    );
  return { ...judge, file: await chooseJudge(workspace, judge) };
}
