import { posix } from 'node:path';
import { isRecord } from '../../../base/values';
import type { Mock } from '../../case';
import { parseSkill } from '../../skill';
import { fieldsOf, flagOf, listFrom, otherKeys, textOf } from '../fields';
import type { Folder } from '../folder';
import { checkShape } from '../limits';
import type { Notes } from '../notes';
import { type CaseFolder, dataAt, textAt } from './suite';

/** The stand-ins in `mocks/<server>/<tool>.md`, from the suite's folder down to the case's. The nearer one wins. */
export async function readMocks({ folder, dir }: CaseFolder, notes: Notes): Promise<Mock[]> {
  const below = dir === '.' ? [] : dir.split('/');
  const levelsUp = Math.max(0, [folder.name, ...folder.above].indexOf('evals'));
  const places = [
    ...Array.from({ length: levelsUp }, (_, at) => '../'.repeat(levelsUp - at)),
    '.',
    ...below.map((_, at) => below.slice(0, at + 1).join('/')),
  ];
  const mocks = new Map<string, Mock>();
  for (const place of places.map((one) => posix.join(one, 'mocks'))) {
    for (const server of await folder.list(place)) {
      for (const mock of await readServer(folder, posix.join(place, server), notes))
        mocks.set(`${server}/${mock.tool ?? ''}`, mock);
    }
  }
  return [...mocks.values()];
}

async function readServer(folder: Folder, dir: string, notes: Notes): Promise<Mock[]> {
  const server = posix.basename(dir);
  const names = await folder.list(dir);
  const listing = names.includes('_tools.json')
    ? await dataAt(folder, `${dir}/_tools.json`, notes)
    : [];
  const tools = listFrom(fieldsOf(listing).tools ?? listing).map(fieldsOf);
  const mocks: Mock[] = [];
  for (const name of names.filter((one) => /^[^.].*\.md$/.test(one))) {
    const { fields, body } = parseSkill(await textAt(folder, `${dir}/${name}`, notes)).value;
    checkShape(fields);
    const tool = name === '_server.md' ? undefined : name.slice(0, -3);
    const { description, input_schema } = tools.find((one) => one.name === tool) ?? {};
    const isPlayed = fields.type === 'agent' || tool === undefined;
    const file = `${server}/${name}`;
    if (isPlayed) notes.warn('a model plays these mocks, so they are kept without a reply', file);
    else if (body.includes('{{'))
      notes.warn('the placeholders in these mocks are not filled in', file);
    notes.unused(otherKeys(fields, ['type', 'error']).map((key) => `mocks/${key}`));
    mocks.push({
      server,
      ...(tool && { tool }),
      ...(!isPlayed && { reply: body.trim() }),
      ...(flagOf(fields.error) && { error: true }),
      ...(description !== undefined && { description: textOf(description) }),
      ...(isRecord(input_schema) && { input_schema }),
    });
  }
  return mocks;
}
