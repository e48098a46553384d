/**
 * Loads the answer as CommonJS or as an ES module, then the tests as an ES module to which the
 * answer's top-level names are globals. Its job comes as JSON on stdin, and it reports on stderr in
 * the marks of `outcome.ts`.
 */
export const JAVASCRIPT_HARNESS = String.raw`
const fs = require('node:fs');
const { createRequire } = require('node:module');
const { resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { inspect, types } = require('node:util');
const vm = require('node:vm');
const assert = require('node:assert');

const job = JSON.parse(fs.readFileSync(0, 'utf8'));
const { writeSync } = fs;
const exit = process.exit.bind(process);
const report = (mark, text = '') => writeSync(2, job.key + ':' + mark + '\n' + text.slice(0, 8000));
const ownRequire = createRequire(resolve('solution.cjs'));
const NEVER_SETTLED = 'The tests did not finish: a promise never settled.';
const define = (name, get) =>
  Reflect.defineProperty(globalThis, name, {
    get,
    set: (value) => define(name, () => value),
    configurable: true,
  });

function fail(error) {
  report('failed', typeof error === 'string' ? error : inspect(error));
  process.removeAllListeners('exit');
  exit(1);
}

function save(name, text) {
  fs.writeFileSync(name, text);
  return resolve(name);
}

function syntaxError(code) {
  try {
    vm.compileFunction(code.replace(/^#!/, '//'), [], { filename: 'solution.js' });
  } catch (error) {
    return error;
  }
}

async function loadAnswer() {
  // A direct eval is the one way to reach names that a module does not export.
  const source = job.code + '\n;globalThis.__lookUp = function () { return eval(arguments[0]); };\n';
  const error = syntaxError(job.code);
  if (!error) return ownRequire(save('solution.cjs', source));
  if (!/\b(import|export|await)\b/.test(job.code)) throw error;
  const exported = await import(pathToFileURL(save('solution.mjs', source)));
  return { ...globalThis.module.exports, ...exported };
}

/** What tests measure with. The answer's own take their place only if they are what is tested. */
const INSTRUMENTS = (
  'Math JSON Object Array Number String Boolean BigInt Symbol Set Map Date RegExp Promise Reflect Buffer ' +
  'Error TypeError RangeError isNaN isFinite parseInt parseFloat console process setTimeout setImmediate'
).split(' ');

/** Gives a function that undoes what the answer did to them. */
function keepInstruments() {
  const { getOwnPropertyDescriptors, entries } = Object;
  const kept = INSTRUMENTS.flatMap((name) => {
    const holder = globalThis[name];
    const members = name === 'process' ? [] : entries(getOwnPropertyDescriptors(holder));
    const methods = members.filter(([key, { value }]) => typeof value === 'function' && key !== 'prepareStackTrace');
    return [[name, globalThis, name, holder], ...methods.map(([key, { value }]) => [name + '.' + key, holder, key, value])];
  });
  return () => {
    for (const [path, holder, key, value] of kept)
      if (holder[key] !== value && !job.requested.includes(path)) holder[key] = value;
  };
}

/** Hears from the tests, as watched() has rewritten them, and gives what they have left undone. */
function watchTests() {
  const [runs, due, waiting] = [job.assertions.map(() => 0), new Map(), new Set()];
  const isPromise = (value) => types.isPromise(value);
  let isExcused = false;
  // An error that the tests catch is one that they allow, unless it is their own.
  const raised = ([start, end], error) => {
    if (/^(Assertion|Reference)Error/.test(error?.name) || isThrownByTests(error)) return;
    isExcused = true;
    for (const [key, { at }] of due) if (start <= at && at < end) due.delete(key);
  };
  const isThrownByTests = (error) => /^ +at .*/m.exec(error?.stack)?.[0].includes('.tests.mjs');
  globalThis.__watch = {
    raised,
    catches: (range, handler) =>
      typeof handler === 'function' ? (error) => (raised(range, error), handler(error)) : handler,
    excuse: (_, value) => ((isExcused = true), value),
    ran(number, value) {
      if (!isPromise(value)) return runs[number]++, value;
      const wait = { line: job.assertions[number] };
      waiting.add(wait);
      return value.then((result) => (runs[number]++, result)).finally(() => waiting.delete(wait));
    },
    due({ numbers, at, isInline, isAsserted, isBundled, isCalled }, value) {
      // The code may have kept the callback for later, passed it on as data, or refused it.
      const isObject = typeof value === 'object' && value !== null && !isPromise(value);
      const isKept = isObject ? isBundled || (isAsserted && !Array.isArray(value)) : typeof value === 'function' && !isCalled;
      if (isKept || (isAsserted && value === false)) return value;
      const key = numbers.join();
      due.set(key, { numbers, at, calls: isInline ? (due.get(key)?.calls ?? 0) + 1 : 1 });
      return value;
    },
    waits(line, value) {
      const wait = { line };
      const end = () => waiting.delete(wait);
      if (isPromise(value)) waiting.add(wait), value.then(end, end);
      return value;
    },
  };
  return () => {
    for (const { line } of waiting) return 'A promise that line ' + line + ' of the tests waits for never settled.';
    for (const { numbers, calls } of due.values()) {
      if (numbers.reduce((sum, number) => sum + runs[number], 0) >= calls) continue;
      const line = job.assertions[numbers[0]];
      return 'The assertion on line ' + line + ' of the tests never held: its callback was not called, or its error was swallowed.';
    }
    if (!isExcused && runs.length > 0 && !runs.some((count) => count > 0))
      return 'No assertion of the tests ran and held. The first is on line ' + job.assertions[0] + '.';
  };
}

/** Whether the tests use a name that only the answer has. If not, they can only be about a built-in one. */
function hasSubject(exported) {
  return job.names.some((name) => {
    if (name in globalThis || name === 'arguments') return false;
    try {
      return typeof globalThis.__lookUp(name) === 'function';
    } catch {
      return name === 'solution' || Object.keys(exported ?? {}).includes(name);
    }
  });
}

function share(exported, hidden) {
  const lookUp = globalThis.__lookUp;
  const main = exported?.default ?? exported;
  const offer = (name, get) => {
    define(name, get);
    // What the tests see as a global, they can also import.
    if (Object(exported) === exported && !(name in exported)) Reflect.defineProperty(exported, name, { get });
  };
  for (const name of job.names) {
    if (['arguments', 'assert', 'require', 'module', 'exports', ...hidden].includes(name)) continue;
    try {
      if (lookUp(name) !== globalThis[name]) offer(name, () => lookUp(name));
    } catch {
      const holder = [exported, main].find((one) => one && Object.keys(one).includes(name));
      if (holder) offer(name, () => holder[name]);
      else if (typeof main === 'function' && [job.entry, main.name].includes(name)) offer(name, () => main);
    }
  }
  for (const name of ['test', 'it', 'describe', 'before', 'after', 'beforeEach', 'afterEach']) {
    const named = new RegExp('^\\s*' + name + '\\(\\s*[\'"\\x60].*(=>|function)', 'm').test(job.tests);
    if (named || !(name in globalThis)) define(name, () => require('node:test')[name]);
  }
  globalThis.require = (name) => (/^\.\/solution(\.[cm]?js)?$/.test(name) ? exported : ownRequire(name));
}

/** The tests, with their imports of the solution led to a module that has all that require gives. */
function linked(exported) {
  const names = [...new Set([...Object.keys(Object(exported)), ...job.names])].filter(
    (name) => name !== 'default' && /^[\p{L}_$][\p{L}\p{Nd}_$]*$/u.test(name) && Object.hasOwn(Object(exported), name),
  );
  const path = /(\b(?:from|import)\s*\(?\s*['"])\.\/solution(?:\.[cm]?js)?(?=['"])/g;
  if (!path.test(job.tests)) return job.tests;
  const lines = names.map((name, n) => 'const v' + n + ' = all.' + name + '; export { v' + n + ' as ' + name + ' };');
  const head = "const all = require('./solution'); export default all?.default ?? all;";
  save('.exports.mjs', [head, ...lines].join('\n'));
  return job.tests.replace(path, '$1./.exports.mjs');
}

/**
 * A timer of the answer, such as a cache's sweep, would keep the process alive after the tests. It is
 * held only while it may still call them back, which is for most of the time limit.
 */
function releaseTimers(isFinished) {
  const timers = new Map();
  const patienceMs = job.hasCallbacks ? job.timeoutMs * 0.8 : 0;
  setInterval(() => {
    const late = process.uptime() * 1000 > patienceMs;
    for (const [timer, delay] of timers) {
      if (timer._destroyed) timers.delete(timer);
      else if (isFinished() && (late || delay > job.timeoutMs)) timer.unref();
    }
  }, 20).unref();
  for (const name of ['setTimeout', 'setInterval']) {
    globalThis[name] = new Proxy(globalThis[name], {
      apply(start, self, args) {
        const timer = start(...args);
        if (/solution\.[cm]js/.test(String(new Error().stack).split('\n')[2])) timers.set(timer, args[1]);
        return timer;
      },
    });
  }
}

async function run() {
  const module = { exports: {} };
  // The answer shares them with the tests.
  for (const one of [assert, assert.strict]) Object.freeze(one);
  Object.defineProperty(globalThis, 'assert', { get: () => assert, set() {}, configurable: true });
  Object.assign(globalThis, { module, exports: module.exports, require: ownRequire });
  let finished = false;
  process.on('uncaughtException', fail);
  // Or a handler of the answer could swallow the failure of a test that nothing awaits.
  if (!job.names.includes('unhandledRejection')) process.on('unhandledRejection', fail);
  const undone = watchTests();
  let codeAtExit;
  process.on('exit', (code) => (codeAtExit = code));
  // It comes after the tests' own handlers, which may assert, and the answer's, which may clear the code.
  const conclude = () =>
    process.on('exit', () => {
      if (codeAtExit && !job.names.includes('exitCode')) process.exitCode = codeAtExit;
      const fault = process.exitCode ? undefined : undone();
      report(fault ? 'failed' : 'passed', fault);
      if (fault) process.exitCode = 1;
    });
  // Only now have the callbacks and node:test had their turn. The exit code has their verdict.
  process.once('beforeExit', () => (finished ? conclude() : fail(NEVER_SETTLED)));
  process.exit = (code = process.exitCode) => {
    const [, , caller = '', ...others] = String(new Error().stack).split('\n');
    if (!caller.includes('.tests.mjs') || others.some((line) => /solution\.[cm]js/.test(line)))
      fail('The code exited before the tests finished.');
    if (!code) conclude();
    exit(code);
  };
  releaseTimers(() => finished);
  const restoreInstruments = keepInstruments();
  const ownExit = process.exit;
  report('ready');

  const exported = await loadAnswer();
  const isGuarded = hasSubject(exported);
  if (isGuarded) restoreInstruments();
  process.exit = ownExit;
  share(exported, isGuarded ? INSTRUMENTS.filter((name) => !job.requested.includes(name)) : []);
  // By itself it only prints.
  console.assert = (value, ...words) => assert.ok(value, words.join(' ') || 'console.assert failed');
  await import(pathToFileURL(save('.tests.mjs', linked(exported))));
  finished = true;
}

run().catch(fail);
`;
