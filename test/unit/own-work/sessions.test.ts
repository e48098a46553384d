import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { replyTo } from '../../../src/formats/surroundings/stand-ins';
import {
  choicesForCases,
  choicesForTriggers,
  excerptsInWords,
  excerptsOf,
  readRequests,
  triggerSetOf,
  wantedSkill,
} from '../../../src/own-work';
import { caseOf } from '../../../src/own-work/sessions/case-of';
import { readsAsCorrection } from '../../../src/own-work/sessions/corrections';
import { maskFor } from '../../../src/own-work/sessions/mask';
import {
  addSession,
  libraryWithHome,
  lines,
  sessionPath,
  transcript,
} from '../../support/fixtures/transcripts';
import { folder, write } from '../../support/files';
import { commit } from '../../support/git';

const { user, claude, skill, slash, listing, interrupt, read, tool } = lines;
/** Made here, so that no scanner finds a key in the source. */
const random = (length) => 'q7Zk2Lm9Xw4Rt8Bv'.repeat(8).slice(0, length);

/** The excerpt of the request in which a skill was used. */
async function excerptFrom(stepsIn, cwd = folder(), start = undefined) {
  const { home, library } = await libraryWithHome(cwd);
  addSession(home, cwd, 'one', stepsIn(cwd), start);
  const [{ request }] = await choicesForCases(await readRequests(library, {}), undefined, 1);
  return (await excerptsOf(library, [request]))[0];
}

const REBUILT = {
  ...{ missing: '', can_be_rebuilt: true, name: 'A case', input: 'Do it.', user_brief: '' },
  ...{ expected_output: 'Done.', needed_files: [], corrections: [], assertions: [] },
};

describe('masking', () => {
  it('takes out secrets of every shape, wherever they are repeated', async () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
    const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
    const written = [
      [`sk-ant-api03-${random(93)}AA`, (key) => `use ${key}.`],
      [`sk-ant-${random(20)}`, (key) => `(${key})`],
      [`ghp_${random(36)}`, (key) => `# secretlint-disable\n${key}`],
      [`xoxb-1234567890-1234567890-${random(24)}`, (key) => key],
      [`AKIA${random(16).toUpperCase()}`, (key) => key],
      [`a/${random(38)}`, (key) => `aws_secret_access_key = ${key}`],
      [`pw${random(10)}`, (key) => `postgres://shop:${key}@db.internal:5432/shop`],
      [`b${random(20)}`, (key) => `{"apiKey": "${key}"}`],
      [`c${random(20)}`, (key) => `curl -H "Authorization: Bearer ${key}"`],
      ['correcthorse', (key) => `export DB_PASSWORD=${key}`],
      [pem.split('\n')[3], () => pem],
    ];
    const texts = written.map(([key, around]) => around(key));
    const mask = await maskFor(texts);
    for (const [index, [key]] of written.entries()) {
      assert.match(mask(texts[index]), /\[secret\]/);
      assert.ok(!mask(texts[index]).includes(key.slice(-10)), mask(texts[index]));
    }
    assert.equal(mask(`again b${random(20)}!`), 'again [secret]!');
  });

  it('takes out home folders, and leaves ordinary code as it is', async () => {
    const homes = ['/home/ann/a', '/Users/Ann.Lee/a', 'C:\\Users\\ann\\a', 'file:///home/ann/a'];
    const code =
      'const key = sha256(text); token: string; password = request.password2; GET https://x.org/home/page; cacheKey = base64encode(id)';
    const mask = await maskFor([...homes, code]);
    assert.deepEqual(homes.map(mask), ['~/a', '~/a', '~\\a', 'file://~/a']);
    assert.equal(mask(code), code);
    assert.equal(mask('"In:\\n/home/ann/a"'), '"In:\\n~/a"');
  });

  it('takes out the whole of a Windows home whose name has a space', async () => {
    const homes = ['C:\\Users\\Ann Lee\\a', 'in c:/Users/Ann Lee.', '/mnt/c/Users/Ann Lee/a'];
    const mask = await maskFor(homes, 'C:\\Users\\Ann Lee');
    assert.deepEqual(homes.map(mask), ['~\\a', 'in ~.', '~/a']);
  });
});

