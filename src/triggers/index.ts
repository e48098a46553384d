export { assertChoosable, planTriggers, TRIGGER_TURNS, type TriggersRequest } from './plan';
export type { Rate, SkillTriggers, TriggerMiss, TriggerReport } from './report';
export { triggersOf } from './tally';
