import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonSchemaOf } from '../../src/claude/structured';
import { SCENARIOS } from '../../src/workspace/settings';
import { filesIn, ROOT } from '../support/files';
import { PROMPTS } from '../support/prompts';

const DIR = join(ROOT, 'test/snapshots');
const fileOf = (name) => `${name.replace(/^(generate|judge|rules|user)-/, '$1/')}.txt`;

describe('prompts', () => {
  for (const [name, { system, input, schema }] of Object.entries(PROMPTS)) {
    it(`${name} matches its snapshot`, () => {
      const parts = {
        system,
        user: input,
        schema: schema && JSON.stringify(jsonSchemaOf(schema), null, 2),
      };
      const rendered = Object.entries(parts)
        .filter(([, text]) => text)
        .map(([part, text]) => `======== ${part} ========\n${text}\n`)
        .join('\n');
      const file = join(DIR, fileOf(name));
      if (process.env.UPDATE_SNAPSHOTS) writeFileSync(file, rendered);
      assert.equal(rendered, readFileSync(file, 'utf8'));
    });
  }

  it('covers every scenario, with no stale snapshot', () => {
    const covered = new Set(Object.values(PROMPTS).map(({ scenario }) => scenario));
    assert.deepEqual([...covered].sort(), [...SCENARIOS].sort());
    assert.deepEqual(filesIn(DIR).sort(), Object.keys(PROMPTS).map(fileOf).sort());
  });

  it('has schemas that pass through a Windows command line', () => {
    for (const { schema } of Object.values(PROMPTS).filter(({ schema }) => schema)) {
      assert.match(JSON.stringify(jsonSchemaOf(schema)), /^[\w{}[\]":,]{1,2500}$/);
    }
  });
});
