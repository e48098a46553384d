/**
 * Parses JavaScript tests and looks for what they import, without running them. It prints the
 * `ProbeFinding` of `probe.ts`, and needs --experimental-vm-modules.
 */
export const JAVASCRIPT_PROBE = String.raw`
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const { resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const vm = require('node:vm');

const job = JSON.parse(fs.readFileSync(0, 'utf8'));
const file = resolve('.tests.mjs');

/** The error of a module does not have it. */
function lineOfError() {
  fs.writeFileSync(file, job.tests);
  const line = /\.tests\.mjs:(\d+)/.exec(spawnSync(process.execPath, ['--check', file]).stderr)?.[1];
  return line ? ' (tests, line ' + line + ')' : '';
}

async function isAbsent(name, required) {
  try {
    if (required) createRequire(file).resolve(name);
    // A file of the case is not loaded, since it may need the answer.
    else if (/^[./]/.test(name)) return !fs.existsSync(new URL(name, pathToFileURL(file)));
    else await import(name);
  } catch (error) {
    return /MODULE_NOT_FOUND|UNKNOWN_BUILTIN_MODULE/.test(error.code);
  }
}

async function find() {
  let imported;
  try {
    imported = new vm.SourceTextModule(job.tests).dependencySpecifiers;
  } catch (error) {
    if (error.name !== 'SyntaxError') throw error;
    return { fault: error + lineOfError() };
  }
  for (const name of [...imported, ...job.required]) {
    if (/^\.\/solution(\.[cm]?js)?$/.test(name) || !(await isAbsent(name, !imported.includes(name)))) continue;
    if (!/^[./]/.test(name)) return { missing: 'The JavaScript package ' + name };
    if (job.isForAgent) continue;
    return { fault: 'they import ' + name + ', which is not among the files of the case' };
  }
  return { fault: job.idle };
}

find().then((finding) => {
  fs.writeSync(1, '\n' + JSON.stringify(finding));
  process.exit(0);
});
`;
