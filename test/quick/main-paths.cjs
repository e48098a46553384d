const { readFileSync } = require('node:fs');

/** For each feature, the words that begin the titles of its main tests. Each must pass by itself. */
const MAIN_PATHS = {
  agent: ['has a skill load'],
  chat: ['adds what is piped in'],
  compare: ['with a planted truth'],
  grading: ['takes one judge call'],
  hooks: ['blocks a destructive command'],
  improve: ['drops an invented segment', 'asks once more', 'recomposes, and takes'],
  iterate: ['tests each candidate under its own text'],
  library: ["goes through a skill's life", "goes through a baseline's life"],
  overview: ['lists and quotes for nothing'],
  task: ['commits exactly that change'],
  triggers: ['tests whether Claude hands a query'],
};

const fileOf = (feature) => `test/cli/${feature}.test.ts`;
for (const [feature, titles] of Object.entries(MAIN_PATHS)) {
  const source = readFileSync(fileOf(feature), 'utf8');
  const lost = titles.find((title) => !source.includes(title));
  if (lost) throw new Error(`${fileOf(feature)} has no test "${lost}". Update ${__filename}.`);
}

module.exports = {
  ...require('../../.mocharc.json'),
  spec: Object.keys(MAIN_PATHS).map(fileOf),
  grep: Object.values(MAIN_PATHS).flat().join('|'),
  parallel: false,
};
