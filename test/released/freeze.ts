// Records what this release writes and answers: `npm run freeze -- <name>`. A record is never changed afterwards.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeApis, startApi } from '../support/api';
import { assay } from '../support/assay';
import { cases, filesIn, write } from '../support/files';
import { LINES, skillWith } from '../support/lines-world';
import { factsOf, RELEASED, surface } from '../support/released';
import { planned, shop, working } from '../support/fixtures/task';

const WRITES = [
  'compare a b -b cases.json --name first --yes',
  'override first a c1 --score 90 --note Mine',
  'head-to-head first --yes',
  'analyze first --yes',
  'recompose first --yes',
  'iterate first --rounds 1 --yes',
  'rules first --yes',
  'improve b -b more.json --cases 15 --rounds 1 --yes',
  'compare a -b one.json --mode agent --name agent --yes',
  // It stops at its budget, which leaves a small project with work left.
  'parts a -b more.json --name parts --budget 0.03 --yes',
  'triggers a -b queries.json --name loads --repeats 1 --yes',
  'draft save first --draft 1 --name merged',
  'skill tag a --add kept',
  'chat a -p Hello --name talk',
  'task --prd fix.md --name fix --verify-cmd true --yes --allow-exec',
];

const READS = [
  'project list',
  'project show first',
  'report first',
  'report agent',
  'report parts',
  'report loads',
  'result first a c1',
  'result agent a c1',
  'audit first',
  'analyze first --show',
  'iterate first --show',
  'rules first --show',
  'run',
  'draft list first',
  'draft show first --draft 1',
  'leaderboard',
  'check --list',
  'skill list',
  'skill show merged',
  'skill history a',
  'skill lint a',
  'baseline list',
  'baseline show one',
  'search careful',
  'chat --list',
  'task --status fix',
  'report nothing',
];

const target = join(RELEASED, process.argv[2]);
const notes = [
  { name: 'prices', type: 'project', description: 'Prices', body: 'They are in cents.' },
];
const api = await startApi({ world: LINES, intercept: working({ plans: [[planned({ notes })]] }) });
const cwd = write(shop(), {
  '.claude/skills/a/SKILL.md': skillWith('a', 'Be careful', 'Be sloppy', 'Show your work'),
  '.claude/skills/b/SKILL.md': skillWith('b', 'Be brief'),
  'cases.json': cases(6),
  'more.json': cases(15),
  'one.json': cases(1),
  'queries.json': [
    { query: 'Write a function', should_trigger: true },
    { query: 'Tell me a joke', should_trigger: false },
  ],
});
for (const args of WRITES) {
  const { code, stderr } = await assay(api, cwd, args);
  assert.equal(code, args.includes('--budget') ? 3 : 0, `${args}: ${stderr}`);
}

const files = filesIn(cwd)
  .filter((path) =>
    /^(workspace\/(?!\.local\/(?!jobs)|cli\/cache)|\.claude\/|[^/]+\.json$)/.test(path),
  )
  .map((path) => [path, readFileSync(join(cwd, path), 'utf8').replaceAll(cwd, '{folder}')]);
const answers = {};
for (const args of READS) {
  const { code, json } = await assay(api, cwd, `${args} --json`);
  answers[args] = { code, ...factsOf(json) };
}
await closeApis();

mkdirSync(target);
const record = { files: Object.fromEntries(files), answers, surface: surface() };
for (const [name, value] of Object.entries(record))
  writeFileSync(join(target, `${name}.json`), `${JSON.stringify(value, null, 1)}\n`);
