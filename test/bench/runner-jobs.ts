import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { sum } from '../../src/base/values';
import { CLAUDE, startApi } from '../support/api';
import { cases, folder, readJson, ROOT, write } from '../support/files';
import { childCpuSeconds, descendantsOf, pssOf, workersOf } from '../support/process-tree';

/** Adopts whatever outlives the command, such as the watchdog, so that its CPU time is counted. */
const REAPER = `
import ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)
code = subprocess.call(sys.argv[1:])
try:
    while True: os.wait()
except ChildProcessError: sys.exit(code)`;
const SAMPLE_MS = 100;
/** Loaded into `assay`, it notes that process's own CPU time, and how many workers it started. */
const OWN_SHARE = `const processes = require('child_process');
const [{ spawn }, own] = [processes, { workers: 0 }];
processes.spawn = (command, args, options) => {
  if (args.includes('--system-prompt-file')) own.workers++;
  return spawn(command, args, options);
};
process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  require('fs').writeFileSync('own.json', JSON.stringify({ ...own, cpuSeconds: (user + system) / 1e6 }));
});`;

const TOPICS = 'names types errors input output tests comments imports loops state logs limits';
const skill = (opening) =>
  TOPICS.split(' ')
    .map(
      (topic, index) =>
        `## On ${topic}\n\n${index === 0 ? opening : ''} Think about the ${topic} of the code that you write, and say in a sentence what you chose and why.`,
    )
    .join('\n\n');

export const comparison = (count, concurrency) => ({
  files: {
    'a.md': skill('Be careful.'),
    'b.md': skill('Be sloppy.'),
    'c.md': skill('Be brief.'),
    'cases.json': cases(count),
  },
  args: 'compare a.md b.md c.md --no-control',
  concurrency,
});

/** A third of the cases are sealed, which leaves 16. */
export const segmentCredit = {
  files: { 'a.md': skill('Be careful.'), 'cases.json': cases(24) },
  args: 'segments a.md --parts 12 --cases 16',
  concurrency: 4,
};

/** PSS divides a file's pages among all who map it, so the CLI must be a copy that nobody else runs. */
function privateCli() {
  const dir = join(folder(), 'bin');
  mkdirSync(dir);
  copyFileSync(CLAUDE, join(dir, 'claude'));
  return join(dir, 'claude');
}

async function measure(api, work, { memory = false } = {}) {
  const [cpu, started] = [childCpuSeconds(), performance.now()];
  const seen = { peakMb: 0, workers: new Set() };
  const sample = () => {
    seen.peakMb = Math.max(seen.peakMb, sum(descendantsOf(process.pid).filter(isNew).map(pssOf)));
    for (const pid of workersOf(process.pid)) seen.workers.add(pid);
  };
  const before = new Set(descendantsOf(process.pid));
  const isNew = (pid) => !before.has(pid);
  const sampler = memory ? setInterval(sample, SAMPLE_MS) : undefined;
  await work().finally(() => clearInterval(sampler));
  const figures = {
    wallSeconds: (performance.now() - started) / 1000,
    cpuSeconds: childCpuSeconds() - cpu,
    peakMb: seen.peakMb,
    processes: seen.workers.size,
    bytes: sum(api.requests.map(({ raw }) => Buffer.byteLength(raw))),
    requests: api.requests,
  };
  await api.close();
  return figures;
}

async function finish(command, args, options, stdin = '') {
  const child = spawn(command, args, { ...options, stdio: ['pipe', 'ignore', 'pipe'] });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  child.stdin.end(stdin);
  const [code] = await once(child, 'close');
  assert.equal(code, 0, stderr);
}

function runJob({ args, concurrency }, api, cwd, cli = CLAUDE) {
  const flags = `-b cases.json --yes --budget 1000 --concurrency ${concurrency}`;
  const command = [
    process.execPath,
    '--require',
    join(folder({ 'own.cjs': OWN_SHARE }), 'own.cjs'),
    join(ROOT, 'dist/assay.js'),
    '--claude',
    cli,
  ];
  const list = ['-c', REAPER, ...command, ...`${args} ${flags}`.split(' ')];
  return finish('python3', list, { cwd, env: api.cli.env });
}

/** The job through the built `assay`, in a new workspace and home. */
export async function throughAssay(job, { latencyMs = 0, memory = false } = {}) {
  const api = await startApi({ intercept: () => (latencyMs ? sleep(latencyMs) : undefined) });
  const [cli, cwd] = [memory ? privateCli() : CLAUDE, folder(job.files)];
  const figures = await measure(api, () => runJob(job, api, cwd, cli), { memory });
  return { ...figures, own: readJson(cwd, 'own.json') };
}

/** The job once for each set of changed files, all in one workspace. Gives each run's requests. */
export async function repeatedly(job, ...changes) {
  const [api, cwd, runs] = [await startApi(), folder(job.files), []];
  for (const files of changes) {
    await runJob(job, api, write(cwd, files));
    runs.push(api.requests.splice(0));
  }
  await api.close();
  return runs;
}

/**
 * The same calls, each in a process of its own with no flag that isolates it. A grading has no
 * system prompt and no schema: its instructions are part of the message.
 */
export async function naively(requests, concurrency, { latencyMs = 0, memory = false } = {}) {
  const api = await startApi({ intercept: () => sleep(latencyMs, { text: 'An answer.' }) });
  const cli = memory ? privateCli() : CLAUDE;
  const options = { cwd: folder(), env: api.cli.env };
  const call = ({ model, system, input, schema }) => {
    const args = ['--print', '--output-format', 'json', '--model', model];
    return schema
      ? finish(cli, args, options, `${system}\n\n${input}`)
      : finish(cli, [...args, '--system-prompt', system], options, input);
  };
  return measure(api, () => pMap(requests, call, { concurrency }), { memory });
}
