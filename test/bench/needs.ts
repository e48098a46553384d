// Prints the figures of docs/reference/figures.md. PUBLIC_SKILLS names a folder with a clone of each labelled repository, as <owner>+<name>.
import { join } from 'node:path';
import { NEED_KINDS } from '../../src/formats/needs/need';
import { wantsOfSkill } from '../../src/formats/needs/of-skill';
import { modeOfSkill } from '../../src/formats/needs/skill-mode';
import { readSkillAt } from '../../src/library/skills';
import { readJson, ROOT } from '../support/files';

const TARGET = 0.85;
const { skills } = readJson(ROOT, 'test/bench/needs-labels.json');

async function measure(clones) {
  const rows = [];
  for (const { repo, commit, path, needs, mode } of skills) {
    const { body } = await readSkillAt(join(clones, repo.replace('/', '+'), path), commit);
    const guessed = wantsOfSkill(body).map(({ kind }) => kind);
    const wrong = NEED_KINDS.filter((kind) => guessed.includes(kind) !== needs.includes(kind));
    rows.push({ needs, guessed, wrong, isModeRight: modeOfSkill(body.content) === mode });
  }
  const count = (test) => rows.filter(test).length;
  const exact = count(({ wrong }) => wrong.length === 0);
  const single = rows.length * NEED_KINDS.length;
  console.log(
    `Needs guessed from the text, against model-labelled readings of ${rows.length} skills`,
  );
  console.log(
    `Every need right: ${exact} skills. The mode right: ${count((row) => row.isModeRight)} skills.`,
  );
  console.log(
    `Single needs right: ${single - rows.flatMap(({ wrong }) => wrong).length} of ${single}.`,
  );
  console.table(
    NEED_KINDS.map((kind) => ({
      kind,
      found: count(({ needs, guessed }) => needs.includes(kind) && guessed.includes(kind)),
      missed: count(({ needs, guessed }) => needs.includes(kind) && !guessed.includes(kind)),
      'false alarms': count(
        ({ needs, guessed }) => !needs.includes(kind) && guessed.includes(kind),
      ),
    })),
  );
  if (exact < TARGET * rows.length) {
    console.error(`Missed: every need right for ${100 * TARGET}% of the skills.`);
    process.exitCode = 1;
  }
}

if (process.env.PUBLIC_SKILLS) await measure(process.env.PUBLIC_SKILLS);
else console.log('The needs are not measured, since PUBLIC_SKILLS is not set.');
