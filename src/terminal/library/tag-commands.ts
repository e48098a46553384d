import { oneLine } from '../../base/text';
import {
  catalogue,
  changeTags,
  type LibraryEntry,
  planTagSuggestions,
  type TagChange,
  withoutSuggestions,
} from '../../library';
import { runShortJob } from '../jobs/execute';
import { withNotes } from '../layout';
import type { RunOptions } from '../options';
import type { CommandReply } from '../output';
import type { LibraryCommands } from './commands';

export type TagOptions = Partial<Record<TagChange['action'], string[]>> & { approveAll?: boolean };

export async function tag(
  commands: LibraryCommands,
  references: string[],
  options: TagOptions,
): Promise<CommandReply> {
  const replies: CommandReply[] = [];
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
    const asset = await changeTags(commands.library, entry, [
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
): Promise<CommandReply> {
  const { library, kind } = commands;
  const entries: LibraryEntry[] =
    references.length > 0
      ? await Promise.all(references.map((name) => commands.find(name)))
      : await withoutSuggestions((await catalogue(library, kind)).entries);
  if (entries.length === 0)
    return { json: { suggestions: [] }, text: `Every ${kind} has had its suggestions.` };
  const { value: found, stop } = await runShortJob(options, 'auto_tag', (context, signal) =>
    planTagSuggestions(context, library, entries, signal),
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
      `Approve them before you filter by them: assay ${kind} tag <name> --approve-all`,
    ]),
    error: stop ?? found.find(({ error }) => error)?.error,
  };
}
