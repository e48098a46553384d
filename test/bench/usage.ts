// Prints the figures of docs/reference/figures.md. Each way is a process of its own, so that its peak memory is its own.
import { execFileSync } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { folder, ROOT, write } from '../support/files';
import { lines, sessionPath, transcript } from '../support/fixtures/transcripts';

const [MB, MOST_RATIO, MOST_MB] = [2 ** 20, 3, 300];
const [cwd, home] = [folder(), folder()];
const code = (size) =>
  '  const total = items.reduce((sum, item) => sum + item["price"], 0);\n'.repeat(size / 70);
/** One request: a few large lines among many small ones, as in a real session. */
const turn = (n) =>
  transcript(cwd, [
    lines.user(`Request ${n}`),
    n % 5 === 0 ? lines.skill(`skill-${n % 35}`, code(4000)) : [],
    ...[300, 300, 1000, 3000, 20_000].flatMap((size) => [
      lines.read(join(cwd, 'a.js'), code(size)),
      [
        { type: 'attachment', attachment: { type: 'total_tokens_reminder' } },
        { type: 'tools-used' },
      ],
      lines.claude('Now I will look at the next file.'),
    ]),
  ]);

let turns = 0;
function session(name, megabytes) {
  const path = join(home, sessionPath(cwd, name));
  write(home, { [sessionPath(cwd, name)]: '' });
  while (statSync(path).size < megabytes * MB) appendFileSync(path, turn(turns++));
  return path;
}
const paths = [session('long', 500), ...Array.from({ length: 524 }, (_, n) => session(`s${n}`, 1))];

write(home, {
  'peak.cjs': `process.on('exit', () => console.log('\\n' + process.resourceUsage().maxRSS));`,
  'parse.mjs': `
    import { createReadStream } from 'node:fs';
    import { createInterface } from 'node:readline';
    for (const path of process.argv.slice(2))
      for await (const line of createInterface({ input: createReadStream(path) })) JSON.parse(line);`,
});
function measured(...args) {
  const started = performance.now();
  const options = { cwd, env: { HOME: home, USERPROFILE: home }, encoding: 'utf8' };
  const printed = execFileSync(process.execPath, ['-r', join(home, 'peak.cjs'), ...args], options)
    .trim()
    .split('\n');
  const peak = Math.round(printed.pop() / 1024);
  return {
    seconds: (performance.now() - started) / 1000,
    peak,
    json: JSON.parse(printed.join('') || '{}'),
  };
}
const usage = () => measured(join(ROOT, 'dist/assay.js'), 'usage', '--json');

const [parsing, first] = [measured(join(home, 'parse.mjs'), ...paths), usage()];
const added = turn(0);
appendFileSync(paths[0], added);
const second = usage();
const ratio = first.seconds / parsing.seconds;
console.log(
  `Parsing ${Math.round(first.json.bytes_read / MB)} MB as JSON: ${parsing.seconds.toFixed(1)} s`,
);
console.log(
  `assay usage: ${first.seconds.toFixed(1)} s, ${ratio.toFixed(2)} times that (at most ${MOST_RATIO}), in ${first.peak} MB (under ${MOST_MB})`,
);
console.log(
  `After ${added.length} more bytes: ${second.json.bytes_read} read, in ${second.seconds.toFixed(1)} s`,
);
if (ratio > MOST_RATIO || first.peak >= MOST_MB || second.json.bytes_read !== added.length)
  process.exitCode = 1;
