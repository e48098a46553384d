import { oneLine } from '../base/text';
import { catalogue, type Entry } from '../library/catalogue';
import { shelfOf } from '../library/shelves';
import { planTagSuggestions, withoutSuggestions } from '../library/suggest-tags';
import { changeTags, type TagChange } from '../library/tags';
import { runErrand } from './execute';
import type { LibraryCommands } from './library-commands';
import { withNotes } from './library-text';
import { labOf, type RunOptions } from './options';
import type { Reply } from './output';

export type TagOptions = Partial<Record<TagChange['action'], string[]>> & { approveAll?: boolean };

export async function tag(
  commands: LibraryCommands,
  references: string[],
  options: TagOptions,
): Promise<Reply> {
  const replies: Reply[] = [];
  for (const reference of references) {
    const entry = await commands.find(reference);
    const simple = (['add', 'remove', 'reject'] as const).flatMap((action) =>
      (options[action] ?? []).map((value) => ({ action, value })),
    );
    // "old=new" rewords a suggestion as it is approved.
    const approvals = (options.approve ?? [])
      .map((text) => text.split('='))
      .map(([value = '', as]) => ({ action: 'approve' as const, value, as }));
    const named = [...simple, ...approvals];
    const rest = options.approveAll
      ? entry.pendingTags.filter((value) => !named.some((change) => change.value === value))
      : [];
    const asset = await changeTags(commands.library, shelfOf(entry.kind), entry, [
      ...named,
      ...rest.map((value) => ({ action: 'approve' as const, value })),
    ]);
    replies.push(await commands.changed(asset));
  }
  const [first] = replies;
  return first && replies.length === 1 ? first : commands.list({});
}

/** With no names, those that have had no suggestions, or whose last call failed. */
export async function suggestTags(
  commands: LibraryCommands,
  references: string[],
  options: RunOptions,
): Promise<Reply> {
  const { library, kind } = commands;
  const entries: Entry[] =
    references.length > 0
      ? await Promise.all(references.map((name) => commands.find(name)))
      : await withoutSuggestions((await catalogue(library, kind)).entries);
  if (entries.length === 0)
    return { json: { suggestions: [] }, text: `Every ${kind} has had its suggestions.` };
  const { value: found, stop } = await runErrand(
    labOf(options, 'auto_tag'),
    options,
    (lab, signal) => planTagSuggestions(lab, library, entries, signal),
  );
  const lines = found.map(({ entry, tags, error }) =>
    oneLine(
      `${entry.name}: ${error ? `failed (${error.code})` : tags.join(', ') || 'nothing new'}`,
    ),
  );
  return {
    json: {
      suggestions: found.map(({ entry, tags, error }) => ({
        id: entry.id,
        name: entry.name,
        tags,
        error: error?.code ?? null,
      })),
    },
    text: withNotes(lines.join('\n'), [
      `They filter once approved: assay ${kind} tag <name> --approve-all`,
    ]),
    error: stop ?? found.find(({ error }) => error)?.error,
  };
}