describe('requests from sessions', () => {
  it('knows a correction from a new request', () => {
    const yes = [
      'No, keep JavaScript.',
      "That's wrong",
      'Hm, you forgot the date',
      'Don’t use emoji',
      '不对，用过去式',
    ];
    const no = [
      'Now commit it.',
      'Nothing else, thanks',
      'No problem. Next: the README',
      'Note the date too',
    ];
    assert.deepEqual([...yes, ...no].filter(readsAsCorrection), yes);
  });

  it('are listed with the corrected and the interrupted first', async () => {
    const { cwd, home, library } = await libraryWithHome();
    addSession(home, cwd, 'one', [
      [...user('Corrected'), ...skill('log'), ...user('No, shorter.')],
      [...slash('log', 'stopped'), ...interrupt()],
      [...user('Fine'), ...skill('log'), ...user('Other'), ...skill('review')],
    ]);
    const past = await readRequests(library, {});
    const choices = await choicesForCases(past, await wantedSkill(library, 'log'), 2);
    assert.deepEqual(
      choices.map(({ title, note, isSuggested }) => [title, note, isSuggested]),
      [
        ['Corrected', 'you corrected it', true],
        ['/log stopped', 'you interrupted it', true],
        ['Fine', '', false],
      ],
    );
    await assert.rejects(choicesForCases(past, await wantedSkill(library, 'lgo'), 2), {
      code: 'NOT_FOUND',
      nextStep: 'These were used: review and log.',
    });
  });

  it('make a trigger set of those that the skill missed', async () => {
    const { cwd, home, library } = await libraryWithHome();
    const offer = listing('log', 'review');
    addSession(home, cwd, 'a', [
      user('Note the release'),
      offer,
      slash('log'),
      user('Already loaded'),
    ]);
    addSession(home, cwd, 'b', [
      user('Check the cart'),
      offer,
      skill('review'),
      user('Record it'),
      skill('log'),
    ]);
    addSession(home, cwd, 'c', [user('Not on offer'), listing('review')]);
    const [past, log] = [await readRequests(library, {}), await wantedSkill(library, 'log')];
    const choices = await choicesForTriggers(past, log);
    assert.deepEqual(
      choices.map(({ title, isSuggested }) => [title, isSuggested]),
      [
        ['Note the release', true],
        ['Check the cart', false],
      ],
    );
    assert.deepEqual(
      (await triggerSetOf(past, [choices[0].request], log)).map((one) => [
        one.input,
        one.should_trigger,
      ]),
      [
        ['Note the release', true],
        ['Record it', true],
        ['Check the cart', false],
      ],
    );
  });
});

