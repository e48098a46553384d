export type { Approver } from './approvals';
export { policyFor, type RunContext } from './context';
export {
  type Commands,
  isUsersDoing,
  type Job,
  type JobEvent,
  type JobQuote,
  STOPPED,
} from './job';
export { DEFAULT_BUDGET_USD } from './policy';
export { clockTime, resetOf, waitForReset } from './quota';
export type { ShortJob } from './short-job';
