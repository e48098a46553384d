import { BASELINES } from '../../library/baselines/baselines';
import { OwnCases } from '../../library/baselines/own-cases';
import { catalogue, type LibraryEntry } from '../../library/catalogue';
import type { Library } from '../../library/library';
import { currentSource, resolveSource } from '../../library/resolve';
import { SKILLS } from '../../library/skills';
import type { Source } from '../../library/source';
import type { BaselineBody } from '../../workspace/asset-kinds';
import { listProjects, type Project } from '../../workspace/projects/project';
import { kindOf } from '../kinds';

type Skill = Pick<LibraryEntry, 'id' | 'name' | 'file'>;

/** Which cases go with which skill. It reads the library once, for any number of skills. */
export class Pairings {
  private authors: Promise<Map<LibraryEntry, string | undefined>> | undefined;

  private constructor(
    readonly baselines: readonly LibraryEntry[],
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
  used(
    skills: readonly Pick<LibraryEntry, 'id'>[],
    use: 'answers' | 'triggers' = 'answers',
  ): string[][] {
    return this.projects
      .filter(({ config }) => (kindOf(config).name === 'triggers') === (use === 'triggers'))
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
    const [written, generated] = await Promise.all([this.written(skill), this.generated(skill)]);
    if (written.length > 0 && last.every((id) => generated.includes(id))) return written;
    return last.length > 0 ? last : generated.slice(0, 1);
  }

  /** The paths of the cases that its author keeps for it, and the ids of those generated for it. */
  async own(skill: Skill): Promise<string[]> {
    return [...(await this.written(skill)), ...(await this.generated(skill))];
  }

  /** Its author's trigger set, or else their suite if that says of every case whether it should trigger, and has a negative. */
  async triggers(skill: Skill): Promise<string[]> {
    const set = skill.file && (await this.ownCases.triggersOf(skill.file, skill.name));
    if (set) return [this.withEdits(set)];
    const written = await this.written(skill);
    const suites = await Promise.all(written.map((one) => this.read(one).catch(() => undefined)));
    const labels = suites.flatMap((one) => one?.body.cases.map((each) => each.should_trigger));
    return labels.includes(false) && !labels.includes(undefined) ? written : [];
  }

  /** Reads what `usual` or `own` named, without listing the library again. */
  read(reference: string): Promise<Source<BaselineBody>> {
    const entry = this.baselines.find(({ id, file }) => reference === id || reference === file);
    return entry ? currentSource(BASELINES, entry) : BASELINES.readPath(reference);
  }

  private async written({ name, file }: Skill): Promise<string[]> {
    return (file ? await this.ownCases.of(file, name) : []).map((path) => this.withEdits(path));
  }

  /** A path means the file alone, so one that has been edited in the library goes by its id. */
  private withEdits(path: string): string {
    return this.baselines.find(({ divergedFrom }) => divergedFrom === path)?.id ?? path;
  }

  /** The ids of the baselines that were generated for it. */
  async generated({ id }: Skill): Promise<string[]> {
    const authors = await (this.authors ??= this.readAuthors());
    return this.baselines.filter((entry) => authors.get(entry) === id).map((entry) => entry.id);
  }

  private async readAuthors(): Promise<Map<LibraryEntry, string | undefined>> {
    const authors = new Map<LibraryEntry, string | undefined>();
    for (const entry of this.baselines) {
      const body = (await currentSource(BASELINES, entry).catch(() => undefined))?.body;
      if (body?.cases.some(({ should_trigger }) => should_trigger === undefined))
        authors.set(entry, body.source_skill?.id);
    }
    return authors;
  }
}

/** The baselines that one of these skills was last run on, or else the own cases or trigger set of one. */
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
  if (last) return last;
  for (const skill of skills) {
    const own = await (use === 'triggers' ? pairings.triggers(skill) : pairings.usual(skill, []));
    if (own.length > 0) return own;
  }
  return [];
}
