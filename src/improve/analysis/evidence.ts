import { groupBy, mean } from '../../base/values';
import { CONTROL, type Trial, type Variant } from '../../compare/design';
import type { ScoredAnswer, ScoreTable } from '../../compare/report/score-table';
import { describeCheck } from '../../formats/checks/describe';
import { scriptOf } from '../../grading/conversation';
import { outcomeOf } from '../../grading/score';
import { hookLines } from '../../hooks/set';
import { leadsOf, measuresOf, rankedSkills } from './leads';

const CASES_SHOWN = 3;

/** The model knows skills by these: a name could sway it, and an id is easily miscopied. */
export function aliasesOf(table: ScoreTable): Map<Variant, string> {
  const aliases = new Map(rankedSkills(table).map((variant, index) => [variant, `S${index + 1}`]));
  return table.started.includes(CONTROL) ? aliases.set(CONTROL, 'NONE') : aliases;
}

/** The mix of cases, each variant's means, and who leads beyond noise. */
export function scoreSheet(table: ScoreTable): string {
  const aliases = aliasesOf(table);
  const kinds = groupBy(table.compared, ({ testCase }) => testCase.category);
  const leads = leadsOf(table);
  const row = (title: string, valueOf: (variant: Variant) => number, note = ''): string =>
    [title, ...[...aliases.keys()].map((variant) => valueOf(variant).toFixed(1)), note].join(' | ');
  const measures = measuresOf(table).map(({ key, name, max, of }) => {
    const lead = leads.find(({ dimension }) => dimension === key);
    const leader = [...aliases].find(([{ key: variant }]) => variant === lead?.variant)?.[1];
    const note = lead?.within_noise ? 'within noise' : `${leader ?? ''} clearly leads`;
    return row(`${key}: ${name}, of ${max}`, (variant) => mean(of(variant)), note);
  });
  const byKind = kinds.map((trials) =>
    row(`total on the ${trials.length} ${trials[0]?.testCase.category ?? ''} cases`, (variant) =>
      mean(trials.map((trial) => table.score(variant, trial) ?? 0)),
    ),
  );
  const hooked = [...aliases].flatMap(([{ native }, alias]) =>
    native?.hooks
      ? `${alias} ran with hooks, which are no part of its text: ${hookLines(native.hooks).join('; ')}`
      : [],
  );
  const heading = ['measure', ...aliases.values(), 'lead'].join(' | ');
  return [heading, ...measures, ...byKind, ...hooked].join('\n');
}

/** The cases on which the skills lie furthest apart, or a lone skill and the control. */
export function tellingCases(table: ScoreTable): { trial: Trial; spread: number }[] {
  const skills = rankedSkills(table);
  return table.compared
    .map((trial) => {
      const scores = (skills.length > 1 ? skills : table.started).map(
        (variant) => table.score(variant, trial) ?? 0,
      );
      return { trial, spread: Math.max(...scores) - Math.min(...scores) };
    })
    .sort((a, b) => b.spread - a.spread)
    .slice(0, CASES_SHOWN);
}

/** Of several repeats, the answer whose score is nearest to their mean. */
export function typicalOf<T extends { standing: { score: number } }>(answers: T[]): T | undefined {
  const centre = mean(answers.map(({ standing }) => standing.score));
  const distance = ({ standing }: T): number => Math.abs(standing.score - centre);
  return answers.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** An agent's answer is also what it did. */
export function answerWithWork(result: ScoredAnswer['result']): string {
  const { actual_output: content = '', conversation = [] } = result ?? {};
  const answer =
    conversation.length > 0 ? scriptOf([...conversation, { role: 'assistant', content }]) : content;
  if (!result?.agent) return answer;
  const { skill, work } = result.agent;
  const missed =
    'The agent never loaded the skill, so its instructions played no part here. Draw no lesson about them from this case.';
  return [skill === 'missed' && `[${missed}]`, answer, work && `[What the agent did]\n${work}`]
    .filter(Boolean)
    .join('\n\n');
}

/** An answer's failed checks, or why there is no answer. */
export function failuresOf({ slot: { trial }, standing, result }: ScoredAnswer): string[] {
  if ('why' in standing) return [standing.why];
  return trial.checks.flatMap((check) => {
    const outcome = outcomeOf(result, trial, check);
    return outcome?.passed === false ? `Failed: ${describeCheck(check)}. ${outcome.reason}` : [];
  });
}

/** Why an answer scored as it did: its failures, then the judge's reasons. */
export function reasonsFor(entry: ScoredAnswer): string {
  const { slot, standing, result } = entry;
  const judged = ('why' in standing ? [] : slot.trial.rubric.dimensions).map(
    ({ key, max }) =>
      `${key} ${result?.scores?.[key] ?? 0}/${max}: ${result?.score_reasons[key] ?? ''}`,
  );
  return [...failuresOf(entry), ...judged].join('\n');
}
