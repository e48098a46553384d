export { caseOutcome, DEFAULT_PASS_SCORE } from './case-outcome';
export { CHECK_CASES, planCheck } from './check';
export { environmentOf, factsOf } from './environment';
export {
  type ExportOptions,
  exportReport,
  REPORT_FORMATS,
  type ReportFormat,
} from './export/export';
export { type Headline, headlineOf } from './finding';
export { assertGateable, type GateRequest, gatesOf, hasGates } from './gates';
export { leaderboard } from './leaderboard';
export { isWholeComparison, measurementsIn } from './measurements';
export { answerIdOf, type Override, overridesIn } from './overrides';
export { diffProjects, linkTo } from './project-diff';
export type {
  Board,
  BoardFilter,
  BoardRow,
  CaseChange,
  Fact,
  Gate,
  ProjectDiff,
  SkillStanding,
} from './report';
export { planStaleReruns } from './rerun-stale';
export {
  FINDING_WORDS,
  measuredIn,
  type MeasuredSkill,
  standingInWords,
  standingsOf,
  withStaleness,
} from './standings';
export { survey, type Survey, surveyWithCli } from './survey';
