import { findChromium } from './chromium';
import { ensureOldestCli } from './fixtures/oldest-cli';
import { ensureSandbox } from './sandbox';

/** Outside any test, so that a slow install counts against no timeout. */
export function mochaGlobalSetup() {
  ensureSandbox();
  findChromium();
  ensureOldestCli();
}
