import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readUsage } from '../../src/own-work';
import { readsAsCorrection } from '../../src/own-work/sessions/corrections';
import { workIn } from '../../src/own-work/sessions/turn-work';
import { Transcripts } from '../../src/own-work/transcripts/files';
import { readSession } from '../../src/own-work/transcripts/session';
import { readJson } from '../support/files';
import { libraryWithHome } from '../support/fixtures/transcripts';

const claudeHome = join(process.env.SAMPLES, 'transcripts');
const { sessions } = readJson(claudeHome, 'EXPECTED.json');
const HOW = { claude: 'model', command: 'slash', subagent: 'model, inside a subagent' };
const library = async () => ({ ...(await libraryWithHome()).library, claudeHome });

describe('sample transcripts', () => {
  for (const expected of sessions)
    it(`give what is expected of "${expected.name}"`, async () => {
      const { files } = await Transcripts.of(await library(), true);
      const own = files.filter(({ session }) => `projects/${session}.jsonl` === expected.file);
      const skipped = { damaged: 0, unknown: 0, files: 0 };
      const { turns, offered } = await readSession(own, skipped, { inFull: () => true });
      const numbersOf = (fits) => turns.flatMap((turn, index) => (fits(turn) ? index + 1 : []));
      const work = workIn(turns.flatMap(({ events }) => events));
      assert.deepEqual(
        {
          skipped,
          offered,
          turns: turns.map(({ kind, text }) => ({ kind, text })),
          skills: turns.flatMap(({ skills }, index) =>
            skills.map(({ name, by }) => [name, HOW[by], index + 1]),
          ),
          interrupts: numbersOf(({ isInterrupted }) => isInterrupted),
          corrections: numbersOf(({ text }) => readsAsCorrection(text)),
          changed: work.changed.map((path) => path.replace('/home/dev/shop/', '')),
          mcpCalls: work.mcpCalls.map(({ server, tool }) => `mcp__${server}__${tool}`),
          answers: Object.fromEntries(work.answers),
          subagents: own.length - 1,
        },
        {
          skipped: { damaged: 0, unknown: 0, files: 0 },
          offered: expected.skillsListed,
          turns: expected.humanTurns,
          skills: expected.skills.map(({ name, how, humanTurn }) => [
            name,
            how.replace(/ \(.*/, ''),
            humanTurn,
          ]),
          interrupts: expected.interrupts.map(({ humanTurn }) => humanTurn),
          corrections: expected.corrections ?? [],
          changed: expected.filesChanged ?? [],
          mcpCalls: expected.mcpCalls ?? [],
          answers: expected.answers ?? {},
          subagents: expected.subagents ?? 0,
        },
      );
    });

  it('add up to their usage', async () => {
    const { summary } = await readUsage(await library(), { allProjects: true });
    const uses = sessions.flatMap(({ skills, name: session }) =>
      skills.map(({ name }) => ({ name, session })),
    );
    assert.deepEqual(
      summary.skills.map(({ name, uses: count, sessions: among }) => [name, count, among]).sort(),
      [...new Set(sessions.flatMap(({ skillsListed }) => skillsListed))].sort().map((name) => {
        const own = uses.filter((one) => one.name === name);
        return [name, own.length, new Set(own.map(({ session }) => session)).size];
      }),
    );
  });
});
