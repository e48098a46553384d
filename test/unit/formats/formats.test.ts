import assert from 'node:assert/strict';
import iconv from 'iconv-lite';
import { parseBaseline } from '../../../src/formats/baseline';
import { decodeText } from '../../../src/formats/decode';
import { linkedPaths, mentionedPaths } from '../../../src/formats/references';
import { parseSkill } from '../../../src/formats/skill';

const messages = ({ problems }, severity) =>
  problems
    .filter((one) => one.severity === severity)
    .map(({ message }) => message)
    .join('; ');

describe('reading a skill', () => {
  it('sets the front matter apart from the body', () => {
    const { value, problems } = parseSkill(
      '---\r\nname: a\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\n\r\nBody\r\n---\r\nMore\r\n',
    );
    assert.deepEqual(value, {
      fields: { name: 'a', description: 'Two lines\n' },
      body: 'Body\n---\nMore\n',
    });
    assert.deepEqual(problems, []);
  });

  it('reads front matter that is not valid YAML line by line', () => {
    const parsed = parseSkill('---\nname: a\ndescription: Use when: asked\n---\nBody');
    assert.equal(parsed.value.fields.description, 'Use when: asked');
    assert.match(messages(parsed, 'warning'), /not valid YAML/);
  });

  for (const text of [
    '  Plain text.\n',
    '---\nJust prose between rules.\n---\nMore.',
    '---\nname: never closed\nBody',
  ]) {
    it(`keeps all of ${JSON.stringify(text)}`, () =>
      assert.equal(parseSkill(text).value.body, text));
  }

  it('refuses a skill with nothing to send', () => {
    assert.match(messages(parseSkill(' \n'), 'error'), /blank/);
    assert.match(messages(parseSkill('---\nname: a\n---\n'), 'error'), /no instructions/);
  });

  it('follows a link by reference, and none inside code', () => {
    const body = 'See [a][1], `[b](b.md)`.\n\n```md\n[c](c.md)\n```\n\n[1]: ref/a(1).md';
    assert.deepEqual(linkedPaths(body), ['ref/a(1).md']);
  });

  it('finds the files that it counts on', () => {
    const body =
      'See [a](ref/a%20b.md#top), [web](https://x.test/c.md), FORMS.md, 见ref/d.md. Run `${CLAUDE_SKILL_DIR}/scripts/go.py` in a subagent.';
    assert.deepEqual(linkedPaths(body), ['ref/a b.md']);
    for (const path of ['FORMS.md', 'ref/d.md'])
      assert.ok(mentionedPaths(body).includes(path), path);
  });
});

describe('reading a baseline', () => {
  const casesOf = (value) => parseBaseline(JSON.stringify(value)).value.cases;

  it("reads skill-creator's evals.json", () => {
    const evals = [
      {
        id: 0,
        prompt: ' Hi\r\n',
        expected_output: 'Hello',
        files: ['a.txt', { path: 'b', content: 'B' }],
        expectations: ['Greets'],
        assertions: [{ text: 'Short' }, { type: 'file_exists', path: 'x' }],
      },
    ];
    const [found] = JSON.parse(JSON.stringify(casesOf({ skill_name: 's', evals })));
    assert.deepEqual(found, {
      id: '0',
      name: '0',
      category: 'standard',
      input: ' Hi\r\n',
      expected_output: 'Hello',
      description: '',
      checks: [
        { type: 'assertion', text: 'Short' },
        { type: 'file_exists', path: 'x' },
        { type: 'assertion', text: 'Greets' },
      ],
      files: [{ path: 'a.txt' }, { path: 'b', content: 'B' }],
    });
  });

  it('reads a bare list, other key spellings, comments, trailing commas and a fence', () => {
    const { value, problems } = parseBaseline(
      '```json\n[ // mine\n{"Question": "Q", "Ground Truth": "A", "Category": "Boundary",},\n]\n```',
    );
    assert.deepEqual(problems, []);
    assert.deepEqual(
      value.cases.map(({ id, input, expected_output, category }) => [
        id,
        input,
        expected_output,
        category,
      ]),
      [['case_001', 'Q', 'A', 'boundary']],
    );
  });

  it('lists the fields that it does not use', () => {
    assert.match(
      messages(parseBaseline('[{"input": "a", "owner": "b"}]'), 'warning'),
      /not used: owner/,
    );
  });

  const BAD = {
    '': /empty/,
    '{\n  "cases": [\n    {"input": "a"} {"input": "b"}]}': /comma expected at line 3, column 20/,
    '{"skills": []}': /no "cases" or "evals"/,
    '{"cases": []}': /no cases/,
    '[{"input": "a"}, {"id": "x", "input": " "}]': /case 2 \(id x\) has no text/,
    '{"rubric": "mine", "cases": [{"input": "a"}]}': /"rubric" must be one of/,
    '[null]': /case 1 has no text/,
    ['['.repeat(100_000)]: /nested too deeply/,
  };
  for (const [text, cause] of Object.entries(BAD)) {
    it(`says ${cause}`, () => assert.match(messages(parseBaseline(text), 'error'), cause));
  }
});

describe('decoding a file', () => {
  const chinese = 'Mostly English, and then: 请用中文回答。';
  const western = 'A “café” in São Paulo – Größe, ação, 5 €.';
  const FILES = {
    'UTF-8': chinese,
    'UTF-16LE': chinese,
    'UTF-16BE': western,
    GB18030: chinese,
    'Windows-1252': western,
  };
  for (const [encoding, text] of Object.entries(FILES)) {
    it(`reads ${encoding}, and owns up to a guess`, () => {
      const decoded = decodeText(iconv.encode(text, encoding, { addBOM: true }));
      assert.equal(decoded.value, text);
      assert.equal(messages(decoded, 'warning').includes(encoding), !encoding.startsWith('UTF'));
    });
  }

  it('reads paired accents, and UTF-16 with no mark', () => {
    assert.equal(decodeText(iconv.encode('A situação', 'Windows-1252')).value, 'A situação');
    assert.equal(decodeText(iconv.encode('id,input', 'UTF-16BE')).value, 'id,input');
  });

  it('reads one foreign line after much English, and a text that starts like a binary file', () => {
    const english = 'You tidy code.\n'.repeat(20_000);
    for (const [text, encoding] of [
      [`${english}请用中文回答。`, 'GB18030'],
      [`${english}café`, 'Windows-1252'],
      ['BMI,年龄\n20,30', 'GB18030'],
      ['BMI,Größe', 'Windows-1252'],
      ['\x1b[31mred\x1b[0m\x07', 'UTF-8'],
    ])
      assert.ok(decodeText(iconv.encode(text, encoding)).value === text, text.slice(-20));
  });

  it('takes no text with a stray zero for UTF-16, and still reads Chinese with a mark', () => {
    const stray =
      'id,input,expected_output\n1,Write a sum of 1 and 2\0,three\n2,Größe café,large\n3,"Say a, b",done\n';
    assert.match(messages(decodeText(Buffer.from(stray)), 'error'), /not a text file/);
    for (const encoding of ['UTF-16LE', 'UTF-16BE'])
      assert.equal(
        decodeText(iconv.encode('请回答。', encoding, { addBOM: true })).value,
        '请回答。',
      );
  });

  it('knows a binary file', () => {
    assert.match(
      messages(decodeText(Buffer.from('89504e470d0a1a0a0000000d', 'hex')), 'error'),
      /not a text file/,
    );
  });
});
