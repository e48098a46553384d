import { realpath } from 'node:fs/promises';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { escapeRegExp } from '../../formats/checks/patterns';
import { readHookFile } from '../../formats/hooks/read';
import type { Mode } from '../../formats/mode';
import { nativeName } from '../../formats/native-skill';
import { isScript, linkedPaths } from '../../formats/references';
import { kindOfMember, PLUGIN_HOOKS, type SkillHome } from '../../formats/surroundings/home';
import { diskTree } from '../../system/file-tree';
import { isInside, portablePath, readUserFile, statOf } from '../../system/files';
import type { SkillBody } from '../../workspace/asset-kinds';
import { privacyBelow } from '../baselines/private-files';
import type { Library } from '../library';
import { folderFiles, isSkillFile, textOf } from '../skill-files';
import { peekSkill } from '../skills';
import { MB } from '../source';
import { linksBelow, neighboursOf, placeOfSkill, type SkillPlace } from './place';

export interface HomeRequest {
  /** A prompt can use only texts. */
  mode: Mode;
  /** The user will be asked about the plugin's hooks, and about links that lead elsewhere. */
  mayAsk: boolean;
  /** The names of all the skills under test, none of which may be in another's home. */
  tested: readonly string[];
  /** The real paths of the baselines, which would give the answers away. */
  baselines?: readonly string[];
}

/** A plugin with more gives a skill only those that it names. */
const WHOLE_PLUGIN = 20;
const MOST_NEIGHBOURS = 60;
const [MOST_FILES, MOST_BYTES] = [2000, 20 * MB];
/** A path that leaves a skill's folder, up to any placeholder in it. */
const OUTWARD = /(\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?\/|(?<![\w.])(?:\.\.\/)+)[\w./-]*/g;
/** These would give the answers away. */
const CASES = /(^|\/)(evals?|evaluations|workspace)\//;

/** What the skill in this file has around it. Undefined when there is nothing that it could use. */
export async function homeOfSkill(
  library: Library,
  file: string,
  body: SkillBody,
  request: HomeRequest,
): Promise<SkillHome | undefined> {
  if (!(await statOf(file))) return undefined;
  return new HomeCollector(await placeOfSkill(library, file), request).collect(body);
}

class HomeCollector {
  private readonly files = new Map<string, Buffer>();
  private readonly outside = new Map<string, string>();
  private readonly seen = new Set<string>();
  /** The texts whose references are still to be followed, by the folder that they are read from. */
  private readonly pages: { dir: string; text: string; isShared: boolean }[] = [];
  private room = MOST_BYTES;
  private taken = 0;
  private privacy: ReturnType<typeof privacyBelow> | undefined;

  constructor(
    private readonly place: SkillPlace,
    private readonly request: HomeRequest,
  ) {}

  async collect({ content, files }: SkillBody): Promise<SkillHome | undefined> {
    const { own, hasFolder, plugin } = this.place;
    const isAgent = this.request.mode === 'agent';
    const dir = hasFolder ? own : dirname(own);
    this.pages.push({ dir, text: content, isShared: false });
    for (const [path, data] of Object.entries(files)) this.notePage(join(dir, path), data, false);
    for (const link of hasFolder ? await linksBelow(own) : []) await this.addLink(link);

    const neighbours = isAgent ? await neighboursOf(this.place) : [];
    if (plugin && neighbours.length <= WHOLE_PLUGIN)
      for (const one of neighbours) await this.add(one);
    if (plugin && isAgent && this.request.mayAsk) await this.addHooks(plugin.root);
    for (const page of this.pages) {
      for (const path of this.referredTo(page)) await this.add(path);
      for (const one of neighbours) if (names(page.text, one)) await this.add(one);
    }
    if (this.files.size === 0) return undefined;
    return {
      plugin: plugin && nativeName(plugin.name),
      place: hasFolder ? this.pathInHome(own) : undefined,
      files: Object.fromEntries([...this.files].sort(([a], [b]) => (a < b ? -1 : 1))),
      outside: Object.fromEntries(this.outside),
    };
  }

  private pathInHome(path: string): string {
    return posix.join(this.place.prefix, portablePath(this.place.root, path));
  }

  private notePage(path: string, data: Buffer, isShared: boolean): void {
    const text = /\.(md|txt)$/i.test(path) || isScript(path) ? textOf(data) : undefined;
    if (text !== undefined) this.pages.push({ dir: dirname(path), text, isShared });
  }

