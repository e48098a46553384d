export { shortId } from './commits/history';
export {
  type CommitCases,
  DEFAULT_LAST,
  DEFAULT_TEST_SECONDS,
  type CommitsRequest,
  lastCommits,
  planCommitCases,
  testSeconds,
} from './commits/plan';
export { CHANGED_TESTS, suggestTestCommand } from './commits/test-command';
