import { randomLcg, randomNormal } from 'd3-random';
import { lengthFinding } from '../../../src/audit/length-bias';
import { realisticCases } from './realistic';

/**
 * The share of seeded projects in which the audit flags a length bias. The better skill and the harder
 * cases have the longer answers, which is no bias. `earned` is what detail is really worth.
 */
export function lengthFlagRate({
  bias = 0,
  earned = 0,
  cases = 30,
  probed = 0,
  trials = 300,
  isRealistic = false,
}) {
  const normal = randomNormal.source(randomLcg(0.42))();
  const drawCase = realisticCases(randomLcg(0.24));
  const isFlagged = () => {
    const answers = Array.from({ length: cases }, (_, index) => {
      const [difficulty, { score: nearCeiling }] = [normal(), drawCase()];
      return [0, 1, 2].map((skill) => {
        const detail = 0.5 * normal();
        const doublings = skill + difficulty + detail;
        const fair = 55 + 5 * skill + 6 * difficulty + earned * detail + 4 * normal();
        const level = nearCeiling();
        const graded = (more = 0) =>
          isRealistic
            ? Math.min(100, Math.round(level + 0.5 * normal()))
            : fair + bias * (doublings + more) + 4 * normal();
        const score = graded();
        const isProbed = index < probed && skill === index % 3;
        return {
          slot: { caseId: index, variant: skill },
          result: { actual_output: 'x'.repeat(100 * 2 ** doublings) },
          score,
          gradings: isProbed ? [score, graded()] : [score],
          padded: isProbed ? graded(1) : undefined,
        };
      });
    });
    return lengthFinding(answers.flat()).biased;
  };
  return Array.from({ length: trials }, isFlagged).filter(Boolean).length / trials;
}
