import { inspectCli } from '../../src/claude/inspect';
import { Budget } from '../../src/runner/budget';
import { loneControls } from '../../src/runner/job';
import { resolvePolicy } from '../../src/runner/policy';
import { Runner } from '../../src/runner/runner';
import { closeLater } from './api';

/** A runner on this CLI, with what it logs and announces. */
export async function runnerOn(
  cli,
  { settings = {}, budgetUsd = 10, heedQuotaWarning = true } = {},
) {
  const [log, notices] = [[], []];
  const stop = new AbortController();
  const runner = new Runner(
    {
      cli,
      info: await inspectCli(cli),
      policy: resolvePolicy([settings]),
      log: { workspace: { log: async (record) => void log.push(record) }, fields: {} },
    },
    {
      ...loneControls(new Budget(budgetUsd), stop.signal, (message) => notices.push(message)),
      isWarned: !heedQuotaWarning,
    },
  );
  return {
    runner: closeLater(Object.assign(runner, { cancel: () => stop.abort() })),
    log,
    notices,
  };
}

export const task = (subject = 'a', more = {}) => ({
  scenario: 'test_exec',
  target: `target ${subject}`,
  subject,
  system: '',
  input: `input ${subject}`,
  ...more,
});
