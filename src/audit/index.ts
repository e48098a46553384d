export { auditOf } from './audit';
export { assertHasRivals, closestPair, planHeadToHead, type VariantPair } from './head-to-head';
export { adoptJudge } from './other-judges/findings';
export { cheaperJudges, planJudgeTrial, TRIAL_CASES, trialCases } from './other-judges/plan';
export { DEFAULT_PROBES, planProbes, probeCount } from './probes';
export type { Audit, BlindAnswer, HeadToHead } from './report';
export { gradeBlind, nextBlind, setOverride } from './reviews';
export { headToHeadsOf, tally } from './tally';
