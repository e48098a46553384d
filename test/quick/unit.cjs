module.exports = {
  ...require('../../.mocharc.json'),
  spec: 'test/unit/**/*.test.ts',
  parallel: false,
};
