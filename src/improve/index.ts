export { planAnalysis } from './analysis/analyse';
export { leadsOf, unsealedTable } from './analysis/leads';
export { freeName, saveDraft, suggestedName } from './drafts/adopt';
export { type ApplyTarget, applyTargets, goesBy, planApply, planUndo } from './drafts/apply';
export { ConflictError } from './drafts/conflicts';
export { findDraft, provenanceOf } from './drafts/draft';
export { problemsOf } from './drafts/files';
export { conflictsIn, MERGE_SIDES, type MergeSide } from './drafts/merge';
export { planProof } from './drafts/plan-proof';
export { planRecomposition } from './drafts/recompose';
export {
  choose,
  recomposeInputsOf,
  recomposeInputsWith,
  type RecomposeRequest,
} from './drafts/recompose-inputs';
export {
  acceptedAmong,
  type Hunk,
  hunksBetween,
  originsOf,
  type Stretch,
  withHunks,
} from './drafts/review';
export { describeDraft, draftsOf, lastApplied, proofNow, statusOf, testsOf } from './drafts/status';
export { trim } from './drafts/trim';
export { exportSkill, SKILL_FORMATS, type SkillFormat, slugOf } from './export-skill';
export { afterParts } from './follow-up/after-parts';
export { afterTriggers } from './follow-up/after-triggers';
export { followUpOf } from './follow-up/follow-up';
export { baselinesOf, skillsOf } from './follow-up/step';
export { harderCasesFor } from './harder/after-project';
export { planCases, screeningInWords } from './harder/plan';
export { SmallBudgetError } from './iterate/costs';
export { canIterate, type IterationRequest } from './iterate/opening';
export { isSearching, type IterationPlan, planIteration, planResumption } from './iterate/plan';
export type { CandidateRow, IterationReport } from './iterate/report';
export { candidateIn } from './iterate/search/standings';
export { iterationOf } from './iterate/summary';
export type {
  Analysis,
  Candidate,
  DraftSummary,
  DraftTest,
  FollowUp,
  Proof,
  Segment,
  SegmentReport,
} from './report';
export { planRulesCheck } from './rules/check';
export { skillsWithRules, storedRules } from './rules/findings';
export { type RuleMark, ruleMarksOn } from './rules/marks';
export { casesForRules, trimUnneeded } from './rules/offers';
export type { CheckedRule, RuleOffer, RulesReport } from './rules/report';
export { findingName, followedInWords, ruleNote } from './rules/words';
export { creditOf } from './segments/credit';
export { FEWEST_CASES } from './segments/design';
export { effectInWords, type Mark, marksOn } from './segments/marks';
export { choosableParts, describeParts, type Part, partCount, QUICK_PARTS } from './segments/parts';
export { planSegments, type SegmentsRequest, TooFewCasesError } from './segments/plan';
export { type FrozenSkill, sourceIn, sourcesOf, textHash } from './sources';
export { tooEasyToIterate } from './too-easy';
