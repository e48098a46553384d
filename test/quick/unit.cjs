/** These start a sandbox or git for each test, run long trials, or write whole workspaces over and over. */
const SLOW = [
  'apply',
  'audit',
  'hooks',
  'improve/follow-up',
  'search',
  'grading/{assertions,execution,extraction}',
  'library/{editing,history,packs,versions}',
];

module.exports = {
  ...require('../../.mocharc.json'),
  spec: 'test/unit/**/*.test.ts',
  ignore: SLOW.map((name) => `test/unit/${name}.test.ts`),
  parallel: false,
};
