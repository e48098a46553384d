import assert from 'node:assert/strict';
import { commandsOf, executorFor } from '../../../src/compare/commands';
import { storeWith } from '../../support/fixtures/project';

const context = { cli: { env: { PATH: process.env.PATH } } };

async function designWith(command) {
  const baseline = { cases: [{ id: 'c1', input: 'Go.', checks: [{ type: 'command', command }] }] };
  return (await storeWith({ a: [null] }, { baseline })).design;
}

async function allowing(design) {
  const { digest } = await commandsOf(context, design);
  return { ...context, consent: { digest, unsandboxed: false } };
}

describe('consent to run code', () => {
  it('holds for the commands that were shown, and for no others', async () => {
    const [shown, swapped] = [await designWith('true'), await designWith('echo other')];
    const allowed = await allowing(shown);
    const run = (given, design) => {
      const [trial] = design.trials;
      const { execute } = executorFor(given, design, new AbortController().signal);
      return execute(trial.checks[0], trial, '```\ncode\n```');
    };
    await assert.doesNotReject(run(allowed, shown));
    await assert.rejects(run(allowed, swapped), { code: 'EXEC_NOT_ALLOWED' });
    await assert.rejects(run(context, shown), { code: 'EXEC_NOT_ALLOWED' });
  });
});
