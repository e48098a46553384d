import { isAbsolute, posix } from 'node:path';
import type { CommandHandler } from '../formats/hooks/handler';
import { rolesOf, SCRIPT_NAME, type Word, wordsIn } from '../formats/hooks/words';
import { type Origin, ROOT } from './layout';

/** A path that a hook's command names. */
export interface NamedScript {
  origin: Origin;
  path: string;
  /** It is run, so the hook cannot do without it. */
  required: boolean;
}

const variable = (name: string): string =>
  String.raw`(?:\$\{${name}(?::-[^}]*)?\}|\$(?:env:)?${name}\b|%${name}%)`;
const PLUGIN = new RegExp(variable('CLAUDE_PLUGIN_ROOT'), 'g');
const IN_PLUGIN = new RegExp(String.raw`${PLUGIN.source}[/\\](.+)`);
const IN_PROJECT = new RegExp(String.raw`^${variable('CLAUDE_PROJECT_DIR')}[/\\](.+)`);
/** Only the shell knows what such a path comes to. */
const COMPUTED = /[$*?`{%]|^~/;

export const isRun = ({ role }: Pick<Word, 'role'>): boolean =>
  role === 'program' || role === 'script';

/** The handler as it must be in a set, with the paths to copy there. `exists` looks in the project. */
export function relocate(
  handler: CommandHandler,
  exists: (path: string) => boolean,
): { handler: CommandHandler; named: NamedScript[] } {
  const named: NamedScript[] = [];
  const inPlugin = (text: string): string => text.replace(PLUGIN, () => `${ROOT}/plugin`);

  /** Notes the word's path, and gives the new one for a file of the project's. */
  const moved = (word: Pick<Word, 'value' | 'role'>): string | undefined => {
    const found = namedBy(word);
    if (!found || (found.origin === 'project' && !found.required && !exists(found.path)))
      return undefined;
    named.push(found);
    return found.origin === 'project' ? `${ROOT}/project/${found.path}` : undefined;
  };
  const inShell = (command: string): string => {
    let [text, at] = ['', 0];
    for (const word of wordsIn(command)) {
      const own = command.slice(word.start, word.end);
      const inner = word.role === 'inline' ? inShell(word.value) : word.value;
      const path = word.role === 'inline' ? undefined : moved(word);
      const call =
        handler.shell === 'powershell' &&
        word.role === 'program' &&
        !/&\s*$/.test(command.slice(0, word.start));
      text += command.slice(at, word.start);
      if (inner !== word.value) text += `'${inner.replaceAll("'", `'\\''`)}'`;
      else text += path ? `${call ? '& ' : ''}"${path}"` : inPlugin(own);
      at = word.end;
    }
    return text + command.slice(at);
  };

  if (!handler.args) return { handler: { ...handler, command: inShell(handler.command) }, named };
  const [command = '', ...args] = wordsOf(handler).map((word) =>
    word.role === 'inline' ? inShell(word.value) : (moved(word) ?? inPlugin(word.value)),
  );
  return { handler: { ...handler, command, args }, named };
}

/** The words of a command, with a shell or without. */
export function wordsOf({ command, args }: CommandHandler): Pick<Word, 'value' | 'role'>[] {
  if (!args) return wordsIn(command);
  const roles = rolesOf([command, ...args]);
  return [command, ...args].map((value, index) => ({ value, role: roles[index] ?? 'argument' }));
}

function namedBy(word: Pick<Word, 'value' | 'role'>): NamedScript | undefined {
  const { value, role } = word;
  if (role === 'target') return undefined;
  const inPlugin = IN_PLUGIN.exec(value)?.[1];
  const inProject = IN_PROJECT.exec(value)?.[1];
  const written = inPlugin ?? inProject ?? value;
  if (COMPUTED.test(written) || isAbsolute(written)) return undefined;
  const path = posix.normalize(written.replaceAll('\\', '/'));
  if (inPlugin) return { origin: 'plugin', path, required: isRun(word) || SCRIPT_NAME.test(path) };
  if (role === 'program' && !/[/\\]/.test(value)) return undefined;
  // Any other path is the work's, such as the file that a linter is given.
  const isOwn = isRun(word) || path.startsWith('.claude/');
  return isOwn ? { origin: 'project', path, required: isRun(word) } : undefined;
}
