import { posix } from 'node:path';
import { groupBy, isRecord, tryJson } from '../../../base/values';
import type { Mock } from '../../case';
import { escapeRegExp } from '../../checks/patterns';
import { parseSkill } from '../../skill';
import { type Fields, fieldsOf, flagOf, listFrom, otherKeys, snakeCase, textOf } from '../fields';
import { type Folder, inTurn } from '../folder';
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
  const mocks = new Map<string, Mock[]>();
  for (const place of places.map((one) => posix.join(one, 'mocks'))) {
    for (const server of await folder.list(place)) {
      const found = await readServer(folder, posix.join(place, server), notes);
      for (const ofTool of groupBy(found, ({ tool }) => tool))
        mocks.set(`${server}/${ofTool[0]?.tool ?? ''}`, ofTool);
    }
  }
  const nameOf = mocks.size > 0 ? await serverNamer(folder) : String;
  return [...mocks.values()].flat().map((mock) => ({ ...mock, server: nameOf(mock.server ?? '') }));
}

/** A server that the plugin declares goes by the plugin's name too, and its tools with it. */
async function serverNamer(folder: Folder): Promise<(server: string) => string> {
  const read = async (name: string): Promise<Fields> =>
    fieldsOf(tryJson(String(await folder.nearest(name))));
  const [manifest, file] = [await read('.claude-plugin/plugin.json'), await read('.mcp.json')];
  const declared = [manifest.mcp_servers, file.mcp_servers ?? file]
    .filter(isRecord)
    .flatMap(Object.keys);
  return (server) =>
    manifest.name && declared.some((name) => snakeCase(name) === snakeCase(server))
      ? `plugin:${textOf(manifest.name)}:${server}`
      : server;
}

const INCLUDED = /\{\{file:((?:[^{}]|\{input\.[\w.]+\})+)\}\}/;

/** A reply with the files that it includes. A path that depends on the input gives a stand-in for each file that it can name. */
async function withFiles(mock: Mock, folder: Folder, dir: string, notes: Notes): Promise<Mock[]> {
  const [placeholder, path = ''] = INCLUDED.exec(mock.reply ?? '') ?? [];
  if (placeholder === undefined) return [mock];
  const [, before = '', field, after = ''] =
    /^(.*)\{input\.(?:\w+\.)*(\w+)\}([^/]*)$/.exec(path) ?? [];
  const place = posix.dirname(`${before}x`);
  const paths = field
    ? (await folder.list(posix.join(dir, place)))
        .map((name) => posix.join(place, name))
        .filter((one) => one.startsWith(before) && one.endsWith(after))
    : [path];
  const found = await inTurn(paths, async (one) => {
    const text = (await textAt(folder, posix.join(dir, one), notes)).trim();
    const value = escapeRegExp(one.slice(before.length, one.length - after.length));
    const when = field && `${mock.when ?? '^'}(?=.*"${field}":"?${value}"?[,}])`;
    const reply = mock.reply?.replace(placeholder, () => text.replaceAll('{{file:', '{{ file:'));
    return withFiles({ ...mock, ...(when && { when }), reply }, folder, dir, notes);
  });
  return found.flat();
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
    notes.unused(otherKeys(fields, ['type', 'error', 'expect']).map((key) => `mocks/${key}`));
    const mock = {
      server,
      ...(tool && { tool }),
      ...(!isPlayed && { reply: body.trim() }),
      ...(flagOf(fields.error) && { error: true }),
      ...(description !== undefined && { description: textOf(description) }),
      ...(isRecord(input_schema) && { input_schema }),
      ...(isRecord(fields.expect) && { expect: fields.expect }),
    };
    mocks.push(...(await withFiles(mock, folder, dir, notes)));
  }
  return mocks;
}
