export type { AssetMeta, BaselineBody } from './asset-kinds';
export { type Asset, listVersions } from './assets';
export { listChats } from './chats';
export { discardDraft, DRAFT_ENDING, draftsNamed, listDrafts } from './drafts';
export type { HookSet } from './hook-set';
export { deleteJob, improveJobId, type JobRecord } from './jobs';
export { safeName } from './names';
export { agentTerms } from './projects/agent-run';
export { readAnalysis } from './projects/analysis';
export { readCachedReport } from './projects/cached-report';
export { IterationFolder } from './projects/iteration';
export { roundCount, SEARCH_MODES, targetScore } from './projects/iteration-log';
export {
  isReadOnly,
  isResumable,
  listProjects,
  openProject,
  type Project,
  type ProjectConfig,
  type ProjectStatus,
} from './projects/project';
export { judgeOf, MAX_REPEATS, shard, type Shard } from './projects/project-config';
export { userScore } from './projects/records';
export type { ResultKey } from './projects/results';
export { hasRules, type RuleFinding } from './projects/rules';
export {
  beginReview,
  DRAFT_EXTENSION,
  draftText,
  isDraftText,
  type MergeStep,
  mergeStepOf,
  placeOfDraft,
  readDraft,
  readDrafts,
  reviewedFile,
  type SkillDraft,
  updateDraft,
} from './projects/skill-drafts';
export {
  budgetUsd,
  type EffortLevel,
  EFFORTS,
  type JudgeChoice,
  modelName,
  type Scenario,
  scenarioSettings,
  settingsLayer,
  type SettingsLayer,
  tokenThreshold,
} from './settings';
export { type Broken, toJson, writeText } from './storage';
export {
  findTask,
  listTasks,
  TaskFolder,
  type TaskPlan,
  taskSettings,
  type TaskSettings,
} from './tasks';
export type { SkillUsage } from './usage';
export { Workspace } from './workspace';
