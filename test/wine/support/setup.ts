import { ensureWindowsPackages } from './packages';
import { startWine, whatIsMissing } from './wine';

/** Outside any test, so that a slow install counts against no timeout. */
export function mochaGlobalSetup() {
  const missing = whatIsMissing();
  if (missing) {
    console.error(missing);
    process.exit(1);
  }
  ensureWindowsPackages();
  startWine();
}