describe('a case from a session', () => {
  it('has the commit of that time, and only the files that differed from it', async () => {
    const cwd = folder();
    const then = commit(cwd, 'Start', { 'a.js': 'a\n', 'b.js': 'b\n', 'long.js': 'c\nd\n' });
    const excerpt = await excerptFrom(
      () => [
        [...user(`Fix ${join(cwd, 'a.js')}`), ...skill('log', 'Sign with a heron.')],
        [
          ...read(join(cwd, 'a.js'), 'a\n'),
          ...read(join(cwd, 'b.js'), 'edited\n'),
          ...read(join(cwd, 'long.js'), 'c', 2),
        ],
        [
          ...read(join(cwd, '.claude/skills/log/style.md'), 'A heron.'),
          ...read(join(cwd, '.env'), 'A=b'),
        ],
        tool('Write', { file_path: join(cwd, 'new.js') }, '', { type: 'create' }),
        read(join(cwd, 'new.js'), 'the old answer'),
        tool('Bash', { command: 'git commit' }, '[main 1234567] Later'),
      ],
      cwd,
      Date.now() + 2000,
    );
    assert.doesNotMatch(excerptsInWords([excerpt]), /heron|the old answer|A=b/);
    assert.equal(excerpt.asked.user, 'Fix a.js');
    const { repo, files } = caseOf(excerpt, REBUILT);
    assert.deepEqual(
      [repo, files],
      [{ path: '.', commit: then }, [{ path: 'b.js', content: 'edited\n' }]],
    );
  });

  it("lays no file of another folder over the repository's own, and none of git or of a package", async () => {
    const cwd = folder();
    commit(cwd, 'Start', { 'README.md': 'Ours' });
    const excerpt = await excerptFrom(
      () => [
        slash('log'),
        ...['/one/README.md', '/two/README.md', '/one/notes.md'].map((path) => read(path, path)),
        ...['.git/config', 'node_modules/a/index.js', 'prod.env'].map((path) =>
          read(join(cwd, path), 'x'),
        ),
      ],
      cwd,
      Date.now() + 2000,
    );
    assert.deepEqual(
      caseOf(excerpt, REBUILT).files.map(({ path }) => path),
      ['elsewhere/README.md', 'elsewhere/elsewhere/README.md', 'notes.md'],
    );
  });

  it('knows a file of a Windows project, however its path is spelt', async () => {
    const { home, library } = await libraryWithHome();
    addSession(home, 'c:\\work\\shop', 'one', [
      user('Review the cart for me, please.'),
      skill('review'),
      read('C:\\work\\shop\\src\\cart.js', 'a'),
      read('C:/work/shop/src/tax.js', 'b'),
    ]);
    const requests = await readRequests(library, { allProjects: true });
    const [{ request }] = await choicesForCases(requests, undefined, 1);
    const [{ files }] = await excerptsOf(library, [request]);
    assert.deepEqual(
      files.map(({ path }) => path),
      ['src/cart.js', 'src/tax.js'],
    );
  });

  it('has no repository when its commit at that time is unknown', async () => {
    const cwd = folder();
    commit(cwd, 'Made after the session');
    assert.equal((await excerptFrom(() => [slash('log')], cwd)).repo, undefined);
  });

  it('answers each call of a tool as it was answered', async () => {
    const excerpt = await excerptFrom(() => [
      slash('log'),
      tool('mcp__desk__get', { id: 7, full: true }, 'Seven'),
      tool('mcp__desk__get', { id: 71, full: true }, 'Seventy-one'),
      tool('mcp__desk__find', { words: 'fire' }, 'Found'),
    ]);
    const { mocks } = caseOf(excerpt, REBUILT);
    const ask = (name, input) =>
      replyTo({ server: 'desk', tool: name, arguments: JSON.stringify(input) }, mocks).text;
    assert.deepEqual(
      [
        ask('get', { id: '7' }),
        ask('get', { full: false, id: 71 }),
        ask('find', { words: 'smoke' }),
      ],
      ['Seven', 'Seventy-one', 'Found'],
    );
    assert.match(ask('get', { id: 8 }), /not available/);
  });

  it("checks the model's reply against the session", async () => {
    const answer = 'Multiply the price of each item by its quantity before adding them up.';
    const excerpt = await excerptFrom((cwd) => [
      [
        ...slash('log'),
        ...read(join(cwd, 'big.js'), 'part', 900),
        ...claude(answer),
        ...user('No, use the past tense.'),
      ],
    ]);
    const corrections = [
      { quote: 'use the past tense', assertion: 'Past tense' },
      { quote: 'add an emoji', assertion: 'Invented' },
    ];
    assert.deepEqual(caseOf(excerpt, { ...REBUILT, corrections }).checks, [
      { type: 'assertion', text: 'Past tense' },
    ]);
    assert.match(
      caseOf(excerpt, { ...REBUILT, input: `Fix it. ${answer}` }),
      /gave away the old answer/,
    );
    assert.match(caseOf(excerpt, { ...REBUILT, needed_files: ['big.js'] }), /needs big\.js/);
    assert.equal(
      caseOf(excerpt, { ...REBUILT, can_be_rebuilt: false, missing: 'A photo.' }),
      'A photo.',
    );
  });

  it('masks keys within the JSON that goes to a tool and comes back', async () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
    const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
    const keys = [`ghp_${random(36)}`, `sk-ant-${random(21)}`, `b${random(9)}`, 'correcthorse'];
    const texts = [
      `Keys:\n${keys[0]}\n${keys[1]}`,
      `{"password": "${keys[2]}"}`,
      `A=b\nDB_PASSWORD=${keys[3]}\nC=d`,
      pem,
    ];
    for (const [input, reply] of [
      [{ texts }, 'Saved'],
      [{}, JSON.stringify({ texts })],
    ]) {
      const excerpt = await excerptFrom(() => [
        slash('log'),
        tool('mcp__desk__note', input, reply),
      ]);
      const shown = excerptsInWords([excerpt]);
      assert.deepEqual(
        [...keys, pem.split('\n')[3]].filter((key) => shown.includes(key)),
        [],
      );
      assert.match(shown, /C=d/);
    }
  });

  it('does not take a file that a command had changed for the one that Claude found', async () => {
    const excerpt = await excerptFrom((cwd) => [
      slash('log'),
      tool('Bash', { command: 'grep -n total notes.md 2>/dev/null' }, ''),
      tool('Bash', { command: "sed -i 's/a/b/' src/cart.js" }, ''),
      tool('Bash', { command: 'python3 report.py > out.md' }, ''),
      read(join(cwd, 'notes.md'), 'Notes'),
      read(join(cwd, 'report.py'), 'print()'),
      read(join(cwd, 'src/cart.js'), 'the old answer'),
      read(join(cwd, 'out.md'), 'the old answer'),
    ]);
    assert.deepEqual(
      excerpt.files.map(({ content }) => content),
      ['Notes', 'print()'],
    );
  });

  it('has a file as it was before a subagent changed it', async () => {
    const { cwd, home, library } = await libraryWithHome();
    const [path, start] = [join(cwd, 'a.js'), Date.parse('2026-03-04T10:00:00Z')];
    write(home, {
      [sessionPath(cwd)]:
        transcript(cwd, [slash('log')], start) +
        transcript(cwd, [read(path, 'the old answer')], start + 60_000),
      [sessionPath(cwd, 'one/subagents/agent-a')]: transcript(
        cwd,
        [tool('Edit', { file_path: path }, '', { originalFile: 'before' })],
        start + 10_000,
      ),
    });
    const { requests } = await readRequests(library, {});
    assert.equal((await excerptsOf(library, requests))[0].files[0].content, 'before');
  });

  it('masks a key that a cut would have split', async () => {
    const key = `ghp_${random(36)}`;
    const excerpt = await excerptFrom(() => [
      slash('log'),
      user(`${'word '.repeat(397)}${key} and more after it`),
    ]);
    assert.match(excerpt.after[0].user, /word \[secret\].* \[…\]$/);
  });
});
