import { BASELINES } from '../library/baselines';
import { catalogue, type Entry } from '../library/catalogue';
import type { Library } from '../library/library';
import { OwnCases } from '../library/own-cases';
import { currentSource, resolveSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import type { Source } from '../library/source';
import type { BaselineBody } from '../workspace/asset-kinds';
import { listProjects, type Project } from '../workspace/project';

type Skill = Pick<Entry, 'id' | 'name' | 'file'>;

/** Which cases go with which skill. It reads the library once, for any number of skills. */
export class Pairings {
  private authors: Promise<Map<Entry, string | undefined>> | undefined;

  private constructor(
    readonly baselines: readonly Entry[],
    readonly projects: readonly Project[],
    private readonly ownCases: OwnCases,
  ) {}

  static async of(library: Library): Promise<Pairings> {
    const { entries } = await catalogue(library, 'baseline');
    const { items } = await listProjects(library.workspace);
    return new Pairings(
      entries.filter(({ archived }) => !archived),
      items,
      new OwnCases(library),
    );
  }

  /** The ids of the baselines in each project of these skills, the newest first. */
  used(skills: readonly Pick<Entry, 'id'>[], use: 'answers' | 'triggers' = 'answers'): string[][] {
    return this.projects
      .filter(({ config }) => (config.study?.kind === 'triggers') === (use === 'triggers'))
      .filter(({ config }) =>
        config.skills.some(({ ref_id }) => skills.some(({ id }) => id === ref_id)),
      )
      .map(({ config }) =>
        config.baselines
          .map(({ ref_id }) => ref_id)
          .filter((id) => this.baselines.some((entry) => entry.id === id)),
      )
      .filter((ids) => ids.length > 0);
  }

  /** Those that it was run on, unless all were generated for it and its author has cases too. Or else its own. */
  async usual(skill: Skill, last = this.used([skill])[0] ?? []): Promise<string[]> {
    const own = await this.own(skill);
    const wereGenerated = last.every((id) => own.includes(id));
    const hasWritten = !this.baselines.some(({ id }) => id === own[0]);
    return last.length === 0 || (wereGenerated && hasWritten) ? own.slice(0, 1) : last;
  }

  /** The path of the cases that its author keeps for it, and the ids of those generated for it. */
  async own({ id, name, file }: Skill): Promise<string[]> {
    const beside = file && (await this.ownCases.of(file, name));
    const authors = await (this.authors ??= this.readAuthors());
    const generated = this.baselines.filter((entry) => authors.get(entry) === id);
    return [...(beside ? [beside] : []), ...generated.map((entry) => entry.id)];
  }

  /** Reads what `usual` or `own` named, without listing the library again. */
  read(reference: string): Promise<Source<BaselineBody>> {
    const entry = this.baselines.find(({ id, file }) => reference === id || reference === file);
    return entry ? currentSource(BASELINES, entry) : BASELINES.readPath(reference);
  }

  private async readAuthors(): Promise<Map<Entry, string | undefined>> {
    const authors = new Map<Entry, string | undefined>();
    for (const entry of this.baselines) {
      const body = (await currentSource(BASELINES, entry).catch(() => undefined))?.body;
      if (body?.cases.some(({ should_trigger }) => should_trigger === undefined))
        authors.set(entry, body.source_skill?.id);
    }
    return authors;
  }
}

/** The baselines that one of these skills was last run on, or else the own cases of one. */
export async function usualBaselines(
  library: Library,
  references: readonly string[],
  use: 'answers' | 'triggers' = 'answers',
): Promise<string[]> {
  const sources = await Promise.all(references.map((one) => resolveSource(library, SKILLS, one)));
  const [{ entries }, pairings] = await Promise.all([
    catalogue(library, 'skill'),
    Pairings.of(library),
  ]);
  const skills = sources.map(({ name, origin }): Skill => {
    if ('asset' in origin) return { id: origin.asset.meta.id, name };
    const file = 'file' in origin ? origin.file : undefined;
    return { id: entries.find((entry) => file && entry.file === file)?.id ?? '', name, file };
  });
  const [last] = pairings.used(skills, use);
  if (last ?? use === 'triggers') return last ?? [];
  return (await Promise.all(skills.map((skill) => pairings.own(skill)))).flat().slice(0, 1);
}
