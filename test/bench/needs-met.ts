// Prints the figures of docs/reference/figures.md on what a test can provide. PUBLIC_SKILLS is as for needs.ts, with each clone at its labelled commit.
import { join, posix } from 'node:path';
import { providedTo } from '../../src/compare/fairness/needs';
import { testCase } from '../../src/formats/case';
import { DOCUMENT_FILE } from '../../src/formats/documents/text';
import { needsOfCase } from '../../src/formats/needs/of-case';
import { sampleSurroundings, settingFor } from '../../src/library/generation/generate-surroundings';
import { homeOfSkill } from '../../src/library/home/collect';
import { SKILLS } from '../../src/library/skills';
import { modeOfSkill } from '../../src/formats/needs/skill-mode';
import { folder, readJson, ROOT } from '../support/files';
import { libraryIn } from '../support/fixtures/library';

const TARGET = 0.85;
const { skills } = readJson(ROOT, 'test/bench/needs-labels.json');
const library = await libraryIn(folder());

/** The case that an author would write to supply what the skill asks for. */
function caseFor(needs, { tools = [], commands = [], hosts = [] }) {
  const served = tools.map((name) => name.split('__')).filter(([kind]) => kind === 'mcp');
  return testCase.parse({
    id: 'c',
    input: 'Go.',
    ...(needs.includes('conversation') && { user: { brief: 'You agree.' } }),
    ...(needs.includes('repository') && { repo: { path: '.' } }),
    network: hosts,
    mocks: [
      ...served.map(([, server, tool]) => ({ server, tool, reply: '{}' })),
      ...commands.map((command) => ({ command, reply: '{}' })),
    ],
    checks: tools.map((tool) => ({ type: 'tool_used', tool })),
  });
}

async function rowOf(clones, { repo, path, needs, asks_for: asked = {} }) {
  const file = join(clones, repo.replace('/', '+'), path);
  const source = await SKILLS.readPath(file);
  const homeIn = (mode) =>
    homeOfSkill(library, file, source.body, { mode, mayAsk: true, tested: [source.name] });
  const home = await homeIn('agent');
  const lacking = [
    ...needsOfCase(caseFor(needs, asked), { mode: 'agent' }).flatMap(({ met, detail }) =>
      met ? [] : detail,
    ),
    ...(asked.files ?? []).filter((one) => !home?.files[posix.join(home.place, one)]),
    ...(asked.makes ?? []).filter((one) => !DOCUMENT_FILE.test(one)),
    // No test hands an agent the user's keys or private files.
    ...(asked.private ?? []),
  ];
  const mode = modeOfSkill(source.body.content);
  const generated = testCase.parse({
    id: 'c',
    input: 'Go.',
    ...sampleSurroundings(settingFor(source, mode)),
  });
  const given = providedTo({ home: await homeIn(mode) }, [{ testCase: generated }], { mode });
  const isUnaided = lacking.length === 0 && needs.every((kind) => given.includes(kind));
  return { skill: source.name, lacking, isUnaided };
}

async function measure(clones) {
  const rows = [];
  for (const skill of skills) rows.push(await rowOf(clones, skill));
  const unmet = rows.filter(({ lacking }) => lacking.length > 0);
  console.log(
    `Every need can be met, given consent: ${rows.length - unmet.length} of ${rows.length} skills.`,
  );
  console.log(
    `Every need is met by generated cases: ${rows.filter((row) => row.isUnaided).length}.`,
  );
  console.table(
    unmet.map(({ skill, lacking }) => ({ skill, lacking: lacking.slice(0, 3).join(', ') })),
  );
  if (rows.length - unmet.length < TARGET * rows.length) {
    console.error(`Missed: every need met for ${100 * TARGET}% of the skills.`);
    process.exitCode = 1;
  }
}

if (process.env.PUBLIC_SKILLS) await measure(process.env.PUBLIC_SKILLS);
else console.log('The needs that are met are not measured, since PUBLIC_SKILLS is not set.');
