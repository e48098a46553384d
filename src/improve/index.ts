export { planAnalysis } from './analysis/analyse';
export { leadsOf, unsealedTable } from './analysis/leads';
export {
  type ApplyTarget,
  applyTargets,
  planApply,
  saveDraft,
  suggestedName,
} from './drafts/adopt';
export { describeDraft, draftsOf, findDraft, provenanceOf } from './drafts/draft';
export { problemsOf } from './drafts/files';
export { planProof } from './drafts/plan-proof';
export { proofOf } from './drafts/proof';
export { planRecomposition } from './drafts/recompose';
export {
  choose,
  recomposeInputsOf,
  recomposeInputsWith,
  type RecomposeRequest,
} from './drafts/recompose-inputs';
export { type Hunk, hunksBetween, originsOf, type Stretch } from './drafts/review';
export { trim } from './drafts/trim';
export { exportSkill, SKILL_FORMATS, type SkillFormat, slugOf } from './export-skill';
export { canIterate, type IterationRequest } from './iterate/opening';
export { isUnfinished, type IterationPlan, planIteration, planResumption } from './iterate/plan';
export type { CandidateRow, IterationReport } from './iterate/report';
export { candidateIn } from './iterate/search/standings';
export { iterationOf } from './iterate/summary';
export type { Analysis, Candidate, DraftSummary, Segment, SegmentReport } from './report';
export { creditOf } from './segments/credit';
export { FEWEST_CASES } from './segments/design';
export { effectInWords, type Mark, marksOn } from './segments/marks';
export { choosableParts, describeParts, type Part, partCount, QUICK_PARTS } from './segments/parts';
export { planSegments, type SegmentsRequest, TooFewCasesError } from './segments/plan';
export { type FrozenSkill, sourceIn, sourcesOf, textHash } from './sources';
