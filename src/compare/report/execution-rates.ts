import { mean, round, sum, unique } from '../../base/values';
import { codePassed, runsCode } from '../../grading/score';
import { passAtK } from '../../stats/counts';
import type { Variant } from '../design';
import type { RankedVariant } from './report';
import type { ScoreTable } from './score-table';

const USUAL_KS = [1, 2, 5, 10];

/** How often a variant's code passed, on the compared cases that run it. */
export function executionOf(table: ScoreTable, variant: Variant): RankedVariant['execution'] {
  const cases = table.compared.filter(runsCode).flatMap((trial) => {
    const runs = table
      .counted(variant, trial)
      .map(({ result }) => Number(codePassed(result, trial)));
    return runs.length > 0 ? { id: trial.id, tries: runs.length, passes: sum(runs) } : [];
  });
  if (cases.length === 0) return null;
  const most = cases.reduce((least, { tries }) => Math.min(least, tries), Infinity);
  return {
    passed: sum(cases.map(({ passes }) => passes)),
    runs: sum(cases.map(({ tries }) => tries)),
    pass_at: unique([...USUAL_KS.filter((k) => k < most), most]).map((k) => ({
      k,
      percent: round(100 * mean(cases.map(({ tries, passes }) => passAtK(tries, passes, k))), 1),
    })),
    flaky_cases: cases
      .filter(({ tries, passes }) => passes > 0 && passes < tries)
      .map(({ id }) => id),
  };
}
