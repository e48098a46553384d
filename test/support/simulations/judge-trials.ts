import { randomLcg, randomNormal } from 'd3-random';
import { CLEAR_GAP, orderAgreement } from '../../../src/stats/same-order';
import { realisticCases } from './realistic';

const VARIANTS = ['control', 'a', 'b'];
const [CASES, SAMPLE] = [30, 20];

/** What a cheaper judge makes of an answer. `seen` is a fair grading, and `lead` is what the skill adds to it. */
export const JUDGES = {
  'as good': ({ seen }) => seen,
  'as good, and 5 points kinder': ({ seen }) => seen + 5,
  'blind to what the skills add': ({ seen, lead }) => seen - lead,
  'with 12 points of noise': ({ seen, normal }) => seen + 12 * normal(),
  'grading at random': ({ normal }) => 80 + 4 * normal(),
};

/** The shares of seeded projects in which such a judge is found to rank the same way, and is warned of. */
export function judgeFindings(judge, { trials = 200, isRealistic = false } = {}) {
  const normal = randomNormal.source(randomLcg(0.61))();
  const drawRealistic = realisticCases(randomLcg(0.16));
  const drawCase = () => {
    const [level, nearCeiling] = [55 + 6 * normal(), drawRealistic()];
    return VARIANTS.map((variant, index) => {
      const worth = isRealistic
        ? nearCeiling.score(0, index > 0)
        : level + 6 * index + 4 * normal();
      // Near the ceiling, a skill adds by not failing an assertion.
      const lead = isRealistic ? (worth < 85 ? -25 : 0) : 6 * index;
      const graded = () => worth + (isRealistic ? 0.5 : 4) * normal();
      return { variant, own: graded(), other: judge({ seen: graded(), lead, normal }) };
    });
  };
  const isTelling = (answers) =>
    answers.some((a) => answers.some((b) => a.own - b.own >= CLEAR_GAP));
  const findings = Array.from(
    { length: trials },
    () =>
      orderAgreement(Array.from({ length: CASES }, drawCase).filter(isTelling).slice(0, SAMPLE))
        .finding,
  );
  const share = (fits) => findings.filter(fits).length / trials;
  return {
    same: share((finding) => finding === 'same'),
    warned: share((finding) => !['same', 'unclear'].includes(finding)),
  };
}
