import { posix } from 'node:path';
import { isRecord } from '../../../base/values';
import type { Attachment } from '../../case';
import { decodeText } from '../../decode';
import { isError } from '../../parsed';
import { isReference, structureIn } from '../check-values';
import { readDocumentBytes } from '../document';
import { type Fields, fieldsOf, listFrom } from '../fields';
import { type Folder, inTurn } from '../folder';
import { checkCaseCount } from '../limits';
import { type Notes, within } from '../notes';
import { configOf, isCode, isPromptReference, promptOf } from './promptfoo';
import { isRow, rowToTest } from './promptfoo-row';
import { pathsLike } from './suite';

const SCRIPT = /^file:\/\/(.+\.(?:py|[cm]?js))(:[\w.]+)?$/i;

/** The files that a script may mean by its imports. Most of them are not there. */
function importsIn(path: string, code: string): string[] {
  if (path.endsWith('.py'))
    return (code.match(/(?<=^\s*(from|import) +)[\w.]+/gm) ?? []).map(
      (name) => `${name.replaceAll('.', '/')}.py`,
    );
  return (code.match(/(?<=(require\(|from |import\()['"])\.\.?\/[\w./-]+/g) ?? []).flatMap((name) =>
    ['', '.js', '.json', '/index.js'].map((ending) => name + ending),
  );
}

/**
 * A promptfoo config with its `file://` references replaced by what they hold. Those that cannot
 * be read, and code other than an assertion's, stay as they are. Paths start at the config's folder.
 */
export async function inlineReferences(
  data: unknown,
  folder: Folder,
  notes: Notes,
): Promise<Fields> {
  const files = new References(folder, notes);
  const config = configOf(data);
  const tests: unknown[] = [];
  for (const entry of listFrom(config.tests)) {
    for (const test of await files.tests(entry)) checkCaseCount(tests.push(await files.test(test)));
  }
  const prompts = await inTurn(listFrom(config.prompts), (one) => files.prompts(promptOf(one)));
  const [defaults] = await files.tests(config.default_test);
  return { ...config, tests, prompts: prompts.flat(), default_test: await files.test(defaults) };
}

class References {
  constructor(
    private readonly folder: Folder,
    private readonly notes: Notes,
  ) {}

  async tests(entry: unknown): Promise<unknown[]> {
    if (typeof entry !== 'string') return [entry];
    const lists = await this.each(entry, async (bytes, path) => {
      const { data, rows } = await readDocumentBytes(bytes, path, this.notes);
      const list = listFrom(fieldsOf(data).tests ?? data);
      return rows ? list.filter(isRecord).map(rowToTest) : list;
    });
    return lists.length > 0 ? lists.flat() : [entry];
  }

  async test(entry: unknown): Promise<unknown> {
    if (!isRecord(entry)) return entry;
    const test = fieldsOf(isRow(entry) ? rowToTest(entry) : entry);
    if (typeof test.vars === 'string') [test.vars] = await this.tests(test.vars);
    if (isRecord(test.vars)) {
      const vars: [string, unknown][] = [];
      for (const [name, value] of Object.entries(test.vars))
        vars.push([name, await this.value(value)]);
      test.vars = Object.fromEntries(vars);
    }
    return { ...test, assert: await this.assertions(test.assert) };
  }

  private assertions(written: unknown): Promise<unknown[]> {
    return inTurn(listFrom(written), (one) => this.assertion(one));
  }

  private async assertion(one: unknown): Promise<unknown> {
    if (!isRecord(one)) return one;
    if ('assert' in one) return { ...one, assert: await this.assertions(one.assert) };
    if (!('value' in one)) return one;
    if (isReference(one.value) && SCRIPT.test(one.value))
      return { ...one, ...(await this.script(one.value)) };
    const value = await this.value(one.value);
    // Such a file stands for its data, not for its text.
    const isData = isReference(one.value) && /\.(json|ya?ml)$/i.test(one.value);
    return {
      ...one,
      value: (isData && typeof value === 'string' ? structureIn(value) : undefined) ?? value,
    };
  }

  /** An assertion's file of code, with those beside it that it imports. */
  private async script(reference: string): Promise<Fields> {
    const [, file = '', name = ''] = SCRIPT.exec(reference.replaceAll('\\', '/')) ?? [];
    const main = posix.normalize(file);
    const [wanted, files] = [new Set([main]), [] as Attachment[]];
    // They are laid out in a folder that nothing may leave.
    const within = (path: string): string => path.replaceAll('../', 'up/');
    for (const path of wanted) {
      const bytes = await this.folder.read(path);
      if (!bytes) continue;
      const content = decodeText(bytes).value;
      files.push({ path: within(path), content });
      for (const other of importsIn(path, content))
        wanted.add(posix.join(posix.dirname(path), other));
    }
    return files.length > 0 ? { value: `file://${within(main)}${name}`, files } : {};
  }

  async prompts(prompt: unknown): Promise<unknown[]> {
    if (!isPromptReference(prompt)) return [prompt];
    const texts = await this.texts(prompt);
    // One file may hold several prompts.
    return texts.length > 0 ? texts.flatMap((text) => text.split(/\n---[ \t]*\n/)) : [prompt];
  }

  private async value(value: unknown): Promise<unknown> {
    if (Array.isArray(value)) return (await inTurn(value, (item) => this.value(item))).flat();
    if (!isReference(value)) return value;
    const texts = await this.texts(value);
    return texts.length > 1 ? texts : (texts[0] ?? value);
  }

  private async texts(reference: string): Promise<string[]> {
    const decoded = await this.each(reference, decodeText);
    return decoded
      .filter(({ problems }) => !problems.some(isError))
      .map((text) => this.notes.take(text).replaceAll('\r\n', '\n').trim());
  }

  private async each<T>(
    reference: string,
    read: (bytes: Buffer, path: string) => T | Promise<T>,
  ): Promise<T[]> {
    const results: T[] = [];
    const pattern = reference.replace(/^file:\/\//, '').replaceAll('\\', '/');
    for (const path of await pathsLike(this.folder, pattern)) {
      const bytes = isCode(path) ? undefined : await this.folder.read(path);
      if (bytes) results.push(await within(path, () => read(bytes, path)));
    }
    return results;
  }
}
