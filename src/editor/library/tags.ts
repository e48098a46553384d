import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { listOf, oneLine, plural } from '../../base/text';
import {
  changeTags,
  findEntry,
  type LibraryEntry,
  planTagSuggestions,
  sameTag,
  type TagChange,
} from '../../library';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { notify } from '../messages';
import { EntryRow } from '../trees/library-rows';
import { type CommandTarget, entriesFor } from './pick-entries';

interface TagItem extends vscode.QuickPickItem {
  /** What Enter does. */
  changes?: TagChange[];
}

const button = (icon: string, tooltip: string): vscode.QuickInputButton => ({
  iconPath: new vscode.ThemeIcon(icon),
  tooltip,
});
const [REMOVE, REWORD, REJECT] = [
  button('trash', t`Remove`),
  button('edit', t`Reword and approve`),
  button('close', t`Reject`),
];
/** Tagging fewer than this costs a fraction of a cent, and is not worth a dialog. */
const QUOTED_FROM = 6;

export async function editTags(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  for (let entry of await entriesFor(host, target, { title: t`Edit tags` })) {
    for (let changes = await askForChanges(entry); changes; changes = await askForChanges(entry)) {
      const { meta } = await changeTags(library, entry, changes);
      entry = await findEntry(library, entry.kind, meta.id);
      host.refresh();
    }
  }
}

/** One step of the tag list; undefined when the user closes it. */
async function askForChanges(entry: LibraryEntry): Promise<TagChange[] | undefined> {
  const picker = vscode.window.createQuickPick<TagItem>();
  const list = (typed: string): void => void (picker.items = tagItems(entry, typed.trim()));
  Object.assign(picker, {
    title: t`Tags of ${oneLine(entry.name)}`,
    placeholder: t`Type to add a tag. Enter approves a suggestion. Escape closes.`,
  });
  list('');
  const choice = await new Promise<{ item: TagItem; button?: vscode.QuickInputButton } | undefined>(
    (resolve) => {
      picker.onDidChangeValue(list);
      picker.onDidAccept(() => {
        // Enter can come before the row for the typed tag is shown.
        const typed = picker.items.find(({ label }) => label === picker.value.trim());
        const item = picker.activeItems[0] ?? typed;
        if (item?.changes) resolve({ item });
      });
      picker.onDidTriggerItemButton(resolve);
      picker.onDidHide(() => resolve(undefined));
      picker.show();
    },
  ).finally(() => picker.dispose());

  if (!choice?.button) return choice?.item.changes;
  const value = choice.item.label;
  if (choice.button !== REWORD)
    return [{ action: choice.button === REMOVE ? 'remove' : 'reject', value }];
  const as = await vscode.window.showInputBox({ title: t`Reword the tag`, value });
  return as ? [{ action: 'approve', value, as }] : [];
}

function tagItems({ tags, pendingTags }: LibraryEntry, typed: string): TagItem[] {
  const approve = (value: string): TagChange => ({ action: 'approve', value });
  const isNew = typed !== '' && ![...tags, ...pendingTags].some((tag) => sameTag(tag, typed));
  return [
    ...(isNew
      ? [{ label: typed, description: t`add`, changes: [{ action: 'add' as const, value: typed }] }]
      : []),
    ...(pendingTags.length > 1
      ? [{ label: t`$(check-all) Approve all suggestions`, changes: pendingTags.map(approve) }]
      : []),
    ...pendingTags.map((label) => ({
      label,
      description: t`suggested`,
      buttons: [REWORD, REJECT],
      changes: [approve(label)],
    })),
    ...tags.map((label) => ({ label, iconPath: new vscode.ThemeIcon('tag'), buttons: [REMOVE] })),
  ];
}

export async function suggestTags(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const entries = await entriesFor(host, target, { title: t`Suggest tags`, many: true });
  const { value: found } = await runShortJob(
    host,
    (context, signal) => planTagSuggestions(context, library, entries, signal),
    entries.length < QUOTED_FROM ? 'never' : undefined,
  );
  host.refresh();

  const failed = found.filter(({ error }) => error && error.code !== 'CANCELLED');
  const rows = failed.map(({ entry }) => new EntryRow(entry));
  if (failed[0]?.error) {
    notify(
      'error',
      t`No tags for ${listOf(failed.map(({ entry }) => entry.name))}. ${failed[0].error.advice}`,
      [t`Retry`, 'assay.suggestTags', rows[0], rows],
    );
  }
  const tagged = await Promise.all(
    found
      .filter(({ tags }) => tags.length > 0)
      .map(async ({ entry }) => new EntryRow(await findEntry(library, entry.kind, entry.id))),
  );
  if (tagged.length === 1) await editTags(host, { clicked: tagged[0], selected: tagged });
  else if (tagged.length > 1)
    notify('info', t`Suggested tags for ${plural(tagged.length, 'item')} wait for review.`, [
      t`Review`,
      'assay.editTags',
      tagged[0],
      tagged,
    ]);
  else if (found.every(({ error }) => !error)) notify('info', t`The model suggested no new tags.`);
}
