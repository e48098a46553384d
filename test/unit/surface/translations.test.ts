import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { speak, t } from '../../../src/base/l10n';
import { listOf, plural } from '../../../src/base/text';
import { readJson, ROOT } from '../../support/files';
import { PROMPTS } from '../../support/prompts';
import { markedTexts } from '../../support/texts';

const BUNDLE = 'l10n/bundle.l10n.zh-cn.json';
const bundle = readJson(ROOT, BUNDLE);
const found = (pattern, text) => [...new Set(text.match(pattern))].sort();

describe('translations', () => {
  afterEach(() => speak({ id: 'en', bundle: {} }));

  it('cover every marked text, and nothing else', () => {
    const texts = markedTexts();
    assert.ok(texts.length > 1000);
    assert.deepEqual(Object.keys(bundle).sort(), texts);
  });

  it('keep every value', () => {
    for (const [english, chinese] of Object.entries(bundle))
      assert.deepEqual(found(/\{\d+\}/g, chinese), found(/\{\d+\}/g, english), english);
  });

  it('cover the manifest, with the same links', () => {
    const manifest = readFileSync(join(ROOT, 'package.json'), 'utf8');
    const keys = found(/(?<="%)[\w.]+(?=%")/g, manifest);
    const [english, chinese] = ['', '.zh-cn'].map((id) => readJson(ROOT, `package.nls${id}.json`));
    assert.deepEqual(Object.keys(english).sort(), keys);
    assert.deepEqual(Object.keys(chinese).sort(), keys);
    for (const key of keys) {
      assert.match(chinese[key], /\p{sc=Han}/u, key);
      assert.deepEqual(...[chinese, english].map((one) => found(/command:[\w.]+/g, one[key])));
    }
    const unmarked = /"(title|description|contents|altText)": "(?!%|Skill Assay")/g;
    assert.deepEqual(found(unmarked, manifest), []);
  });

  it('fill in values as they are, and fall back on English', () => {
    speak({ id: 'zh-cn', bundle });
    assert.equal(t`Draft ${'$& {1}'} of ${'b'}`, 'b 的草稿 $& {1}');
    assert.equal(t`constructor`, 'constructor');
    assert.equal(plural(1200, 'case'), '1,200 个用例');
    assert.equal(listOf(['a', 'b', 'c']), 'a、b和c');
  });

  it('change no prompt', () => {
    const script = `
      (await import('./src/base/l10n')).speak({ id: 'zh-cn', bundle: JSON.parse(fs.readFileSync('${BUNDLE}')) });
      const { PROMPTS } = await import('./test/support/prompts');
      console.log(JSON.stringify(Object.values(PROMPTS).map(({ system, input }) => [system, input])));`;
    const args = ['--import', 'tsx', '--input-type', 'module', '--eval', script];
    assert.deepEqual(
      JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' })),
      Object.values(PROMPTS).map(({ system, input }) => [system, input]),
    );
  });
});
