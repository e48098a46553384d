import { t } from '../../base/l10n';
import { listOf, oneLine, plural } from '../../base/text';
import { sum, unique } from '../../base/values';
import { nameOfStandIn } from '../../formats/surroundings/stand-ins';
import { flagsOfResult } from '../../grading/flags';
import { isReadOnly, type Project } from '../../workspace/projects/project';
import { inputHash } from '../../workspace/provenance';
import { activityWarnings } from '../agent/activity';
import { lookNote, looksOf, rescoredRaceNotes } from '../course';
import type { Trial } from '../design';
import { leftOutNotes, withheldNotes } from '../fairness/runnable';
import { blockWarnings } from '../fairness/untestable';
import { isDoubtfulRefusal } from '../outages';
import { hostNotes, rubricNotes, shardNotes, sourceSkillNote } from '../plan/notes';
import type { ResultStore } from '../result-store';
import { cutForJudge } from '../submission';
import type { CaseRow, RankedVariant } from './report';
import type { ScoreTable } from './score-table';

/** What a reader should know before trusting a report's figures. */
export function warningsOf(
  table: ScoreTable,
  ranking: readonly RankedVariant[],
  cases: readonly CaseRow[],
): string[] {
  const { store } = table;
  const { trials } = store.design;
  return [
    ...leftOutNotes(store.project.config.left_out ?? [], trials.length, store.design.skipExec),
    ...blockWarnings(table),
    ...withheldNotes(trials),
    ...hostNotes(trials),
    ...surroundingWarnings(store),
    ...originWarning(store),
    ...outageWarning(store),
    ...setUpWarning(store),
    ...versionWarning(store),
    ...flakyWarnings(table),
    ...cutWarning(store),
    ...courseWarnings(store.project),
    ...shardNotes(store.project.config.shard),
    ...sourceSkillWarning(store.project),
    ...screeningNote(trials),
    ...builtOnWarning(store),
    ...rubricNotes(store.design),
    ...skipWarning(store.project),
    ...activityWarnings(ranking),
    ...answerWarnings(store),
    ...disagreementWarning(cases),
    ...failureWarning(ranking),
    ...refusalWarning(store),
    ...store.problems,
  ];
}

function surroundingWarnings({ held }: ResultStore): string[] {
  const runs = held.flatMap(({ agent }) => agent ?? []);
  const calls = unique(
    runs.flatMap(({ unanswered = [] }) =>
      unanswered.map((call) => oneLine(`${nameOfStandIn(call)} ${call.arguments}`, 80)),
    ),
  );
  const hosts = unique(runs.flatMap(({ denials }) => denials.flatMap((one) => one.hosts ?? [])));
  return [
    calls.length > 0 &&
      t`The agents made these calls, and got an error because no stand-in (a fake tool with a fixed reply) fits them: ${listOf(calls)}. To add one, open the case, or use "assay result".`,
    hosts.length > 0 &&
      t`The agents were refused ${listOf(hosts)}. To allow a host for the next run, open the case, or use "assay result".`,
  ].filter((warning) => warning !== false);
}

function screeningNote(trials: readonly Trial[]): string[] {
  const tried = trials.flatMap(({ testCase }) => testCase.screened_from ?? []);
  if (tried.length === 0) return [];
  return [
    t`${tried.length} of the ${plural(trials.length, 'case')} were picked for being hard: Claude failed them with no skill, among ${sum(unique(tried))} that were tried. The gain over no skill holds for such cases, and is likely smaller in everyday use.`,
  ];
}

function setUpWarning(store: ResultStore): string[] {
  const setUps = new Set(store.held.flatMap(({ set_up }) => set_up ?? []));
  if (setUps.size < 2) return [];
  return [
    t`These answers were made with different endpoints, extra arguments or Claude settings. A gap may come from that, and not from the skills.`,
  ];
}

export function versionWarning(store: ResultStore): string[] {
  const scored = store.slots.filter((slot) => 'score' in store.standing(slot));
  const versions = unique(scored.map((slot) => store.get(slot)?.cli_version ?? '')).filter(Boolean);
  if (versions.length < 2) return [];
  return [
    t`These answers came from different versions of the Claude Code CLI (${listOf(versions.sort())}). A gap may come from that, and not from the skills.`,
  ];
}

function flakyWarnings(table: ScoreTable): string[] {
  return table.store.design.variants.flatMap((variant) => {
    const names = table.flakyCases(variant).map((trial) => oneLine(trial.title, 40));
    if (names.length === 0) return [];
    return t`${variant.label} is flaky on ${plural(names.length, 'case')}, passing in some repeats and failing in others: ${listOf(names)}.`;
  });
}

