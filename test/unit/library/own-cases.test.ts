import assert from 'node:assert/strict';
import { join } from 'node:path';
import { usualBaselines } from '../../../src/compare/plan/usual-baselines';
import { BASELINES } from '../../../src/library/baselines/baselines';
import { portablePath } from '../../../src/system/files';
import { cases } from '../../support/files';
import { libraryKindWith } from '../../support/fixtures/library';

const text = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\nDo it.\n`;
const skills = (...names) =>
  Object.fromEntries(names.map((name) => [`p/skills/${name}/SKILL.md`, text(name)]));
const scenario = (dir) => ({ [`${dir}/task.md`]: 'Cook.', [`${dir}/criteria.json`]: '{}' });
const TRIGGERS = [
  { query: 'Soup?', should_trigger: true },
  { query: 'Bike?', should_trigger: false },
];

async function usualIn(files) {
  const { dir, library } = await libraryKindWith(files);
  const usual = async (name, use?) =>
    (await usualBaselines(library, [name], use)).map((path) => portablePath(dir, path));
  return { dir, usual };
}

describe("a skill's usual cases", () => {
  it("are its share of a plugin's suite, and never a sibling's", async () => {
    const { usual } = await usualIn({
      ...skills('soup', 'soup-stock', 'bread'),
      ...scenario('p/evals/soup-cold'),
      ...scenario('p/evals/soup-hot'),
      ...scenario('p/evals/soup-stock-clear'),
      ...scenario('p/evals/breadth'),
    });
    assert.deepEqual(await usual('soup'), ['p/evals/soup-cold', 'p/evals/soup-hot']);
    assert.deepEqual(await usual('soup-stock'), ['p/evals/soup-stock-clear']);
    assert.deepEqual(await usual('bread'), []);
  });

  it('go by its name when that is longer than its folder, or ends like a file of cases', async () => {
    const { usual } = await usualIn({
      'p/skills/soup/SKILL.md': text('soup-pro'),
      ...skills('edge-cases'),
      'evals/soup-pro.json': cases(2),
      'evals/edge-cases.json': cases(2),
    });
    assert.deepEqual(await usual('soup-pro'), ['evals/soup-pro.json']);
    assert.deepEqual(await usual('edge-cases'), ['evals/edge-cases.json']);
  });

  it('are found when they name a built-in rubric', async () => {
    const { usual } = await usualIn({
      ...skills('soup'),
      'p/evals/cases.yaml': { rubric: 'general', ...cases(2) },
    });
    assert.deepEqual(await usual('soup'), ['p/evals/cases.yaml']);
  });

  it('are not a suite that lies among commands', async () => {
    const { usual } = await usualIn({
      '.claude/commands/ship.md': '# Ship the release\n\nTag it.',
      '.claude/commands/evals.json': cases(2),
    });
    assert.deepEqual(await usual('ship'), []);
  });

  it('are not an empty list, though importing one says that it is empty', async () => {
    const { dir, usual } = await usualIn({
      ...skills('soup'),
      'p/skills/soup/evals/evals.json': '[]',
    });
    assert.deepEqual(await usual('soup'), []);
    await assert.rejects(BASELINES.readPath(join(dir, 'p/skills/soup')), /it has no cases/);
  });
});

describe("a skill's usual trigger set", () => {
  for (const path of [
    'p/skills/soup/evals/trigger-evals.json',
    'tests/p/soup/triggers.json',
    'evals/soup.triggers.json',
  ]) {
    it(`is ${path}, which does not hide its other cases`, async () => {
      const { usual } = await usualIn({
        ...skills('soup', 'bread'),
        [path]: JSON.stringify(TRIGGERS),
        '.github/evals/soup/evals.json': cases(2),
      });
      assert.deepEqual(await usual('soup', 'triggers'), [path]);
      assert.deepEqual(await usual('soup'), ['.github/evals/soup/evals.json']);
      assert.deepEqual(await usual('bread', 'triggers'), []);
    });
  }

  it('is its suite only when that labels every case', async () => {
    const { usual } = await usualIn({
      ...skills('soup', 'bread'),
      'evals/soup.json': JSON.stringify(TRIGGERS.map((one) => ({ ...one, expected: 'Yes.' }))),
      'evals/bread.json': JSON.stringify([...TRIGGERS, { query: 'Bake?' }]),
    });
    assert.deepEqual(await usual('soup', 'triggers'), ['evals/soup.json']);
    assert.deepEqual(await usual('bread', 'triggers'), []);
  });
});
