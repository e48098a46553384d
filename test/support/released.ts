import { join } from 'node:path';
import { program } from '../../src/terminal/program';
import { folder, readJson, ROOT, write } from './files';

export const RELEASED = join(ROOT, 'test/released');

/** A new folder with the skills, cases and workspace that this release left. */
export function releasedFolder(release) {
  const dir = folder();
  for (const [path, text] of Object.entries(readJson(RELEASED, release, 'files.json')))
    write(dir, { [path]: text.replaceAll('{folder}', dir.replaceAll('\\', '/')) });
  return dir;
}

/** A command answers to each of its aliases, with all its flags. */
function flagsOf(command, parent = '') {
  const names = [command.name(), ...command.aliases()].map((one) => `${parent} ${one}`.trim());
  return names.flatMap((name) => [
    name,
    ...command.options.flatMap(({ short, long, argChoices = [] }) =>
      [short ?? [], long, argChoices.map((choice) => `${long} ${choice}`)]
        .flat()
        .map((flag) => `${name} ${flag}`),
    ),
    ...command.commands.flatMap((one) => flagsOf(one, name)),
  ]);
}

/** Every name that a user's script, keybinding or settings file may rely on. */
export function surface() {
  const { commands, configuration, views } = readJson(ROOT, 'package.json').contributes;
  const settings = [configuration].flat().flatMap(({ properties }) => Object.entries(properties));
  return [
    ...commands.map(({ command }) => `command ${command}`),
    ...Object.values(views).flatMap((some) => some.map(({ id }) => `view ${id}`)),
    ...settings.flatMap(([id, setting]) => [
      `setting ${id}`,
      ...(setting.enum ?? []).map((choice) => `setting ${id} ${JSON.stringify(choice)}`),
    ]),
    ...flagsOf(program('claude', () => Promise.resolve())),
  ].sort();
}

/** Texts that programs read. Any other is wording, which may improve. */
const EXACT =
  /(^|[._])(id|code|name|variant|version|kind|status|state|stage|content|output|input)$/;

/** A JSON document as one entry for each value, by its path. */
export function factsOf(value, path = '') {
  if (typeof value === 'string') return { [path]: EXACT.test(path) ? value : 'text' };
  if (typeof value !== 'object' || value === null) return { [path]: value };
  const parts = Object.entries(value).map(([key, part]) => factsOf(part, `${path}.${key}`));
  return Object.assign(Array.isArray(value) ? { [path]: `${parts.length} items` } : {}, ...parts);
}
