import { basename } from 'node:path';
import { t } from '../../base/l10n';
import { listOf, plural } from '../../base/text';
import { groupBy, unique } from '../../base/values';
import type { TestCase } from '../../formats/case';
import { isRun, needsAgent } from '../../formats/checks/read';
import type { Mode } from '../../formats/mode';
import { modeOfSkill } from '../../formats/needs/skill-mode';
import { hasFollowUps } from '../../formats/surroundings/fields';
import type { SkillHome } from '../../formats/surroundings/home';
import { linkWarnings } from '../../library/skills';
import type { Source } from '../../library/source';
import type { BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import type { Shard } from '../../workspace/projects/project-config';
import { agentNotes } from '../agent/terms';
import {
  INLINE_BUDGET_TOKENS,
  systemPromptOf,
  userMessageOf,
  withSharedFiles,
} from '../answer-prompt';
import { type Design, fingerprintOf, type Trial, type Variant } from '../design';
import { guessedNeeds, guessNotes, providedTo } from '../fairness/needs';
import type { CheckCounting } from '../scheme';
import { homeNotes } from './homes';

const budget = (): string => t`${INLINE_BUDGET_TOKENS.toLocaleString('en')} tokens`;

/** What the test adds to a skill, and what it leaves out. */
export function skillNotes(
  source: Source<SkillBody>,
  variant: Variant,
  trials: readonly Trial[],
  counting: CheckCounting,
): string[] {
  const { label, native, home } = variant;
  // They have been given for the skill alone.
  if (native?.hooks) return [];
  const { body, origin } = source;
  const file = 'file' in origin ? basename(origin.file) : '';
  const [alone, atHome] = [
    linkWarnings(body, file),
    linkWarnings(withSharedFiles(body, home), file),
  ];
  const notes = [
    ...(native
      ? [...agentNotes(native, !counting.skipExec), ...homeNotes(home)]
      : promptNotes(body, home)),
    ...source.warnings.flatMap((warning) => (alone.includes(warning) ? atHome : warning)),
  ];
  return [
    ...guessNotes(label, guessedNeeds(source, providedTo(variant, trials, counting))),
    ...notes.map((note) => `${label}: ${note}.`),
  ];
}

export function conversationNotes(trials: readonly Trial[]): string[] {
  const talking = trials.filter(({ testCase }) => hasFollowUps(testCase));
  const unbriefed = talking.filter(({ testCase }) => testCase.user?.brief === '').length;
  return [
    talking.length > 0 &&
      t`In ${plural(talking.length, 'case')} the user may reply, so an answer can take several calls. The cost allows for that, and the count of calls does not.`,
    unbriefed > 0 &&
      t`In ${plural(unbriefed, 'case')} a simulated user answers the model's questions, knowing only the request. To tell that user more, give the case a brief.`,
  ].filter((note) => note !== false);
}

export function repositoryNotes(trials: readonly Trial[]): string[] {
  const frozen = trials.flatMap(({ repository }) => repository ?? []);
  if (frozen.length === 0) return [];
  const commits = listOf(unique(frozen.map(({ commit }) => commit.slice(0, 7))));
  const hidden = unique(frozen.flatMap((one) => one.hidden));
  const without =
    hidden.length > 0
      ? t` It lacks ${listOf(hidden)}, in its history too, so its commits have other hashes.`
      : '';
  return [
    t`In ${plural(frozen.length, 'case')} the agent works in a copy of your repository at ${commits}, and can read all that is committed there.${without}`,
  ];
}

export function hostNotes(trials: readonly Trial[]): string[] {
  const online = trials.filter(({ testCase }) => testCase.network?.length);
  if (online.length === 0) return [];
  const hosts = listOf(unique(online.flatMap(({ testCase }) => testCase.network ?? [])));
  return [
    t`The results of ${plural(online.length, 'case')} depend on the network: their agents may reach ${hosts}, whose replies can change. So these results are never reused.`,
  ];
}

function promptNotes(body: SkillBody, home: SkillHome | undefined): string[] {
  const { added, leftOut } = systemPromptOf(body, home);
  return [
    added.length > 0 && t`its prompt also holds ${listOf(added, 6)}`,
    body.place !== undefined &&
      t`in prompt mode its words are the system prompt; agent mode loads it as Claude Code does`,
    body.place === undefined &&
      modeOfSkill(body.content) === 'agent' &&
      t`it seems to work with files or commands, which this test does not provide; only its words are tested, unless you use agent mode`,
    leftOut.length > 0 && t`${listOf(leftOut)} did not fit in the ${budget()} for linked files`,
  ].filter((note) => note !== false);
}

export function baselineNotes(
  { name, body, warnings, origin }: Source<BaselineBody>,
  mode: Mode,
): string[] {
  // Reading a file has already warned of those that could not be read.
  const unseenIn = (testCase: TestCase): string[] => {
    const texts = testCase.files.filter(({ content }) => content !== undefined);
    return userMessageOf('file' in origin ? { ...testCase, files: texts } : testCase).leftOut;
  };
  const leftOut = mode === 'agent' ? [] : unique(body.cases.flatMap(unseenIn));
  const unrun = body.cases
    .flatMap(({ checks }) => checks.filter((check) => !isRun(check, mode)))
    .map(({ type }) => type);
  const unless =
    mode === 'prompt' && body.cases.some(needsAgent) ? t`, unless you use agent mode` : '';
  const notes = [
    leftOut.length > 0 &&
      t`the model will not see ${listOf(leftOut)} (not attached, or over ${budget()})`,
    unrun.length > 0 &&
      t`${plural(unrun.length, 'check')} of type ${listOf(unique(unrun))} will not be run${unless}`,
  ].filter((note) => note !== false);
  return [...notes, ...warnings].map((note) => `${name}: ${note}.`);
}

export function sourceSkillNote(skill: string, baseline: string): string {
  return t`The baseline "${baseline}" was written for ${skill}, so its checks of that skill's own rules favour it. Go by the gain on the general checks, which test what any user would want.`;
}

/** A rubric drafted from one of the skills may favour it. */
export function rubricNotes({ variants, trials }: Design): string[] {
  return unique(trials.map(({ rubric }) => rubric))
    .filter(({ drafted_from }) => variants.some(({ name }) => name === drafted_from))
    .map(
      ({ name, drafted_from = '' }) =>
        t`The rubric ${name} was drafted from ${drafted_from}, and may favour it.`,
    );
}

export function twinNotes(variants: readonly Variant[]): string[] {
  return groupBy(variants, fingerprintOf)
    .map((twins) => twins.map(({ label }) => label))
    .filter((labels) => labels.length > 1)
    .map((labels) => t`${listOf(labels)} are identical texts, so neither can beat the other.`);
}

/** Under this many cases, a real gap of five points is missed more often than it is found. */
export const FEW_CASES = 20;
export const ENOUGH_CASES = 30;

export function sizeNotes(cases: number): string[] {
  if (cases >= FEW_CASES) return [];
  return [
    t`With ${plural(cases, 'case')}, only a large difference will show. With ${ENOUGH_CASES} cases, most differences of 5 points would.`,
  ];
}

export function shardNotes(shard: Shard | undefined): string[] {
  if (!shard) return [];
  return [
    t`This is shard ${shard.index}/${shard.count}, which runs only its share of the cases. For a verdict, join the shards with "assay merge".`,
  ];
}
