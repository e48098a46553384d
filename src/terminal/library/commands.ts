import { basename, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { AssayError } from '../../base/errors';
import { estimateTokens, oneLine, plural, printable } from '../../base/text';
import { casesForJson, type NeedKind } from '../../formats';
import {
  appliedRubric,
  appliedToStored,
  BASELINES,
  catalogue,
  changesBetween,
  deleteStored,
  deletionWarning,
  type Details,
  editDetails,
  editText,
  faultyChecks,
  findEntry,
  importPaths,
  importSources,
  type KindName,
  type Library,
  type LibraryEntry,
  libraryKindOf,
  linkFile,
  markChanged,
  matches,
  overruleNeeds,
  parseBytes,
  peekSkill,
  planRestore,
  type ReadOptions,
  resolveSource,
  setArchived,
  SKILLS,
  type Source,
  splitReference,
  unlinkFile,
} from '../../library';
import { type Asset, discardDraft, listDrafts, listVersions } from '../../workspace';
import { confirm } from '../consent';
import { table, toTheMinute, withNotes } from '../layout';
import { type CommandReply, say } from '../output';
import { confirmWrites } from './confirm-writes';
import { appliedJson } from './rubric-text';
import { filterOf, type FilterOptions } from './search-command';
import { caseTable, entryJson, entryTable, missingNote, patchOf, tagsText } from './text';

/** What `assay skill` and `assay baseline` have in common. */
export class LibraryCommands {
  constructor(
    readonly library: Library,
    readonly kind: KindName,
  ) {}

  private get libraryKind(): ReturnType<typeof libraryKindOf> {
    return libraryKindOf(this.kind);
  }

  find(reference: string): Promise<LibraryEntry> {
    return findEntry(this.library, this.kind, reference);
  }

  /** The path `-` is standard input. */
  async import(paths: string[], options: ReadOptions & { name?: string }): Promise<CommandReply> {
    const { library, libraryKind } = this;
    const { items, warnings, failures } =
      paths.join() === '-'
        ? await importSources(library, libraryKind, [
            libraryKind.readText(await pipedText(), options.name, options),
          ])
        : await importPaths(library, libraryKind, paths, options);
    const [first] = items;
    if (options.name && first?.change === 'added' && items.length === 1)
      await editDetails(library, await this.find(first.asset.meta.id), options);

    const { entries } = await catalogue(library, this.kind);
    const rubrics = this.kind === 'baseline' ? await Promise.all(items.map(appliedToStored)) : [];
    const imported = items.flatMap(({ asset, change, version }, index) =>
      entries
        .filter(({ id }) => id === asset.meta.id)
        .map((entry) => ({ entry, change, version, applied: rubrics[index] })),
    );
    const problems = [...failures.map(({ message }) => message), ...warnings];
    const json =
      this.kind === 'baseline' && first
        ? (await this.show(`${first.asset.meta.id}@${first.version}`)).json
        : {};
    const lines = imported.flatMap(({ entry, change, version, applied }) => [
      oneLine(`${change}: ${entry.name} ${version} (${entry.id.slice(0, 8)})`),
      ...(applied ? [`  Rubric: ${applied.summary}`] : []),
    ]);
    return {
      json: {
        ...json,
        [`${this.kind}s`]: imported.map(({ entry, change, applied }) => ({
          ...entryJson(entry),
          change,
          applied_rubric: applied && appliedJson(applied),
        })),
        problems,
      },
      text: withNotes(lines.join('\n'), problems.slice(failures.length > 0 ? 1 : 0)),
      error: failures[0],
    };
  }

  async list(options: FilterOptions): Promise<CommandReply> {
    const { entries, broken } = await catalogue(this.library, this.kind);
    const shown = await markChanged(
      entries.filter(
        (entry) => (options.archived ?? !entry.archived) && matches(entry, filterOf(options)),
      ),
    );
    const problems = [...broken.map(({ problem }) => problem), ...shown.flatMap(missingNote)];
    const drafts = await this.drafts();
    const waiting = (drafts ?? []).map(
      (path) => `A draft waits for you to accept or delete it: ${path}`,
    );
    return {
      json: { [`${this.kind}s`]: shown.map(entryJson), drafts, problems },
      text: withNotes(shown.length > 0 ? entryTable(shown) : `No ${this.kind}s.`, [
        ...problems,
        ...waiting,
      ]),
    };
  }

  /** The paths of generated cases that wait for review. */
  private async drafts(): Promise<string[] | undefined> {
    return this.kind === 'baseline' ? listDrafts(this.library.workspace) : undefined;
  }

  async show(reference: string, options?: ReadOptions): Promise<CommandReply> {
    const { library } = this;
    if (this.kind === 'skill') {
      const source = await resolveSource(library, SKILLS, reference);
      const { content, files } = source.body;
      const facts = { content, files: Object.keys(files), tokens: estimateTokens(content) };
      return this.shown(
        source,
        facts,
        `about ${plural(facts.tokens, 'token')}`,
        printable(content),
      );
    }
    const source = await resolveSource(library, BASELINES, reference, options);
    const { body } = source;
    const applied = appliedRubric(body);
    // Reading a file reports its faulty checks, and reading a stored version does not.
    const faults = 'asset' in source.origin ? faultyChecks(body) : [];
    return this.shown(
      { ...source, warnings: [...faults, ...source.warnings, ...applied.warnings] },
      { ...body, cases: casesForJson(body.cases), applied_rubric: appliedJson(applied) },
      plural(body.cases.length, 'case'),
      `Rubric: ${applied.summary}\n\n${caseTable(body.cases)}`,
    );
  }

  private async shown(
    { name, description, type, origin, warnings, unmerged }: Source<unknown>,
    facts: object,
    size: string,
    body: string,
  ): Promise<CommandReply> {
    const place = 'asset' in origin ? origin.asset.meta.id : 'file' in origin ? origin.file : '';
    const found = await this.find(place).catch(() => undefined);
    const entry = found && unmerged ? { ...found, changed: true } : found;
    const version = 'version' in origin ? origin.version : (entry?.asset?.meta.version ?? null);
    const heading = oneLine(
      [
        name,
        version,
        (unmerged ?? 'file' in origin) && entry?.changed && 'changed',
        size,
        entry && tagsText(entry),
      ]
        .filter(Boolean)
        .join(' · '),
    );
    return {
      json: {
        [this.kind]: {
          id: null,
          description,
          type,
          ...(entry && entryJson(entry)),
          name,
          version,
          ...facts,
        },
        problems: warnings,
      },
      text: withNotes(`${heading}\n\n${body}`, warnings),
    };
  }

  async history(reference: string): Promise<CommandReply> {
    const entry = await this.find(reference);
    const { asset } = entry;
    const versions = (asset ? await listVersions(asset) : []).map(
      ({ version, updated_at = null, restored_from = null }) => ({
        version,
        updated_at,
        restored_from,
      }),
    );
    const text = table(
      [
        { title: 'Version', cell: ({ version }) => version },
        { title: 'Recorded (UTC)', cell: ({ updated_at }) => toTheMinute(updated_at ?? '') },
        {
          title: '',
          cell: ({ restored_from }) => (restored_from ? `restores ${restored_from}` : ''),
        },
      ],
      versions,
    );
    return {
      json: { versions },
      text: asset
        ? withNotes(text, missingNote(entry))
        : 'No version is recorded until it is first used.',
    };
  }

  /** With one reference, from that to the item as it is now. */
  async diff(from: string, to = splitReference(from).name): Promise<CommandReply> {
    const [before, after] = [
      await resolveSource(this.library, this.libraryKind, from),
      await resolveSource(this.library, this.libraryKind, to, { lenient: true }),
    ];
    const changes = changesBetween(this.libraryKind.kind, before.body, after.body);
    const patch = patchOf(changes, from, to);
    return {
      json: { files: changes.map(({ path }) => path), patch },
      text: printable(patch) || 'No difference.',
    };
  }

  async restore(reference: string, { yes }: { yes?: boolean }): Promise<CommandReply> {
    const [, name, version] = /^(.+)@(v\d+)$/.exec(reference) ?? [];
    if (!name || !version)
      throw new AssayError('BAD_USAGE', `Name the version to restore, as in ${reference}@v1.`);
    const plan = await planRestore(this.library, this.libraryKind, await this.find(name), version);
    const deleted = plan.overwrites ? await confirmWrites(plan, plan.overwrites, version, yes) : [];
    const reply = await this.changed(await plan.apply());
    return { ...reply, json: { ...reply.json, deleted } };
  }

  async edit(
    reference: string,
    details: Details & { notNeeded?: NeedKind[]; file?: string; text?: string },
  ): Promise<CommandReply> {
    const { library } = this;
    const { file, text, notNeeded } = details;
    // A new file or text may bring a new name.
    const { id } = await this.find(reference);
    if (file === 'none') await unlinkFile(library, await this.find(id));
    else if (file !== undefined) await linkFile(library, await this.find(id), file);
    if (text !== undefined) {
      const content = text === '-' ? await pipedText() : (await peekSkill(text)).content;
      await editText(library, await this.find(id), content);
    }
    if (notNeeded) await overruleNeeds(library, await this.find(id), notNeeded);
    return this.changed(await editDetails(library, await this.find(id), details));
  }

  async archive(reference: string, archived: boolean): Promise<CommandReply> {
    return this.changed(await setArchived(this.library, await this.find(reference), archived));
  }

  async delete(reference: string, { yes }: { yes?: boolean }): Promise<CommandReply> {
    const draft = (await this.drafts())?.find(
      (path) => path === resolve(reference) || basename(path) === reference,
    );
    if (draft) {
      await confirm(`Discard the draft ${basename(draft)}?`, yes);
      await discardDraft(draft);
      return { json: { deleted: draft }, text: 'Discarded the draft.' };
    }
    const { broken } = await catalogue(this.library, this.kind);
    const damaged = broken.find(({ dir }) => basename(dir) === reference);
    const entry = damaged ? undefined : await this.find(reference);
    const name = entry?.name ?? reference;
    if (entry) say(deletionWarning(entry));
    await confirm(`Delete "${name}"?`, yes);
    await deleteStored(this.library, damaged ?? entry?.asset);
    return { json: { deleted: entry?.id ?? reference }, text: oneLine(`Deleted ${name}.`) };
  }

  /** The item after a change. */
  async changed({ meta }: Asset): Promise<CommandReply> {
    const entry = await this.find(meta.id);
    return { json: { [this.kind]: entryJson(entry) }, text: entryTable([entry]) };
  }
}

async function pipedText(): Promise<string> {
  return parseBytes('The input', 'text', await buffer(process.stdin), (value) => ({
    value,
    problems: [],
  })).text;
}
