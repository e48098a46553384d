import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural, signed } from '../base/text';
import { round, unique } from '../base/values';
import { CONTROL, type Variant } from '../compare/design';
import { namesOf } from '../compare/report/health';
import { shown } from '../compare/report/ranking';
import { ScoreTable } from '../compare/report/score-table';
import type { ResultStore } from '../compare/result-store';
import { estimateGap } from '../stats/interval';
import type { Project } from '../workspace/projects/project';
import { environmentOf, factsOf } from './environment';
import type { CaseChange, Fact, ProjectDiff, ProjectLink } from './report';

/** A single case moves by less than this for no reason at all. */
const NOTABLE = 10;

export function linkTo({ config: { id, name, created_at } }: Project): ProjectLink {
  return { id, name, created_at };
}

/** What differed between two projects, and how each skill's cases moved from the first to the second. */
export async function diffProjects(before: ResultStore, after: ResultStore): Promise<ProjectDiff> {
  const { simulated } = after.project.config;
  if (simulated !== before.project.config.simulated)
    throw new AssayError('BAD_USAGE', t`A simulated project cannot be compared with a real one.`);
  const [old, now] = [factsOf(await environmentOf(before)), factsOf(await environmentOf(after))];
  const valueIn = (facts: Fact[], label: string): string | null =>
    facts
      .filter((fact) => fact.label === label)
      .map(({ value }) => value)
      .join(', ') || null;
  const tables = [new ScoreTable(before), new ScoreTable(after)] as const;
  return {
    before: linkTo(before.project),
    after: linkTo(after.project),
    simulated,
    differences: unique([...old, ...now].map(({ label }) => label))
      .map((label) => ({ label, before: valueIn(old, label), after: valueIn(now, label) }))
      .filter((row) => row.before !== row.after),
    variants: after.design.variants.flatMap((variant) => {
      const earlier = counterpart(variant, after.design.variants, before.design.variants);
      return earlier ? movement(...tables, earlier, variant) : [];
    }),
  };
}

function counterpart(variant: Variant, own: Variant[], others: Variant[]): Variant | undefined {
  const skills = (all: Variant[]): Variant[] => all.filter((one) => one !== CONTROL);
  const [only, ...more] = skills(others);
  if (variant !== CONTROL && skills(own).length === 1 && more.length === 0) return only;
  const kin = others.filter(
    ({ skillId, name, native }) =>
      (skillId === variant.skillId || name === variant.name) &&
      native?.hooks?.name === variant.native?.hooks?.name,
  );
  return kin.find(({ label }) => label === variant.label) ?? kin.at(-1);
}

function movement(
  before: ScoreTable,
  after: ScoreTable,
  earlier: Variant,
  variant: Variant,
): ProjectDiff['variants'][number] {
  const old = new Map(
    before.trials.map((trial) => [trial.message, before.cell(earlier, trial).score]),
  );
  const cases = after.trials.flatMap((trial): CaseChange[] => {
    const [was = null, is] = [old.get(trial.message), after.cell(variant, trial).score];
    if (was === null || is === null) return [];
    return [{ id: trial.id, ...namesOf(trial), before: round(was, 1), after: round(is, 1) }];
  });
  const change =
    cases.length > 0
      ? shown(
          estimateGap(
            cases.map((one) => one.after),
            cases.map((one) => one.before),
          ),
        )
      : null;
  const moved = (direction: 1 | -1): CaseChange[] => {
    const by = (one: CaseChange): number => direction * (one.after - one.before);
    return cases.filter((one) => by(one) >= NOTABLE).sort((a, b) => by(b) - by(a));
  };
  const label =
    earlier.label === variant.label ? variant.label : `${earlier.label} → ${variant.label}`;
  return {
    label,
    cases: cases.length,
    change,
    sentence: sentenceOf(change, cases.length),
    better: moved(1),
    worse: moved(-1),
  };
}

function sentenceOf(change: ProjectDiff['variants'][number]['change'], cases: number): string {
  if (!change) return t`No case has a score in both.`;
  const [low, high] = change.interval;
  const size = t`${signed(change.mean)} points on ${plural(cases, 'case')} (likely range ${signed(low)} to ${signed(high)}, 95% sure)`;
  if (low > 0) return t`Better: ${size}.`;
  return high < 0 ? t`Worse: ${size}.` : t`No clear change: ${size}.`;
}
