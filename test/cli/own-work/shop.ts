import { folder } from '../../support/files';
import { commit } from '../../support/git';

export const testOf = (assertion) =>
  `const assert = require('assert');\nconst shop = require('../shop');\n${assertion}\n`;

const RUNNER = `for (const name of require('fs').readdirSync('test')) require('./test/' + name);\n`;
export const BROKEN = `exports.total = (prices) => prices.slice(1).reduce(require('add'), 0);\n`;
export const MENDED = `exports.total = (prices) => prices.reduce(require('add'), 0);\n`;
const DISCOUNT = `exports.applyDiscount = (price, percent) => price - (price * percent) / 100;\n`;

/** A repository with one commit, whose tests need a package that git ignores. */
export function startShop(cwd = folder()) {
  const first = commit(cwd, 'Start', {
    '.gitignore': 'node_modules\nworkspace\n',
    'node_modules/add/index.js': 'module.exports = (a, b) => a + b;',
    'package.json': { name: 'shop', scripts: { test: 'node run.js' } },
    'run.js': RUNNER,
    'shop.js': BROKEN,
    'test/empty.js': testOf('assert.equal(shop.total([]), 0);'),
  });
  return { cwd, first };
}

export const mendTotal = (cwd) =>
  commit(cwd, 'Count the first price', {
    'shop.js': MENDED,
    'test/total.js': testOf('assert.equal(shop.total([7001, 2]), 7003);'),
  });

export const addDiscount = (cwd) =>
  commit(cwd, 'Add discounts', {
    'shop.js': MENDED + DISCOUNT,
    'test/discount.js': testOf('assert.equal(shop.applyDiscount(200, 10), 180);'),
  });
