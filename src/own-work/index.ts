export { shortId } from './commits/history';
export {
  type CommitCases,
  commitsBaselineName,
  DEFAULT_LAST,
  DEFAULT_TEST_SECONDS,
  type CommitsRequest,
  lastCommits,
  planCommitCases,
  testSeconds,
} from './commits/plan';
export { CHANGED_TESTS, suggestTestCommand } from './commits/test-command';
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
  readRequests,
  type RequestChoice,
  wantedSkill,
} from './sessions/requests';
export { choicesForTriggers, triggerSetInWords, triggerSetOf } from './sessions/triggers';
export { skippedInWords } from './transcripts/files';
export { namesInTranscripts, usageInWords, usageRows } from './usage/of-skills';
export { readUsage } from './usage/read';
