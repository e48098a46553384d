import pMap from 'p-map';
import { toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { estimateTokens, listOf, plural } from '../base/text';
import { modeOf } from '../compare/agent/terms';
import { systemPromptOf } from '../compare/answer-prompt';
import { guessedNeeds, joinNeeds } from '../compare/fairness/needs';
import { shown } from '../compare/report/ranking';
import { wantsInWords } from '../formats/needs/need';
import { isOwnSkill, type LibraryEntry } from '../library/catalogue';
import { lintSkillText } from '../library/lint';
import { currentSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import { estimateGap, type Interval } from '../stats/interval';
import { isReadOnly } from '../workspace/projects/project';
import { READ_AT_ONCE } from '../workspace/storage';
import { linkTo } from './project-diff';
import type { SkillFinding, SkillStanding, Staleness } from './report';
import type { DatedMeasurement, Survey } from './survey';

const ORDER: SkillFinding[] = ['helps', 'unclear', 'no_gain', 'hurts', 'untestable', 'untested'];

export const FINDING_WORDS: Record<SkillFinding, string> = {
  helps: t`helps`,
  unclear: t`unclear`,
  no_gain: t`no gain`,
  hurts: t`hurts`,
  untestable: t`untestable`,
  untested: t`untested`,
};

const CHANGED: Record<Staleness, string> = {
  skill: t`the skill`,
  baseline: t`the baseline`,
  model: t`the model`,
};

export type MeasuredSkill = Pick<SkillStanding, 'finding' | 'lift' | 'stale'> & {
  measurement?: DatedMeasurement;
};

const casesOf = ({ scores, project }: DatedMeasurement): number =>
  scores.length + (project.config.left_out?.length ?? 0);

/** A skill's real test against the control: of the fresh ones, or else of those of its last text, the newest with the most cases. */
export function measuredIn({ measurements }: Survey, skillId: string): MeasuredSkill {
  const own = measurements.filter(
    ({ ranked, control, project: { config } }) =>
      ranked.skill_id === skillId &&
      !ranked.hooks &&
      control &&
      !config.simulated &&
      !isReadOnly(config),
  );
  const fresh = own.filter(({ stale }) => stale.length === 0);
  const [measurement] = (
    fresh.length > 0 ? fresh : own.filter(({ skillHash }) => skillHash === own[0]?.skillHash)
  ).sort((a, b) => casesOf(b) - casesOf(a) || Number(!!a.untestable) - Number(!!b.untestable));
  if (!measurement?.control) return { finding: 'untested', lift: null, stale: [] };
  if (measurement.untestable)
    return { finding: 'untestable', lift: null, stale: measurement.stale, measurement };

  const lift = estimateGap(measurement.scores, measurement.control, measurement.risk);
  const finding = findingFrom(lift.interval, measurement.project.config.margin);
  return { finding, lift: shown(lift), stale: measurement.stale, measurement };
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
    .map((entry) => ({ entry, ...measuredIn(survey, entry.id) }))
    .sort(
      (a, b) =>
        ORDER.indexOf(a.finding) - ORDER.indexOf(b.finding) ||
        (b.lift?.mean ?? 0) - (a.lift?.mean ?? 0) ||
        Number(isOwnSkill(b.entry)) - Number(isOwnSkill(a.entry)),
    );
  return pMap(sorted.slice(0, most), standingOf, READ_AT_ONCE);
}

async function standingOf({
  entry,
  measurement,
  ...measured
}: MeasuredSkill & { entry: LibraryEntry }): Promise<SkillStanding> {
  const { tokens, mode, lint, needs } = await examine(entry);
  const config = measurement?.project.config;
  const { outcome, convention } = measurement?.ranked.criteria ?? {};
  const row = {
    id: entry.id,
    name: entry.name,
    group: entry.group ?? null,
    ...measured,
    outcome_lift: (convention && outcome?.lift) ?? null,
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
): Promise<Pick<SkillStanding, 'tokens' | 'mode' | 'lint' | 'needs'>> {
  try {
    const source = await currentSource(SKILLS, entry);
    const findings = entry.file ? await lintSkillText(entry.file, source.body.content) : [];
    return {
      tokens: estimateTokens(systemPromptOf(source.body).text),
      mode: modeOf({ mode: 'auto' }, [source], []),
      lint: findings.map(({ severity, message }) => ({ severity, message })),
      needs: guessedNeeds(source),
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
  { finding, stale, lint, tokens, outcome_lift, needs }: Omit<SkillStanding, 'next_step'>,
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
  const { runs = 0, skill_loaded = null } = measurement?.ranked.agent ?? {};
  const isSeldomLoaded = skill_loaded !== null && skill_loaded < runs / 2;
  if (isSeldomLoaded && finding !== 'helps' && finding !== 'untestable')
    return {
      action: 'triggers',
      sentence: t`Mend its description, or the cases: Claude loaded it in only ${skill_loaded} of ${runs} runs.`,
    };
  const isPoor = finding === 'hurts' || finding === 'no_gain';
  const guessed = needs.filter(({ source }) => source === 'text');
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
  const steps: Record<SkillFinding, SkillStanding['next_step']> = {
    untestable: {
      action: 'read',
      sentence: t`Keep it for now: it needs ${wantsInWords(measurement?.untestable?.needs ?? [])}, which this test does not provide. To test it, write cases that do without.`,
    },
    untested: { action: 'check', sentence: t`Check it against no skill.` },
    helps: {
      action: 'measure',
      sentence:
        outcome_lift && outcome_lift.interval[0] <= 0
          ? t`Keep it for its own conventions: a gain on outcomes is not shown.`
          : t`Keep it. Measuring its parts shows what could go.`,
    },
    unclear: { action: 'extend', sentence: t`Add cases: so far its lift could be noise.` },
    no_gain: {
      action: 'archive',
      sentence: t`Consider removing it: its ${plural(tokens, 'token')} buy nothing on these cases.`,
    },
    hurts: {
      action: 'iterate',
      sentence: t`Remove it, or iterate: Claude does better without it.`,
    },
  };
  return steps[finding];
}