function cutWarning(store: ResultStore): string[] {
  const cuts = store.slots
    .filter((slot) => store.standing(slot).state === 'scored')
    .map((slot) => cutForJudge(store.get(slot), slot.trial))
    .filter((files) => files.length > 0);
  if (cuts.length === 0) return [];
  return [
    t`In ${plural(cuts.length, 'answer')}, files were cut for length before the judge saw them: ${listOf(unique(cuts.flat()))}. Those grades say nothing of the rest. A check on a file reads all of it.`,
  ];
}

function outageWarning(store: ResultStore): string[] {
  return counted(
    store.slots.filter((slot) => store.isWithdrawn(slot)).length,
    'score',
    t`came from an outage, such as an empty reply or an error message, and the figures leave that out.`,
  );
}

function refusalWarning(store: ResultStore): string[] {
  if (isReadOnly(store.project.config)) return [];
  return counted(
    store.held.filter(isDoubtfulRefusal).length,
    'answer',
    t`scored 0 for a refusal in an earlier release, which could not tell the provider's safety filter from the model. Compare again to be sure.`,
  );
}

function counted(count: number, noun: string, rest: string): string[] {
  return count > 0 ? [`${plural(count, noun)} ${rest}`] : [];
}

function courseWarnings({ config }: Project): string[] {
  return [
    ...(looksOf(config) > 1 ? [lookNote(looksOf(config))] : []),
    ...(config.rescored_from ? rescoredRaceNotes(config) : []),
  ];
}

function skipWarning({ config: { skip_exec, agent } }: Project): string[] {
  const what = agent
    ? t`Any checks that run code, and the skills' own hooks, inline shell and allowed-tools,`
    : t`The checks that run code`;
  return skip_exec ? [t`${what} were left out of this project.`] : [];
}

function originWarning(store: ResultStore): string[] {
  if (!isReadOnly(store.project.config)) return [];
  const { done, total } = store.progress;
  return [
    t`This project was made by SkillManager, which did not keep your own Claude settings out of its runs and graded in another way. So its scores cannot be compared with new ones. Its result files hold a score for ${done} of ${plural(total, 'answer')}. Costs were not recorded.`,
  ];
}

function builtOnWarning({ project, design: { trials } }: ResultStore): string[] {
  return project.config.skills.flatMap(({ label, built_on }) => {
    const inputs = new Set(built_on);
    const seen = built_on
      ? trials.filter(({ testCase }) => inputs.has(inputHash(testCase.input)))
      : [];
    if (seen.length === 0) return [];
    return t`${label} was built from ${seen.length} of these ${trials.length} cases, so its score here is probably too high. Only a test on held-back cases, which it was not built from, shows its real gain.`;
  });
}

function sourceSkillWarning({ config }: Project): string[] {
  return config.baselines.flatMap(({ name, source_skill_id }) => {
    const source = config.skills.find(({ ref_id }) => ref_id === source_skill_id);
    return source ? [sourceSkillNote(source.name, name)] : [];
  });
}

function answerWarnings(store: ResultStore): string[] {
  const flags = store.held.flatMap(flagsOfResult);
  const pleading = flags.filter((flag) => flag === 'addresses_judge').length;
  const overridden = store.slots.filter((slot) => store.review(slot)?.override).length;
  return [
    ...counted(
      flags.length - pleading,
      'answer',
      t`only asked a question or said that a tool was missing, so those scores may not reflect real use. You can give a case a simulated user, stand-ins for tools, or network access.`,
    ),
    ...counted(
      pleading,
      'answer',
      t`seemed to speak to the judge, as if to sway it. The judge is told to give that no credit, but read them to be sure.`,
    ),
    ...counted(
      store.held.filter(({ replaced }) => replaced).length,
      'answer',
      t`had a score and then ran again because you asked. Running only the bad ones again makes a skill look better than it is.`,
    ),
    ...counted(
      overridden,
      'score',
      t`came from you, knowing which skill had answered, and the figures include that.`,
    ),
  ];
}

function disagreementWarning(cases: readonly CaseRow[]): string[] {
  const split = cases
    .flatMap(({ cells }) => Object.values(cells))
    .filter(({ marks }) => marks.includes('gradings_differ'));
  return counted(
    split.length,
    'cell',
    t`had gradings that disagree: more than 15 points apart, or split on an assertion.`,
  );
}

function failureWarning(ranking: readonly RankedVariant[]): string[] {
  const failed = sum(ranking.map(({ failed_answers }) => failed_answers));
  if (failed === 0) return [];
  const everyone = ranking.length > 1 && ranking.every(({ failed_answers }) => failed_answers > 0);
  const doubt = everyone
    ? t` Every skill has some, so the fault may lie with the cases or the gateway.`
    : '';
  return [
    t`${plural(failed, 'answer')} scored 0 for a refusal, an empty reply, a limit or a timeout.${doubt}`,
  ];
}
