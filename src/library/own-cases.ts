import { basename, dirname, join, parse, sep } from 'node:path';
import { unique } from '../base/values';
import { isInside, namesIn } from '../system/files';
import { baselineFileIn } from './baselines';
import { foldersAbove } from './discovery/discover';
import type { Library } from './library';
import { isSkillFile } from './skill-files';

const HOLDERS = ['evals', 'tests', '.github/evals', 'eval', 'test'];
const FILE_ENDING = /^([._-](evals?|cases))?\.(jsonl?|ya?ml|csv|xlsx)$/i;

/** Finds the cases that authors keep for their skills. It lists each folder once, for any number of skills. */
export class OwnCases {
  private readonly listings = new Map<string, Promise<string[]>>();

  constructor(private readonly library: Library) {}

  /** The path of those beside the skill, or else of the nearest that go by its name. */
  async of(file: string, name: string): Promise<string | undefined> {
    const beside = await baselineFileIn(dirname(file));
    if (beside) return beside;
    const own = isSkillFile(basename(file)) ? basename(dirname(file)) : parse(file).name;
    const { folder, otherFolders = [] } = this.library;
    const bases = foldersAbove(dirname(file)).filter((dir) =>
      [folder, ...otherFolders].some((root) => isInside(root, dir)),
    );
    for (const base of bases) {
      const found =
        (await this.named(base, unique([own, name]), file.slice(base.length).split(sep))) ??
        (await this.ofLoneSkill(base, dirname(file)));
      if (found) return found;
    }
    return undefined;
  }

  /** Such as evals/<name>, or tests/<plugin>/<name> where the plugin is on the skill's own path. */
  private async named(base: string, names: string[], path: string[]): Promise<string | undefined> {
    for (const holder of HOLDERS.map((one) => join(base, one))) {
      const groups = (await this.list(holder)).filter((one) => path.includes(one));
      for (const dir of [...groups.map((one) => join(holder, one)), holder]) {
        for (const entry of await this.list(dir)) {
          const name = names.find((one) => entry.startsWith(one));
          if (name === undefined) continue;
          if (FILE_ENDING.test(entry.slice(name.length))) return join(dir, entry);
          const found = names.includes(entry) && (await baselineFileIn(join(dir, entry)));
          if (found) return found;
        }
      }
    }
    return undefined;
  }

  /** A plugin's cases are its skill's, when it has only one. */
  private async ofLoneSkill(base: string, skillDir: string): Promise<string | undefined> {
    const skills = join(base, 'skills');
    const isLone =
      dirname(skillDir) === skills &&
      (await this.list(skills)).filter((name) => !/^\.|\.md$/i.test(name)).length === 1;
    return isLone && (await this.list(base)).includes('evals') ? baselineFileIn(base) : undefined;
  }

  private list(dir: string): Promise<string[]> {
    const names = this.listings.get(dir) ?? namesIn(dir).catch(() => []);
    this.listings.set(dir, names);
    return names;
  }
}
