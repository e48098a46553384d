import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { catalogue } from '../../../src/library/catalogue';
import { readUsage, usageRows } from '../../../src/own-work';
import { usageOfEntry } from '../../../src/own-work/usage/of-skills';
import { filesIn, folder, write } from '../../support/files';
import {
  addSession,
  libraryWithHome,
  lines,
  sessionPath,
  transcript,
} from '../../support/fixtures/transcripts';

const { user, claude, skill, slash, listing, interrupt } = lines;
const STEPS = [
  [...user('Record the 礼品卡.'), ...listing('log', 'review', 'idle')],
  [...skill('log'), ...claude('Done.')],
  [...slash('review', 'a.js'), ...interrupt()],
  [...user('Again.'), ...skill('log'), ...interrupt()],
];
const usesIn = ({ summary }) =>
  Object.fromEntries(
    summary.skills.map((one) => [one.name, [one.by_claude, one.by_command, one.interrupted]]),
  );
const USES = { log: [2, 0, 1], review: [0, 1, 1], idle: [0, 0, 0] };

describe('usage', () => {
  it('comes out the same wherever a growing transcript was cut, and reads each byte once', async () => {
    const whole = (cwd) => Buffer.from(transcript(cwd, STEPS));
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 3 }),
        async (shares) => {
          const { cwd, home, library } = await libraryWithHome();
          const bytes = whole(cwd);
          let [read, last] = [0, undefined];
          for (const share of [...shares.sort((a, b) => a - b), 1]) {
            write(home, {
              [sessionPath(cwd)]: bytes.subarray(0, Math.round(share * bytes.length)),
            });
            last = await readUsage(library, {});
            read += last.bytesRead;
          }
          assert.deepEqual([usesIn(last), read], [USES, bytes.length]);
          assert.deepEqual(last.skipped, { damaged: 0, unknown: 0, files: 0 });
        },
      ),
      { seed: 21, numRuns: 25, examples: [[[0.2, 0.35, 0.9]], [[0.5, 0.72]]] },
    );
  });

  it('counts a rewritten transcript anew, and forgets a deleted one', async () => {
    const { cwd, home, library } = await libraryWithHome();
    addSession(home, cwd, 'one', [slash('ship')]);
    await readUsage(library, {});
    addSession(home, cwd, 'one', STEPS);
    assert.deepEqual(usesIn(await readUsage(library, {})), USES);
    rmSync(join(home, sessionPath(cwd)));
    assert.deepEqual((await readUsage(library, {})).summary.skills, []);
  });

  it('skips and counts what is damaged, cut, too long or unknown, and reads on', async () => {
    const { cwd, home, library } = await libraryWithHome();
    const odd = ['\0\0\0', '[1]', '{"type":"hologram"}', '{"type":"user","message":7}', ''];
    const long = transcript(cwd, [user('x'.repeat(33 * 2 ** 20))]);
    const text = `\uFEFF${transcript(cwd, STEPS.slice(0, 2))}${odd.join('\n')}\n${long}${transcript(cwd, STEPS.slice(2))}{"type":"us`;
    write(home, { [sessionPath(cwd)]: text.replaceAll('\n', '\r\n') });
    const reading = await readUsage(library, {});
    assert.deepEqual(
      [usesIn(reading), reading.skipped],
      [USES, { damaged: 4, unknown: 2, files: 0 }],
    );
    assert.deepEqual((await readUsage(library, {})).skipped, reading.skipped);
  });

  it('says so when no line of a transcript can be read', async () => {
    const { cwd, home, library } = await libraryWithHome();
    write(home, { [sessionPath(cwd)]: '{"kind":"of a later release"}\n' });
    const { summary, skipped } = await readUsage(library, {});
    assert.deepEqual([summary.sessions, skipped.unknown], [0, 1]);
  });

  it('covers this folder and those below it, all on request, and never our own runs', async () => {
    const { cwd, home, library } = await libraryWithHome();
    const ours = [
      join(tmpdir(), `work-${process.getuid?.() ?? 0}`),
      join(tmpdir(), 'chat-0a1b2c3d', 'work'),
    ];
    for (const place of [cwd, join(cwd, 'api'), `${cwd}-old`, '/elsewhere', ...ours])
      addSession(home, place, 'one', [slash('ship')]);
    const uses = async (allProjects) =>
      (await readUsage(library, { allProjects })).summary.skills[0].uses;
    assert.deepEqual([await uses(false), await uses(true), await uses(false)], [2, 4, 2]);
  });

  it('counts the lines that a fork repeats once', async () => {
    const { cwd, home, library } = await libraryWithHome();
    const shared = transcript(cwd, STEPS);
    write(home, { [sessionPath(cwd, 'a')]: shared, [sessionPath(cwd, 'b')]: shared });
    appendFileSync(join(home, sessionPath(cwd, 'b')), transcript(cwd, [slash('idle')]));
    assert.deepEqual(usesIn(await readUsage(library, {})), { ...USES, idle: [0, 1, 0] });
  });

  it('keeps no word of a conversation, and survives damage to what it kept', async () => {
    const { cwd, home, library } = await libraryWithHome();
    addSession(home, cwd, 'one', STEPS);
    await readUsage(library, {});
    for (const path of filesIn(library.workspace.root).map((one) => library.workspace.path(one))) {
      assert.doesNotMatch(readFileSync(path, 'utf8'), /礼品卡|Again|a\.js|Does log well/);
      if (path.includes('.local') && path.endsWith('.json')) writeFileSync(path, '{');
    }
    assert.deepEqual(usesIn(await readUsage(library, {})), USES);
  });

  it("goes to each skill by the name that Claude Code gives it, a plugin's too", async () => {
    const text = (name) => `---\nname: ${name}\ndescription: Helps.\n---\nHelp.`;
    const { cwd, home, library } = await libraryWithHome(
      folder({
        '.claude/skills/review/SKILL.md': text('review'),
        '.claude/skills/log/SKILL.md': text('Change Log'),
        '.claude/skills/fresh/SKILL.md': text('fresh'),
        '.claude/agents/helper.md': text('helper'),
        '.claude/commands/git/ship.md': 'Ship it.',
        'kit/.claude-plugin/plugin.json': { name: 'kit' },
        'kit/skills/review/SKILL.md': `${text('review')} More.`,
      }),
    );
    mkdirSync(join(home, '.claude'));
    addSession(home, cwd, 'one', [
      ...STEPS,
      slash('git:ship'),
      ...[1, 2, 3].map(() => slash('kit:review')),
    ]);
    const [{ summary }, { entries }] = [
      await readUsage(library, {}),
      await catalogue(library, 'skill'),
    ];
    assert.deepEqual(
      entries
        .map((entry) => usageOfEntry(summary, entry))
        .map((one) => one && `${one.name} ${one.uses}`)
        .sort(),
      ['fresh 0', 'git:ship 1', 'kit:review 3', 'log 2', 'review 1', undefined],
    );
    assert.deepEqual(
      usageRows(summary, entries).map(({ name }) => name),
      ['kit:review', 'log', 'review', 'git:ship', 'idle', 'fresh'],
    );
  });
});
