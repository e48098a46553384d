export { auditOf } from './audit';
export { closestPair, planHeadToHead, type VariantPair } from './head-to-head';
export { DEFAULT_PROBES, planProbes, probeCount } from './probes';
export type { Audit, BlindAnswer, HeadToHead } from './report';
export { gradeBlind, nextBlind, setOverride } from './reviews';
export { headToHeadsOf, tally } from './tally';
