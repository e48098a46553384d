import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, plural } from '../../base/text';
import { groupBy, mean, round } from '../../base/values';
import { slotOf, type Trial } from '../../compare/design';
import type { ResultStore } from '../../compare/result-store';
import { parseSkill } from '../../formats/skill';
import { effectOf, type PartMix } from '../../stats/factorial';
import type { Result } from '../../workspace/projects/results';
import type { Segment, SegmentReport } from '../report';
import { sourceIn, sourcesOf } from '../sources';
import { FEWEST_CASES, keyOf, mixesFor } from './design';
import { findingsOf, type MeasuredPart, wholeOf } from './findings';
import { describeParts } from './parts';

const COMPLETE_SHARE = 0.9;

interface Answer {
  mix: PartMix;
  score: number;
  result: Result | undefined;
}
type Case = MeasuredPart & { trial: Trial; runs: Answer[] };

/** What each part of a skill is worth, from the results of its project. */
export async function creditOf(store: ResultStore): Promise<SegmentReport> {
  const { study, margin, name } = store.project.config;
  if (study?.kind !== 'segments')
    throw new AssayError(
      'BAD_USAGE',
      t`"${name}" did not measure a skill's parts.`,
      t`Run "assay parts" first.`,
    );
  const { content, meta } = sourceIn(await sourcesOf(store.project));
  const parts = describeParts(content, study.parts);
  const cases = study.cases.flatMap(
    (id, position) => caseOf(store, id, parts.length, position) ?? [],
  );
  const complete = cases.length >= Math.max(FEWEST_CASES, COMPLETE_SHARE * study.cases.length);
  const findings = findingsOf(
    parts.map(({ text }) => text),
    cases,
    margin,
    complete,
  );
  const segments = parts.flatMap((part, index) => {
    const finding = findings[index];
    return finding ? { ...part, ...finding, dimensions: dimensionsOf(cases, index) } : [];
  });
  const whole = complete ? wholeOf(cases, margin) : null;
  const misfit =
    whole &&
    t`The parts affect one another: added up, they would score ${whole.predicted.toFixed(1)}, but the whole skill scored ${whole.score.toFixed(1)}. So test any trimmed draft before you keep it.`;
  return {
    skill: {
      id: meta.id,
      name: meta.name,
      version: meta.version,
      tokens: estimateTokens(parseSkill(content).value.body),
    },
    measured_cases: cases.length,
    planned_cases: study.cases.length,
    segments,
    whole,
    sentence: complete
      ? summaryOf(segments)
      : t`No findings yet: ${cases.length} of ${plural(study.cases.length, 'case')} have all their answers.`,
    problems: misfit && !whole.adds_up ? [misfit] : [],
  };
}

/** Only a case with every answer counts: a gap would upset the balance. */
function caseOf(store: ResultStore, id: string, parts: number, position: number): Case | undefined {
  const { trials, variants } = store.design;
  const trial = trials.find((one) => one.id === id);
  if (!trial) return undefined;
  const mixes = [Array<boolean>(parts).fill(true), ...mixesFor(parts, position)];
  const [whole, ...runs] = mixes.flatMap((mix): Answer[] => {
    const variant = variants.find(({ key }) => key === keyOf(mix));
    const slot = variant && slotOf(variant, trial, 1);
    const standing = slot && store.standing(slot);
    return slot && standing && 'score' in standing
      ? [{ mix, score: standing.score, result: store.get(slot) }]
      : [];
  });
  return whole && runs.length === mixes.length - 1
    ? { trial, whole: whole.score, runs }
    : undefined;
}

function dimensionsOf(cases: readonly Case[], part: number): Segment['dimensions'] {
  const effects = cases.flatMap(({ trial, runs }) =>
    trial.rubric.dimensions.map(({ key, name }) => {
      const points = runs.map(({ mix, result }: Answer) => ({
        mix,
        score: result?.scores?.[key] ?? 0,
      }));
      return { key, name, effect: effectOf(points, part) };
    }),
  );
  return groupBy(effects, ({ key }) => key).map((group) => ({
    name: group[0]?.name ?? '',
    effect: round(mean(group.map(({ effect }) => effect)), 1),
  }));
}

function summaryOf(segments: readonly Segment[]): string {
  const those = (finding: Segment['finding']): Segment[] =>
    segments.filter((one) => one.finding === finding);
  const [helping, hurting] = [those('helps').length, those('hurts').length];
  const all = plural(segments.length, 'part');
  if (helping + hurting === 0)
    return t`Of ${all}, none is shown to help or to hurt on these cases.`;
  const help =
    helping > 1 ? t`${helping} help` : helping === 1 ? t`1 helps` : t`none is shown to help`;
  const hurt =
    hurting > 1 ? t`${hurting} hurt` : hurting === 1 ? t`1 hurts` : t`none is shown to hurt`;
  return t`Of ${all}, ${help} and ${hurt}.`;
}
