export { assertCanStartIn, givenIn, newTask, resumedTask, type TaskDraft } from './draft';
export { deleteTask, saveTaskAsCase } from './manage';
export { projectOf } from './place';
export { planTask, TASK_LIMITS, type TaskTerms, termsToResume } from './prepare';
export { reportOf, type TaskReport } from './report';
export { readRequirement, readTaskFile, type TaskRequest, usualCommands } from './request';
export { readPlan } from './stages';
export { stepInWords } from './steps';
