import { sum } from '../base/values';
import { isExecutable, testsCode } from '../formats/checks/kinds';
import type { PlacedCheck } from '../formats/checks/read';
import type { Rubric } from '../formats/rubric';
import type { CheckResult, Grade, Result } from '../workspace/projects/results';

/** How one case is scored. */
export interface ScoringScheme {
  rubric: Rubric;
  /** By default the rubric counts as much as all the checks together. */
  rubricWeight?: number | undefined;
  checks: PlacedCheck[];
}

type Marks = Pick<Result, 'scores' | 'assertions' | 'checks'>;
export type CheckOutcome = Pick<CheckResult, 'passed' | 'reason' | 'outcome' | 'output' | 'code'> &
  Partial<Pick<Grade['assertions'][number], 'quote' | 'misquoted'>>;

/** One term of a case's score: a check, or else the rubric. */
interface Part {
  weight: number;
  /** From 0 to 100; NaN while it has none. */
  score: number;
  check?: PlacedCheck;
}

export function assertionsIn({ checks }: Pick<ScoringScheme, 'checks'>): PlacedCheck[] {
  return checks.filter(({ type }) => type === 'assertion');
}

export function needsJudge(scheme: ScoringScheme): boolean {
  return scheme.rubric.dimensions.length > 0 || assertionsIn(scheme).length > 0;
}

export function runsCode({ checks }: Pick<ScoringScheme, 'checks'>): boolean {
  return checks.some(isExecutable);
}

export function testsItsCode({ checks }: Pick<ScoringScheme, 'checks'>): boolean {
  return checks.some(testsCode);
}

export function rubricWeightOf({ rubric, rubricWeight, checks }: ScoringScheme): number {
  if (rubric.dimensions.length === 0) return 0;
  return rubricWeight ?? (sum(checks.map(({ weight }) => weight)) || 1);
}

/** Zero when nothing would score the case. */
export function totalWeightOf(scheme: ScoringScheme): number {
  return rubricWeightOf(scheme) + sum(scheme.checks.map(({ weight }) => weight));
}

export function outcomeOf(
  marks: Omit<Marks, 'scores'> | undefined,
  scheme: ScoringScheme,
  check: PlacedCheck,
): CheckOutcome | undefined {
  return check.type === 'assertion'
    ? marks?.assertions[assertionsIn(scheme).indexOf(check)]
    : marks?.checks?.find(({ index }) => index === check.index);
}

/** Whether every run of the answer's code passed. */
export function codePassed(marks: Marks | undefined, scheme: ScoringScheme): boolean {
  return scheme.checks.filter(testsCode).every((check) => outcomeOf(marks, scheme, check)?.passed);
}

/** The rubric's points in percent. NaN unless every dimension holds a number in range; a stored total is never read. */
export function rubricScore(scores: Result['scores'], { dimensions }: Rubric): number {
  const points = dimensions.map(({ key, max }) => {
    const score = scores?.[key] ?? NaN;
    return score >= 0 && score <= max ? score : NaN;
  });
  return (100 * sum(points)) / sum(dimensions.map(({ max }) => max));
}

function partsOf(marks: Marks, scheme: ScoringScheme): Part[] {
  const checks = scheme.checks.map((check) => ({
    check,
    weight: check.weight,
    score: 100 * Number(outcomeOf(marks, scheme, check)?.passed),
  }));
  if (scheme.rubric.dimensions.length === 0) return checks;
  return [
    { weight: rubricWeightOf(scheme), score: rubricScore(marks.scores, scheme.rubric) },
    ...checks,
  ];
}

function weightedMean(parts: readonly Part[]): number | undefined {
  const total = sum(parts.map(({ weight }) => weight));
  const mean = sum(parts.map(({ weight, score }) => weight * score)) / total;
  return Number.isNaN(mean) ? undefined : mean;
}

/** The weighted mean of a case's parts, or 0 when a required check failed. Undefined while a part is missing. */
export function scoreOf(marks: Marks, scheme: ScoringScheme): number | undefined {
  const parts = partsOf(marks, scheme);
  const mean = weightedMean(parts);
  const vetoed = parts.some(({ check, score }) => check?.required && score === 0);
  return vetoed && mean !== undefined ? 0 : mean;
}

/** The same mean over the judge's parts alone: the rubric and the assertions. */
export function judgedScore(
  grade: Omit<Marks, 'checks'>,
  scheme: ScoringScheme,
): number | undefined {
  const parts = partsOf(grade, scheme);
  return weightedMean(parts.filter(({ check }) => !check || check.type === 'assertion'));
}
