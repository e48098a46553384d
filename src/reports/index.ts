export { caseOutcome, DEFAULT_PASS_SCORE } from './case-outcome';
export { CHECK_CASES, planCheck } from './check';
export { environmentOf, factsOf } from './environment';
export {
  type ExportOptions,
  exportReport,
  REPORT_FORMATS,
  type ReportFormat,
} from './export/export';
export { assertGateable, type GateRequest, gatesOf, hasGates } from './gates';
export { leaderboard } from './leaderboard';
export { measurementsIn } from './measurements';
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
export { FINDING_WORDS, measuredIn, type MeasuredSkill, standingsOf } from './standings';
export { survey, type Survey, surveyWithCli } from './survey';
