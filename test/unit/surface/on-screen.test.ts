import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { caseTitles, titleWithId } from '../../../src/base/case-titles';
import { cellInWords } from '../../../src/base/terms';
import { tabTitle } from '../../../src/editor/dashboard/titles';
import { oncePerClick } from '../../../src/editor/throttle';
import { filesIn, readJson, ROOT } from '../../support/files';

const titles = (...cases) =>
  caseTitles(cases.map(([id, input, name = id]) => ({ id, name, input })));
const sources = () =>
  filesIn(join(ROOT, 'src')).map((path) => readFileSync(join(ROOT, 'src', path), 'utf8'));

describe('what a case is called', () => {
  it('is the start of its input, when its id only counts', () => {
    for (const id of ['case_001', '1', 'eval-7', 'refunds/case_002_2', '3f9a61c0-77aa'])
      assert.deepEqual(titles([id, 'Refund\n  my order']), ['Refund my order'], id);
    assert.equal(titles(['1', 'x'.repeat(500)])[0], `${'x'.repeat(79)}…`);
  });

  it("keeps its author's name, id or code", () => {
    assert.deepEqual(
      titles(['1', 'a', 'Late'], ['dedupe', 'b'], ['HumanEval/0', 'c'], ['TC-12', 'Refund it']),
      ['Late', 'dedupe', 'HumanEval/0', 'TC-12: Refund it'],
    );
  });

  it('tells apart inputs that begin alike, or are the same', () => {
    const opening = 'Review the following pull request with care, and then ';
    assert.deepEqual(
      titles(['1', `${opening}merge it`], ['2', `${opening}close it`], ['3', 'Hi']),
      ['…then merge it', '…then close it', 'Hi'],
    );
    assert.deepEqual(titles(['1', 'Hi'], ['2', 'Hi']), ['1: Hi', '2: Hi']);
  });

  it('has its id once, where that is needed', () => {
    assert.equal(titleWithId({ id: '1', name: '1', title: 'Hi' }), '1: Hi');
    assert.equal(titleWithId({ id: 'c1', name: 'c1', title: 'c1: Hi' }), 'c1: Hi');
    assert.equal(titleWithId({ id: '1', name: 'Late', title: 'Late' }), 'Late');
  });
});

describe('a cell of the grid', () => {
  it('says in a trigger test whether the skill was loaded, whatever it scored', () => {
    const loads = [undefined, { runs: 2, of: 2 }, { runs: 1, of: 2 }, { runs: 0, of: 2 }];
    assert.deepEqual(
      loads.map((loaded) => cellInWords({ score: 100, loaded })),
      ['100', 'loaded', 'loaded 1 of 2', 'not loaded'],
    );
  });
});

describe("a dashboard's tab", () => {
  it('tells a project from its original, and from one of the same name', () => {
    const name = 'careful-python vs tutor-python vs plain-python';
    assert.equal(
      tabTitle({ name: `${name} (copy)` }, []),
      'careful-python vs tutor-p…-python (copy)',
    );
    assert.equal(
      tabTitle({ name: `${name} (General)`, rescored_from: {} }, []),
      'Rescored: careful-python …thon (General)',
    );
    assert.equal(tabTitle({ name: 'a' }, ['a', 'a · 2']), 'a · 3');
  });
});

describe('a double click', () => {
  it('acts once, and a later click or another command acts again', async () => {
    let time = 0;
    const [once, done] = [oncePerClick(() => time), []];
    const click = (at, key, work = Promise.resolve()) => {
      time = at;
      return once(key, () => (done.push(at), work));
    };
    await click(0, 'trim');
    await click(200, 'trim');
    await click(700, 'trim');
    await click(750, 'save');
    void click(800, 'trim', new Promise(() => undefined));
    await click(1600, 'trim');
    await click(2000, 'trim');
    await assert.rejects(click(3000, 'read', Promise.reject(new Error('Cancelled.'))));
    await click(3100, 'read');
    assert.deepEqual(done, [0, 700, 750, 800, 2000, 3000, 3100]);
  });
});

describe('the source', () => {
  it('marks for translation every step that the status bar shows', () => {
    const unmarked = /\b(onStep|onProgress)(\?\.)?\(\s*[`'].*|type: 'step', message: [`'].*/g;
    assert.deepEqual(
      sources().flatMap((text) => text.match(unmarked) ?? []),
      [],
    );
  });

  it('is woken for each kind of document that a reload can bring back', () => {
    const { activationEvents } = readJson(ROOT, 'package.json');
    const schemes = sources().flatMap((text) => text.match(/(?<=SCHEME = ')[\w-]+/g) ?? []);
    assert.ok(schemes.includes('assay-version'));
    assert.deepEqual(
      schemes.filter((one) => !activationEvents.includes(`onFileSystem:${one}`)),
      [],
    );
  });
});
