export { readRun } from './agent/record';
export { DEFAULT_COST_USD, DEFAULT_TURNS, modeOf, type ModeRequest } from './agent/terms';
export { labelIn, readDesign, slotOf } from './design';
export { findProject } from './find-project';
export { findSlot, findVariant } from './find-slot';
export { kindOf } from './kinds';
export {
  assertClonable,
  assertIdle,
  assertRemovable,
  cloneProject,
  exportProject,
  hasWords,
  importProjects,
  keywordsOf,
  removeProject,
  renameProject,
} from './manage';
export { mergeShards } from './merge';
export { spareCases } from './plan/additions';
export { type Batch, batchOf } from './plan/batch';
export { type CompareRequest, planComparison } from './plan/comparison';
export { type EarlierState, earlierStates, lastTerms } from './plan/edit-check';
export { assertExtendable, type ExtendRequest, isExtendable, planExtension } from './plan/extend';
export { ENOUGH_CASES, FEW_CASES } from './plan/notes';
export { planResume, type ProjectPlan, workLeft } from './plan/plan';
export type { ProjectQuote } from './plan/quote';
export { casesInWords, skillInWords } from './plan/quote-text';
export {
  assertRescorable,
  hasOutdatedRuns,
  planRescore,
  type RescoreRequest,
} from './plan/rescore';
export { planRetry } from './plan/retry';
export { Pairings, usualBaselines } from './plan/usual-baselines';
export { answerDetail, caseDetail, trialDetail } from './report/case-detail';
export { healthInWords } from './report/health';
export type {
  AgentDetail,
  CaseDetail,
  CheckDetail,
  NextStep,
  RankedVariant,
  Report,
  TimelineStep,
} from './report/report';
export { describeProject, summarise } from './report/summary';
export { ResultStore } from './result-store';
