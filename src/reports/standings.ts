import pMap from 'p-map';
import { toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { estimateTokens, listOf, plural, signed } from '../base/text';
import { modeOf } from '../compare/agent/terms';
import { systemPromptOf } from '../compare/answer-prompt';
import { guessedNeeds, joinNeeds } from '../compare/fairness/needs';
import { shown } from '../compare/report/ranking';
import { type NeedKind, wantsInWords } from '../formats/needs/need';
import { isOwnSkill, type LibraryEntry } from '../library/catalogue';
import { lintSkillText } from '../library/lint';
import { currentSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import { usageOfEntry } from '../own-work/usage/of-skills';
import { estimateMean, type Interval } from '../stats/interval';
import { isReadOnly } from '../workspace/projects/project';
import { READ_AT_ONCE } from '../workspace/storage';
import { careersIn, lastTextOf } from './careers';
import { linkTo } from './project-diff';
import type { SkillFinding, SkillStanding, Staleness } from './report';
import type { DatedMeasurement, Survey } from './survey';

const ORDER: SkillFinding[] = [
  'helps',
  'unclear',
  'no_gain',
  'hurts',
  'untestable',
  'scored',
  'untested',
];

export const FINDING_WORDS: Record<SkillFinding, string> = {
  helps: t`helps`,
  unclear: t`undecided`,
  no_gain: t`no gain`,
  hurts: t`hurts`,
  untestable: t`cannot be tested here`,
  scored: t`scored`,
  untested: t`untested`,
};

const CHANGED: Record<Staleness, string> = {
  skill: t`the skill`,
  baseline: t`the baseline`,
  model: t`the model`,
};

export type MeasuredSkill = Pick<
  SkillStanding,
  'finding' | 'version' | 'score' | 'lift' | 'stale'
> & {
  measurement?: DatedMeasurement;
};

/** How a skill stands, by one of its rows on the leaderboard: a real one with a lift, or else one from SkillManager. */
export function measuredIn({ measurements, firstLooks }: Survey, skillId: string): MeasuredSkill {
  const own = measurements.filter(
    ({ ranked, project }) =>
      ranked.skill_id === skillId && !ranked.hooks && !project.config.simulated,
  );
  const counting = new Set(careersIn(own).map(({ latest }) => latest));
  const rows = own.filter((one) => counting.has(one));
  const finished =
    mostTelling(rows.filter(({ lift, untestable, control }) => lift ?? (untestable && control))) ??
    mostTelling(rows.filter(({ project }) => isReadOnly(project.config)));
  const look = firstLooks.find(
    ({ ranked, stale, lift }) => ranked.skill_id === skillId && stale.length === 0 && lift,
  );
  const measurement = finished?.stale.length === 0 && finished.lift ? finished : (look ?? finished);
  if (!measurement)
    return { finding: 'untested', version: null, score: null, lift: null, stale: [] };

  const { version, scores, lift, stale, untestable, project } = measurement;
  const known = { version, stale, measurement };
  if (untestable) return { finding: 'untestable', score: null, lift: null, ...known };
  const score = shown(estimateMean(scores));
  if (!lift) return { finding: 'scored', score, lift: null, ...known };
  // A race that goes on has found nothing at the risk that its looks may take.
  const finding = measurement.isFirstLook
    ? 'unclear'
    : findingFrom(lift.interval, project.config.margin);
  return { finding, score, lift: shown(lift), ...known };
}

/** Of the fresh ones, or else of those of its last text, the newest with the most cases. */
function mostTelling(rows: readonly DatedMeasurement[]): DatedMeasurement | undefined {
  const casesOf = ({ scores, project }: DatedMeasurement): number =>
    scores.length + (project.config.left_out?.length ?? 0);
  const fresh = rows.filter(({ stale }) => stale.length === 0);
  const last = lastTextOf(rows.toReversed())?.skillHash;
  return (fresh.length > 0 ? fresh : rows.filter(({ skillHash }) => skillHash === last)).sort(
    (a, b) => casesOf(b) - casesOf(a) || Number(!!a.untestable) - Number(!!b.untestable),
  )[0];
}

/** More cases settle an unclear lift only in a project that has a control of its own. */
export function needsCheck({ finding, stale, measurement }: MeasuredSkill): boolean {
  const isOpen = ['untested', 'scored', 'unclear'].includes(finding);
  if (measurement?.isFirstLook) return true;
  return stale.length > 0 || (isOpen && !measurement?.control) || wantsUser(measurement);
}

/** Whether its answers showed that it asks first, in a test that had nobody to answer. */
export function wantsUser(measurement: DatedMeasurement | undefined): boolean {
  const { untestable, provided = [] } = measurement ?? {};
  const hasAsked = untestable?.needs.some(({ kind }) => kind === 'conversation') ?? false;
  return hasAsked && !provided.includes('conversation');
}

/** "helps +4.2". When the skill has changed since, it says which version that is true of. */
export function standingInWords({ finding, version, score, lift, stale }: MeasuredSkill): string {
  const figure = lift ? signed(lift.mean) : score?.mean.toFixed(1);
  return withStaleness([FINDING_WORDS[finding], figure].filter(Boolean).join(' '), {
    version,
    stale,
  });
}

export function withStaleness(
  words: string,
  { version, stale }: Pick<SkillStanding, 'version' | 'stale'>,
): string {
  if (version && stale.includes('skill')) return t`${words} as ${version}, stale`;
  return stale.length > 0 ? t`${words}, stale` : words;
}

function findingFrom([low, high]: Interval, margin: number): SkillFinding {
  if (high < 0 && low < -margin) return 'hurts';
  if (high <= margin) return 'no_gain';
  return low > 0 ? 'helps' : 'unclear';
}

/** Those that help first, the untested last. Only the first `most` are read from disk. */
export function standingsOf(
  survey: Survey,
  entries: readonly LibraryEntry[],
  most = Infinity,
): Promise<SkillStanding[]> {
  const sorted = entries
    .map((entry) => ({
      entry,
      usage: usageOfEntry(survey.usage, entry) ?? null,
      ...measuredIn(survey, entry.id),
    }))
    .sort(
      (a, b) =>
        ORDER.indexOf(a.finding) - ORDER.indexOf(b.finding) ||
        (b.lift?.mean ?? 0) - (a.lift?.mean ?? 0) ||
        (b.score?.mean ?? 0) - (a.score?.mean ?? 0) ||
        Number(isOwnSkill(b.entry)) - Number(isOwnSkill(a.entry)) ||
        (b.usage?.uses ?? 0) - (a.usage?.uses ?? 0),
    );
  return pMap(sorted.slice(0, most), standingOf, READ_AT_ONCE);
}

async function standingOf({
  entry,
  measurement,
  ...measured
}: MeasuredSkill & Pick<SkillStanding, 'usage'> & { entry: LibraryEntry }): Promise<SkillStanding> {
  const { tokens, mode, lint, needs } = await examine(entry, measurement?.provided);
  const config = measurement?.project.config;
  const row = {
    id: entry.id,
    name: entry.name,
    group: entry.group ?? null,
    ...measured,
    outcome_lift: measurement?.outcomeLift ?? null,
    cases: measurement?.scores.length ?? 0,
    tokens,
    mode: config ? (config.agent ? 'agent' : 'prompt') : mode,
    model: config?.cli_config.model ?? null,
    lint,
    needs: joinNeeds(measurement?.needs ?? [], needs),
    warnings: measurement?.warnings ?? [],
    project: measurement ? linkTo(measurement.project) : null,
  };
  const next_step = nextStepOf(row, measurement, mode === 'agent' && row.mode === 'prompt');
  // What was missing is still said when something else comes first.
  if (measurement?.untestable && next_step.action !== 'read')
    row.warnings = [...row.warnings, measurement.untestable.sentence];
  return { ...row, next_step };
}

async function examine(
  entry: LibraryEntry,
  provided: readonly NeedKind[] | undefined,
): Promise<Pick<SkillStanding, 'tokens' | 'mode' | 'lint' | 'needs'>> {
  try {
    const source = await currentSource(SKILLS, entry);
    const findings = entry.file ? await lintSkillText(entry.file, source.body.content) : [];
    return {
      tokens: estimateTokens(systemPromptOf(source.body).text),
      mode: modeOf({ mode: 'auto' }, [source], []),
      lint: findings.map(({ severity, message }) => ({ severity, message })),
      needs: guessedNeeds(source, provided),
    };
  } catch (error) {
    return {
      tokens: 0,
      mode: 'prompt',
      lint: [{ severity: 'error', message: toAssayError(error).message }],
      needs: [],
    };
  }
}

function nextStepOf(
  {
    finding,
    score,
    cases,
    stale,
    lint,
    tokens,
    outcome_lift,
    needs,
  }: Omit<SkillStanding, 'next_step'>,
  measurement: DatedMeasurement | undefined,
  lackedTools: boolean,
): SkillStanding['next_step'] {
  const fault = lint.find(({ severity }) => severity === 'error');
  if (fault) return { action: 'mend', sentence: t`Mend it. ${fault.message}` };
  if (stale.length > 0)
    return {
      action: 'check',
      sentence: t`Check it again: ${listOf(stale.map((what) => CHANGED[what]))} changed.`,
    };
  if (measurement?.isFirstLook)
    return {
      action: 'check',
      sentence: t`Go on with the check: it has run only ${plural(cases, 'case')} so far.`,
    };
  if (wantsUser(measurement))
    return {
      action: 'check',
      sentence: t`Check it again: it asks before it answers, and the next check gives it a simulated user.`,
    };
  const { runs = 0, skill_loaded = null } = measurement?.ranked.agent ?? {};
  const isSeldomLoaded = skill_loaded !== null && skill_loaded < runs / 2;
  if (isSeldomLoaded && finding !== 'helps' && finding !== 'untestable')
    return measurement?.ranked.instructions
      ? {
          action: 'read',
          sentence: t`Give it cases about the files that it is for: it was loaded in only ${skill_loaded} of ${runs} runs.`,
        }
      : {
          action: 'triggers',
          sentence: t`Mend its description, or the cases: Claude loaded it in only ${skill_loaded} of ${runs} runs.`,
        };
  const isPoor = finding === 'hurts' || finding === 'no_gain';
  const guessed = needs.filter(({ source, met }) => source === 'text' && !met);
  if (isPoor && guessed.length > 0)
    return {
      action: 'read',
      sentence: t`Read its answers before you decide: it seems to need ${wantsInWords(guessed)}, which this test does not provide.`,
    };
  if (isPoor && lackedTools)
    return {
      action: 'read',
      sentence: t`Read its answers before you decide: it seems to work with files or commands, and was tested in prompt mode, without them.`,
    };
  const advised =
    finding === 'unclear' || finding === 'no_gain' ? measurement?.nextStep?.kind : undefined;
  if (advised === 'harder')
    return {
      action: 'harder',
      sentence: t`Write harder cases: Claude passes most of these with or without it.`,
    };
  if (advised === 'accept' && finding === 'unclear' && measurement?.control)
    return {
      action: 'read',
      sentence: t`Keep it or not, as you like: it shows no clear gain, and more cases would probably not settle that.`,
    };
  const steps: Record<SkillFinding, SkillStanding['next_step']> = {
    untestable: {
      action: 'read',
      sentence: t`Keep it for now: it needs ${wantsInWords(measurement?.untestable?.needs ?? [])}, which this test does not provide. To test it, give its cases what it needs.`,
    },
    scored: {
      action: 'check',
      sentence: t`Check it against no skill: SkillManager scored it ${score?.mean.toFixed(1) ?? ''} on ${plural(cases, 'case')}, and never ran them without a skill.`,
    },
    untested: { action: 'check', sentence: t`Check it against no skill.` },
    helps: {
      action: 'measure',
      sentence:
        outcome_lift && outcome_lift.interval[0] <= 0
          ? t`Keep it if its own rules matter to you. It helps overall, but shows no clear gain on the general checks, which test what any user would want.`
          : t`Keep it. You can improve it further, or measure its parts to see what could go.`,
    },
    unclear: measurement?.control
      ? {
          action: 'extend',
          sentence: t`Add cases: so far, the difference that it makes could be luck.`,
        }
      : {
          action: 'check',
          sentence: t`Check it against no skill: so far, the difference that it makes could be luck.`,
        },
    no_gain: {
      action: 'archive',
      sentence: t`Consider removing it: it uses ${plural(tokens, 'token')}, and brings no real gain on these cases. Archiving only hides it here, and leaves its file alone.`,
    },
    hurts: {
      action: 'iterate',
      sentence: t`Remove it, or improve it: Claude does better without it.`,
    },
  };
  return steps[finding];
}
