import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { dollars, plural } from '../../base/text';
import { round } from '../../base/values';
import type { QuotedSkill } from '../../formats/needs/need';
import type { JobQuote } from '../../runner/job';
import { costInWords } from '../../runner/short-job';
import type { AgentTerms } from '../../workspace/projects/agent-run';
import type { ProjectQuote } from './quote';

/** The quote as every job has it. */
export function jobQuoteOf(quote: ProjectQuote): JobQuote {
  const { name, notes, account, answers, gradings, skills = [] } = quote;
  return {
    name,
    notes,
    rows: quoteRows(quote),
    json: quoteJson(quote),
    isPaid: account.kind !== 'simulator' && answers + gradings > 0,
    skills: skills.filter(({ id }) => id),
  };
}

function quoteRows(quote: ProjectQuote): [label: string, value: string][] {
  const { account, agent, isTriggerTest, detectableGap: gap } = quote;
  const buys = quote.answers + quote.gradings > 0;
  const detects =
    gap === null
      ? t`no difference, because there is too little to compare`
      : quote.isNoiseMeasured
        ? t`a difference of about ${gap} points or more, going by how much scores have varied so far. A smaller one may be missed, unless you add cases`
        : t`a difference of about ${gap} points or more, going by a guess at how much scores vary. A smaller one may be missed, unless you add cases`;
  const rows = {
    [t`Compares`]: quote.scope,
    [t`Mode`]: agent && !isTriggerTest && describeTerms(agent),
    [t`Calls`]: callsOf(quote),
    [t`Reused`]: reuseOf(quote),
    [t`Models`]: buys && modelsOf(quote),
    [t`Rubric`]: !isTriggerTest && quote.rubrics,
    [t`Cost`]: costOf(quote),
    [t`Judging`]: account.kind !== 'simulator' && judgingOf(quote),
    [t`Time`]: buys && account.kind !== 'simulator' && timeOf(quote),
    [t`Paid by`]: account.label,
    [t`Warning`]: buys && account.warning,
    [t`Detects`]: !(isTriggerTest && gap === null) && detects,
  };
  return Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function quoteJson(quote: ProjectQuote): object {
  const { name, answers, gradings, cached, estimate, account } = quote;
  return {
    name,
    calls: answers + gradings + (quote.writing?.calls ?? 0),
    answers,
    gradings,
    race: quote.isRace,
    cached_calls: cached.answers + cached.gradings,
    cost_usd: round(estimate.costUsd, 4),
    cost_range_usd: estimate.rangeUsd.map((usd) => round(usd, 4)),
    judge_cost_usd: round(estimate.judgeUsd, 4),
    seconds: Math.round(estimate.seconds),
    learnt_from_calls: estimate.learntFrom,
    price_guessed: quote.isPriceGuessed,
    budget_usd: quote.budgetUsd,
    model: quote.model,
    judge_model: quote.judgeModel,
    judge_effort: quote.judgeEffort,
    account: { ...account, warning: account.warning ?? null },
    detectable_gap: quote.detectableGap,
    notes: quote.notes,
    skills: quote.skills,
  };
}

export function skillInWords(skill: QuotedSkill): string {
  return t`${term(skill.mode)} mode, ${casesInWords(skill)}, ${dollars(skill.cost_usd)}`;
}

export function casesInWords({ cases, cases_left_out }: QuotedSkill): string {
  return cases_left_out > 0
    ? t`${cases} of ${plural(cases + cases_left_out, 'case')}`
    : plural(cases, 'case');
}

function describeTerms({ max_turns, max_cost_usd, bash }: AgentTerms): string {
  const tools = bash ? t`file tools and Bash` : t`file tools`;
  return t`agent, with ${tools} in a scratch folder; a run scores 0 if it takes more than ${plural(max_turns, 'turn')} or ${dollars(max_cost_usd)}`;
}

function callsOf(quote: ProjectQuote): string {
  const { answers, gradings, writing, agent, isTriggerTest, isRace } = quote;
  if (writing && writing.calls > 0)
    return t`about ${answers + gradings + writing.calls} (${plural(answers, agent ? 'agent run' : 'answer')}, ${plural(gradings, 'grading')}, ${plural(writing.calls, 'other call')})`;
  const detail = isTriggerTest
    ? t`each ends when a skill is chosen, or after ${plural(agent?.max_turns ?? 0, 'turn')}`
    : `${plural(answers, agent ? 'agent run' : 'answer')}, ${plural(gradings, 'grading')}`;
  return answers + gradings > 0
    ? `${isRace ? t`at most ` : ''}${answers + gradings} (${detail})`
    : t`none`;
}

function reuseOf({ cached: { answers, gradings } }: ProjectQuote): string {
  if (answers + gradings === 0) return '';
  return t`${plural(answers, 'answer')} and ${plural(gradings, 'grading')} from earlier projects, at no cost`;
}

function modelsOf(quote: ProjectQuote): string {
  const { answers, gradings, writing, model, otherModels, judgeModel, judgeSamples } = quote;
  const judges = t`${judgeModel} judges${judgeSamples > 1 ? t` ${judgeSamples} times` : ''}`;
  return [
    answers > 0 && t`${model} answers the cases`,
    otherModels.length > 0 && t`and so does each of ${otherModels.join(', ')}`,
    gradings > 0 && judges,
    writing?.calls &&
      (writing.what === 'edits' ? t`${writing.model} edits` : t`${writing.model} writes cases`),
  ]
    .filter(Boolean)
    .join(', ');
}

function costOf(quote: ProjectQuote): string {
  const { account, answers, gradings, estimate, isPriceGuessed, isRace, budgetUsd } = quote;
  if (account.kind === 'simulator')
    return t`nothing: the results are simulated, and say nothing about a real model`;
  if (answers + gradings === 0) return t`nothing`;
  const { costUsd, rangeUsd, learntFrom } = estimate;
  const basis = [
    rangeUsd.map(dollars).join(t` to `),
    learntFrom > 0 ? t`going by ${learntFrom} earlier calls` : t`a first guess`,
    ...(isPriceGuessed ? [t`at a guessed price for this model`] : []),
  ];
  const [stops, may] = [costUsd > budgetUsd && !isRace, rangeUsd[1] > budgetUsd];
  const limit = stops
    ? t`it will likely stop early, at`
    : may
      ? t`it may stop early, at`
      : t`it stops at`;
  const isCheck = quote.skills?.some(({ id }) => id);
  const whole = isRace ? (isCheck ? t` if every case is needed` : t` if no skill is dropped`) : '';
  return t`${costInWords(account, costUsd)}${whole} (${basis.join(', ')}); ${limit} the budget of ${dollars(budgetUsd)}`;
}

function judgingOf({ estimate: { judgeUsd, costUsd }, judgeEffort }: ProjectQuote): string {
  if (judgeUsd === 0) return '';
  return t`about ${Math.round((100 * judgeUsd) / costUsd)}% of that cost, at ${judgeEffort} effort`;
}

function timeOf({ estimate: { seconds }, concurrency }: ProjectQuote): string {
  const minutes = Math.round(seconds / 60);
  const length =
    minutes < 120
      ? t`about ${plural(minutes, 'minute')}`
      : t`about ${Math.round(minutes / 60)} hours`;
  return t`${seconds < 60 ? t`under a minute` : length}, at ${plural(concurrency, 'call')} at a time`;
}
