import { basename, dirname, join, parse, sep } from 'node:path';
import { unique } from '../../base/values';
import { isCaseFolder } from '../../formats/import/suites/case-folders';
import { isInstructionFile } from '../../formats/instructions/places';
import { isInside } from '../../system/files';
import { foldersAbove } from '../discovery/discover';
import type { Library } from '../library';
import { isSkillFile } from '../skill-files';
import { namesAt } from './baseline-files';
import {
  findSuite,
  isTriggerFile,
  suiteInFile,
  type SuitePlace,
  triggerFileIn,
} from './find-suite';

const HOLDERS = ['evals', 'tests', '.github/evals', 'eval', 'test'];
const FILE_ENDING = /([._-]triggers?)?([._-](evals?|cases))?\.(jsonl?|ya?ml|csv|xlsx)$/i;

/** A file of cases that goes by a skill's name, or a folder that is the skill's alone. */
interface Place {
  path: string;
  isFile?: boolean;
}

function once<T>(read: (dir: string) => Promise<T>): (dir: string) => Promise<T> {
  const known = new Map<string, Promise<T>>();
  return (dir) => {
    const result = known.get(dir) ?? read(dir);
    known.set(dir, result);
    return result;
  };
}

/** The skill that is named like its plugin has the cases whose names point to no other skill. */
function mainSkillFor(entry: string, plugin: string, skills: Set<string>): string | undefined {
  const wordsOf = (name: string): string[] => name.split(/[-_]/);
  const others = [...skills].flatMap(wordsOf).filter((word) => !wordsOf(plugin).includes(word));
  const isOthers = wordsOf(entry).some((word) => others.includes(word));
  return skills.has(plugin) && !isOthers ? plugin : undefined;
}

/** Finds the cases that authors keep for their skills. It lists each folder once, for any number of skills. */
export class OwnCases {
  private readonly suiteIn = once(findSuite);
  private readonly namesIn = once(async (dir) => new Set(await namesAt(dir)));
  private readonly placesByName = once((dir) => this.readPlaces(dir));
  private readonly skillsOf = once((plugin) => this.readSkills(plugin));
  private readonly casesBySkill = once((plugin) => this.shareOut(plugin));

  constructor(private readonly library: Library) {}

  /** The path of its suite, or the paths of its cases in a suite that it shares. A trigger set is the last resort. */
  async of(file: string, name: string): Promise<string[]> {
    let triggers: SuitePlace | undefined;
    for await (const { path, isFile } of this.placesOf(file, name)) {
      const suite = await (isFile ? suiteInFile(path) : this.suiteIn(path));
      if (suite && !suite.isTriggers) return [suite.path];
      triggers ??= suite;
    }
    const plugin = this.pluginOf(file);
    const shared = plugin && (await this.casesBySkill(plugin)).get(basename(dirname(file)));
    if (shared) return shared;
    return triggers ? [triggers.path] : [];
  }

  /** The path of the trigger set that its author keeps for it. */
  async triggersOf(file: string, name: string): Promise<string | undefined> {
    for await (const { path, isFile } of this.placesOf(file, name)) {
      const found = isFile ? (await isTriggerFile(path)) && path : await triggerFileIn(path);
      if (found) return found;
    }
    return undefined;
  }

  /** Beside the skill, and then the nearest that go by its name. */
  private async *placesOf(file: string, name: string): AsyncGenerator<Place> {
    const dir = dirname(file);
    const isLoose = !isSkillFile(basename(file));
    // A suite among many commands or agents does not say whose it is.
    const isShared = ['commands', 'agents'].includes(basename(dir));
    // Nor is one beside a SKILL.md that of the CLAUDE.md next to it.
    const isTaken = isInstructionFile(file) && (await this.namesIn(dir)).has('SKILL.md');
    if (!isLoose || !(isShared || isTaken)) yield { path: dir };
    const names = unique([isLoose ? parse(file).name : basename(dir), name]);
    const plugin = this.pluginOf(file);
    for (const base of foldersAbove(dir).filter((one) => this.isOpen(one))) {
      yield* this.named(base, names, file.slice(base.length).split(sep));
      if (base === plugin && (await this.isOfLoneSkill(base))) yield { path: base };
    }
  }

  /** Such as evals/<name>, or tests/<plugin>/<name> where the plugin is on the skill's own path. */
  private async *named(base: string, names: string[], path: string[]): AsyncGenerator<Place> {
    const top = await this.namesIn(base);
    for (const holder of HOLDERS.filter((one) => top.has(one.replace(/\/.*/, '')))) {
      const entries = await this.namesIn(join(base, holder));
      for (const group of [...path.filter((one) => entries.has(one)), '.']) {
        const places = await this.placesByName(join(base, holder, group));
        for (const name of names) yield* places.get(name) ?? [];
      }
    }
  }

  private async readPlaces(dir: string): Promise<Map<string, Place[]>> {
    const places = new Map<string, Place[]>();
    for (const entry of await this.namesIn(dir)) {
      const isFile = FILE_ENDING.test(entry);
      // The skill's own name may end like a file's: edge-cases.json.
      const names = isFile ? [parse(entry).name, entry.replace(FILE_ENDING, '')] : [entry];
      for (const name of unique(names))
        places.set(name, [...(places.get(name) ?? []), { path: join(dir, entry), isFile }]);
    }
    return places;
  }

  private isOpen(dir: string): boolean {
    const { folder, otherFolders = [] } = this.library;
    return [folder, ...otherFolders].some((root) => isInside(root, dir));
  }

  /** The folder above the skills/ that holds the skill. */
  private pluginOf(file: string): string | undefined {
    const skills = dirname(dirname(file));
    const isInPlugin = basename(skills) === 'skills' && isSkillFile(basename(file));
    return isInPlugin && this.isOpen(dirname(skills)) ? dirname(skills) : undefined;
  }

  private async readSkills(plugin: string): Promise<Set<string>> {
    const names = await this.namesIn(join(plugin, 'skills'));
    return new Set([...names].filter((name) => !/^\.|\.md$/i.test(name)));
  }

  /** A plugin's cases are its skill's, when it has only one and is no skill itself. */
  private async isOfLoneSkill(plugin: string): Promise<boolean> {
    const names = await this.namesIn(plugin);
    const hasCases = (names.has('evals') || names.has('evals.json')) && !names.has('SKILL.md');
    return hasCases && (await this.skillsOf(plugin)).size === 1;
  }

  /** A case folder in a plugin's evals/ goes to the skill with the longest name that its own starts with. */
  private async shareOut(plugin: string): Promise<Map<string, string[]>> {
    const [shares, evals] = [new Map<string, string[]>(), join(plugin, 'evals')];
    const skills = await this.skillsOf(plugin);
    for (const entry of await this.namesIn(evals)) {
      const starts = [...entry.matchAll(/[-_]|$/g)].map(({ index }) => entry.slice(0, index));
      const skill =
        starts.findLast((one) => skills.has(one)) ?? mainSkillFor(entry, basename(plugin), skills);
      if (skill && isCaseFolder(await namesAt(join(evals, entry))))
        shares.set(skill, [...(shares.get(skill) ?? []), join(evals, entry)]);
    }
    return shares;
  }
}
