import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { unique } from '../base/values';
import { type Hook, writeHookFile } from '../formats/hooks/read';
import type { Library } from '../library/library';
import type { HookSet } from '../workspace/hook-set';
import { HOOKS_FILE, ROOT } from './layout';
import { type HookSource, readSource } from './locate';
import { parseReady, readySet } from './ready';
import { isRun, type NamedScript, relocate, wordsOf } from './rewrite';
import { gatherScripts } from './scripts';
import { hooksOrThrow } from './set';

export interface ResolvedHooks {
  set: HookSet;
  warnings: string[];
}

const LONGEST_NAME = 30;

/** The hooks that a user named: a file, a plugin's or a project's folder, or a ready hook. Runs nothing. */
export async function resolveHooks(library: Library, reference: string): Promise<ResolvedHooks> {
  const ready = parseReady(reference);
  if (ready) return { set: readySet(ready), warnings: [] };

  const source = await readSource(library, reference);
  const hooks = source.parts.flatMap((part) => hooksOrThrow(part.file, part));
  if (hooks.length === 0) {
    const nextStep = t`They belong under "hooks", in .claude/settings.json or hooks/hooks.json.`;
    throw new AssayError('INVALID_FILE', t`${reference} holds no hooks.`, nextStep);
  }
  const { set, warnings } = await pack(source, hooks);
  const read = source.parts.flatMap(({ problems }) => problems.map(({ message }) => `${message}.`));
  return { set, warnings: unique([...read, ...warnings]) };
}

/** Makes a set that stands alone, since a run's project is a scratch folder. */
export async function pack(
  { name, roots }: Omit<HookSource, 'parts'>,
  hooks: readonly Hook[],
): Promise<ResolvedHooks> {
  const exists = (path: string): boolean =>
    statSync(join(roots.project, path), { throwIfNoEntry: false })?.isFile() ?? false;
  const named: NamedScript[] = [];
  const moved = hooks.map((hook) => {
    if (hook.handler.type !== 'command') return hook;
    const relocated = relocate(hook.handler, exists);
    named.push(...relocated.named);
    return { ...hook, handler: relocated.handler };
  });
  const scripts = await gatherScripts(roots, named);
  return {
    set: {
      name: oneLine(name, LONGEST_NAME) || 'hooks',
      files: { [HOOKS_FILE]: writeHookFile(moved), ...scripts },
    },
    warnings: [
      ...moved.flatMap(unfrozen),
      ...named.flatMap(ambiguous),
      ...Object.entries(scripts).flatMap(fragile),
    ],
  };
}

function unfrozen({ handler }: Hook): string[] {
  if (handler.type !== 'command') return [];
  return wordsOf(handler)
    .filter(isRun)
    .map(({ value }) => value)
    .filter((path) => !path.startsWith(ROOT) && !/^\/(usr|bin)\//.test(path))
    .filter((path) => isAbsolute(path) || /^[~$`].*\//.test(path))
    .map((path) => t`${path} is not copied, so a run depends on finding it there.`);
}

/** `node test.js` may well mean the tests of the work. */
function ambiguous({ origin, path, required }: NamedScript): string[] {
  return origin === 'project' && required && !/^\.|hooks\//.test(path)
    ? [t`${path} is copied from your project, and runs in place of any that a case has.`]
    : [];
}

function fragile([stored, bytes]: [string, Buffer]): string[] {
  const [path, text] = [stored.replace(/^\w+\//, ''), bytes.toString('latin1')];
  if (/^#!.*\r\n/.test(text))
    return [t`${path} has Windows line endings, which break its #! line on Linux and macOS.`];
  return /CLAUDE_PROJECT_DIR\W{0,8}\.claude\b/.test(text) && !path.endsWith('.md')
    ? [t`${path} looks for files in the project's .claude, which a run's folder does not have.`]
    : [];
}