  private referredTo({ dir, text, isShared }: HomeCollector['pages'][number]): string[] {
    const outward = [...text.matchAll(OUTWARD)].map(([found, start = '']) =>
      start.startsWith('$') ? join(this.place.root, found.slice(start.length)) : join(dir, found),
    );
    const beside = isShared ? linkedPaths(text).map((path) => join(dir, path)) : [];
    return [...outward, ...beside].map((path) => resolve(path.replace(/\.+$/, '')));
  }

  /** A file, a folder or a neighbour. A script brings its folder, which it may import from. */
  private async add(path: string): Promise<void> {
    const { own, root, plugin } = this.place;
    if (this.seen.has(path) || !isInside(root, path) || isInside(own, path) || isInside(path, own))
      return;
    this.seen.add(path);
    const [found, name] = [await statOf(path), this.pathInHome(path)];
    if (!found || CASES.test(`${name}/`) || name === PLUGIN_HOOKS) return;
    if (kindOfMember(name)) return this.addNeighbour(path);
    const isAgent = this.request.mode === 'agent';
    if (found.isFile()) {
      await this.read(path);
      if (isAgent && isScript(path)) await this.add(dirname(path));
      // Outside a plugin, a folder is more likely the project's own code.
    } else if (isAgent && (plugin ?? /(^|\/)skills\//.test(name))) {
      for (const one of await (await diskTree(path)).list()) await this.add(join(path, one));
    }
  }

  private async addNeighbour(file: string): Promise<void> {
    const name = await peekSkill(file).then(
      ({ name }) => nativeName(name),
      () => undefined,
    );
    if (!name || this.request.tested.includes(name) || this.taken >= MOST_NEIGHBOURS) return;
    this.taken++;
    await this.read(file);
    if (!isSkillFile(basename(file)) || this.request.mode !== 'agent') return;
    const dir = dirname(file);
    const files = await folderFiles(await diskTree(dir), dir).catch(() => ({}));
    for (const path of Object.keys(files)) await this.read(join(dir, path));
  }

  private async addHooks(root: string): Promise<void> {
    const data = await readUserFile(join(root, PLUGIN_HOOKS), MB).catch(() => undefined);
    if (!data || readHookFile(data).value.length === 0) return;
    this.files.set(PLUGIN_HOOKS, data);
    this.pages.push({ dir: root, text: data.toString(), isShared: false });
    await this.add(join(root, 'hooks'));
  }

  private async addLink(link: string): Promise<void> {
    const real = await realpath(link).catch(() => undefined);
    if (!real || isInside(real, this.place.own)) return;
    const below = (await statOf(real))?.isDirectory() ? await (await diskTree(real)).list() : [''];
    for (const path of below.filter(
      (one) => !isSkillFile(posix.basename(one)) && !CASES.test(one),
    )) {
      const [at, target] = [join(link, path), join(real, path)];
      if (await this.isVouchedFor(target)) await this.take(at, target);
      else if (this.request.mayAsk && (await this.take(at, target)))
        this.outside.set(this.pathInHome(at), target);
    }
  }

  /** Whether it is a file of the skill's own repository, which git does not ignore. */
  private async isVouchedFor(real: string): Promise<boolean> {
    const { repository, root } = this.place;
    if (!isInside(repository, real) || /(^|\/)\.git\//.test(portablePath(repository, real)))
      return false;
    return (
      (await (this.privacy ??= privacyBelow(repository, repository, [root])))(real) === undefined
    );
  }

  private async read(at: string): Promise<void> {
    const real = await realpath(at);
    // A link among the shared files could lead to the skill under test.
    if (!isInside(this.place.own, real) && (await this.isVouchedFor(real)))
      await this.take(at, real);
  }

  private async take(at: string, real: string): Promise<boolean> {
    const name = this.pathInHome(at);
    if (this.files.has(name) || this.files.size >= MOST_FILES) return false;
    const { baselines = [] } = this.request;
    if (baselines.some((one) => isInside(one, real) && !isInside(one, this.place.own)))
      return false;
    const data = await readUserFile(real, this.room).catch(() => undefined);
    if (!data) return false;
    this.room -= data.length;
    this.files.set(name, data);
    this.notePage(at, data, !kindOfMember(name));
    return true;
  }
}

/** Whether a text names the skill or the agent in this file as such, and does not only use the word. */
function names(text: string, file: string): boolean {
  const name = isSkillFile(basename(file)) ? basename(dirname(file)) : basename(file, '.md');
  if (!text.includes(name)) return false;
  const word = escapeRegExp(name);
  return new RegExp(
    String.raw`(\w:|[\`*"']/?|\s/)${word}(?![\w/.-]*\w)(?=[\`*"'\s.,)]|$)|\b${word} (sub-?)?(skill|agent)\b`,
    'i',
  ).test(text);
}
