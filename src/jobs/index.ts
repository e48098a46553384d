export { batchJob } from './batch';
export type { Improvement } from './improve/ending';
export { improveCaseCount, type ImproveRequest, planImprovement } from './improve/plan';
export { iterationJobOn, jobInWords, jobsOn, listJobs } from './list';
export { type JobUi, perform, type PlanControls, type Planner } from './perform';
export { iterationJob, projectJob } from './projects';
export { contextToResume, planIterationRest, planRest } from './resume';
export { folderOfJob, type JobOutcome, JobRun, needsNewBudget } from './run';
