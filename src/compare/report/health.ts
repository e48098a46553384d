import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { nearDuplicates } from '../../base/likeness';
import { memoised } from '../../base/memo';
import { listOf, oneLine, plural } from '../../base/text';
import { mean, sum, unique } from '../../base/values';
import { describeCheck } from '../../formats/checks/describe';
import { filesKey } from '../../formats/packs';
import { surroundingsKey } from '../../formats/surroundings/fields';
import { outcomeOf } from '../../grading/score';
import { estimateGap } from '../../stats/interval';
import { detectableGap } from '../../stats/power';
import { userMessageOf } from '../answer-prompt';
import { CONTROL, type Trial } from '../design';
import type { HealthFinding } from './report';
import type { ScoreTable } from './score-table';

/** The top and bottom levels of the built-in rubrics. */
const PASS_FROM = 90;
const FAIL_BELOW = 40;
const WANTED_GAP = 5;
const LONG_MESSAGE = 4000;
const MOST_SEARCHED = 5000;

export const namesOf = ({ id, testCase, title }: Trial): { name: string; title: string } => ({
  name: oneLine(testCase.name || id, 80),
  title: oneLine(title, 80),
});
const item = (trial: Trial, detail = ''): HealthFinding['cases'][number] => ({
  id: trial.id,
  ...namesOf(trial),
  detail,
});

/** A finding with the cases that it is about. */
export function healthInWords({ message, cases }: HealthFinding): string {
  const names = unique(cases.map(({ title }) => oneLine(title, 40)));
  return names.length > 0
    ? t`${message} See ${listOf(names.map((name) => name.replace(/\.$/, '')))}.`
    : message;
}

/** What keeps the cases from telling skills apart. */
export function healthOf(table: ScoreTable): HealthFinding[] {
  const duplicates = duplicatesIn(table.store.design.trials);
  // With a variant still to start, "every variant" would be untrue.
  if (table.completeRounds === 0) return duplicates;
  return [...tooSmall(table), ...atAnEnd(table), ...passedByControl(table), ...duplicates];
}

function finding(
  kind: HealthFinding['kind'],
  cases: HealthFinding['cases'],
  message: string,
): HealthFinding[] {
  return cases.length > 0 ? [{ kind, message, cases }] : [];
}

function atAnEnd(table: ScoreTable): HealthFinding[] {
  if (table.started.length < 2) return [];
  const where = (test: (score: number) => boolean): HealthFinding['cases'] =>
    table.compared
      .filter((trial) => table.started.every((variant) => test(table.score(variant, trial) ?? NaN)))
      .map((trial) => item(trial));
  const every = table.store.project.config.race?.drops.length
    ? t`Every skill that is still in`
    : t`Every skill`;
  const [easy, hard] = [where((score) => score >= PASS_FROM), where((score) => score < FAIL_BELOW)];
  return [
    ...finding(
      'all_pass',
      easy,
      t`${every} scores ${PASS_FROM} or more on ${plural(easy.length, 'case')}. Such cases can catch a later mistake, but cannot tell skills apart. Add harder ones.`,
    ),
    ...finding(
      'all_fail',
      hard,
      t`${every} scores under ${FAIL_BELOW} on ${plural(hard.length, 'case')}. See whether the expected output and the checks are right, and whether it can be done without tools.`,
    ),
  ];
}

function passedByControl(table: ScoreTable): HealthFinding[] {
  if (!table.started.includes(CONTROL)) return [];
  const free = table.compared.flatMap((trial) =>
    trial.checks
      .filter((check) =>
        table
          .counted(CONTROL, trial)
          .every(({ result }) => outcomeOf(result, trial, check)?.passed),
      )
      .map((check) => item(trial, oneLine(describeCheck(check)))),
  );
  const all = plural(sum(table.compared.map(({ checks }) => checks.length)), 'check');
  const message = t`Claude passes ${free.length} of ${all} with no skill too, so those cannot show that a skill helps.`;
  return finding('control_passes', free, message);
}

/** Judged by the spread between the two that the verdict turns on. */
function tooSmall(table: ScoreTable): HealthFinding[] {
  const skills = table.started.filter((variant) => variant !== CONTROL);
  // The cases were enough to drop every rival.
  if (skills.length < 2 && table.store.project.config.race?.drops.length) return [];
  const spread = measuredSpread(table);
  const cases = table.store.design.trials.length;
  const gap = spread === undefined ? 0 : detectableGap(spread, cases);
  if (gap <= WANTED_GAP) return [];
  const message = t`Scores vary so much here that ${plural(cases, 'case')} can reliably show only a difference of about ${Math.min(100, Math.ceil(gap))} points or more.`;
  return [{ kind: 'too_small', message, cases: [] }];
}

/** How much the gap between the two best variants varies from case to case. */
export function measuredSpread(table: ScoreTable): number | undefined {
  const skills = table.started.filter((variant) => variant !== CONTROL);
  const [leader, rival] = (skills.length > 1 ? skills : table.started)
    .map((variant) => table.scores(variant))
    .sort((a, b) => mean(b) - mean(a));
  return leader && rival && leader.length >= 2 ? estimateGap(leader, rival).spread : undefined;
}

/** In a long message, the files that cases share tell no two apart and are slow to search, so a hash stands for them. */
function wordingsOf(trials: readonly Trial[]): string[] {
  const holders = new Map<string | undefined, number>();
  for (const { testCase } of trials)
    for (const { content } of testCase.files) holders.set(content, (holders.get(content) ?? 0) + 1);
  return trials.map(({ message, testCase }) => {
    if (message.length < LONG_MESSAGE) return message;
    const own = testCase.files.filter(({ content }) => holders.get(content) === 1);
    const files = testCase.files.length > own.length ? hashOf(filesKey(testCase.files)) : '';
    return (
      userMessageOf({ ...testCase, files: own }).text +
      files +
      surroundingsKey(testCase)
        .map((part) => JSON.stringify(part))
        .join('')
    );
  });
}

/** A live dashboard asks several times a second, and the cases never change. */
export const duplicatesIn = memoised((trials: readonly Trial[]): HealthFinding[] => {
  const pairs = nearDuplicates(wordingsOf(trials.slice(0, MOST_SEARCHED)));
  const copies = pairs.flatMap((pair) => {
    const [copy, original] = pair.map((index) => trials[index]);
    return copy && original ? item(copy, t`like ${namesOf(original).title}`) : [];
  });
  const message =
    copies.length === 1
      ? t`1 case repeats the input of another, or nearly, which makes the verdict look surer than it is.`
      : t`${plural(copies.length, 'case')} repeat the input of another, or nearly, which makes the verdict look surer than it is.`;
  return finding('near_duplicates', copies, message);
});
