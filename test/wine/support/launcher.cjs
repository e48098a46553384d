// Runs in node.exe. Node cannot use the pipes that Wine inherits from Linux, so this starts the
// command with Windows pipes and exactly the environment that is asked for, and reports in files.
const { spawn } = require('node:child_process');
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const dir = process.argv[2];
const { args, cwd, env, atConsole } = JSON.parse(readFileSync(join(dir, 'request.json'), 'utf8'));

const child = spawn(process.execPath, args, { cwd, env, stdio: atConsole ? 'inherit' : 'pipe' });
writeFileSync(join(dir, 'pid'), String(child.pid));
child.stdin?.end();
for (const stream of ['stdout', 'stderr'])
  child[stream]?.on('data', (data) => appendFileSync(join(dir, stream), data));
child.on('close', (code) => (process.exitCode = code));
// Ctrl+C reaches every process of a console.
process.on('SIGINT', () => undefined);
