export { excerptsOf } from './sessions/excerpt';
export {
  draftTriggerSet,
  excerptsInWords,
  notRebuiltInWords,
  planSessionCases,
} from './sessions/plan';
export {
  choicesForCases,
  type PastRequest,
  type PastRequests,
  readRequests,
  type RequestChoice,
  type WantedSkill,
  wantedSkill,
} from './sessions/requests';
export { choicesForTriggers, triggerSetInWords, triggerSetOf } from './sessions/triggers';
export { skippedInWords } from './transcripts/files';
export { namesInTranscripts, usageInWords, usageRows } from './usage/of-skills';
export { readUsage } from './usage/read';
