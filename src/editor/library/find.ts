import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { type Hit, type LibraryFilter, readPages, search, valuesOf } from '../../library';
import { openCases } from '../case-editor/baseline-files';
import { answered, dismissed } from '../dialogs';
import type { Host } from '../host';
import { EntryRow } from '../trees/library-rows';
import { open } from './manage';
import { allEntries, emptyLibrary } from './pick-entries';

const FACETS = { tags: t`Tag`, purpose: t`Purpose`, provider: t`Provider`, type: t`Type` } as const;

/** Searches as the user types, within the trees' filter. */
export async function find(host: Host): Promise<void> {
  const library = await host.library();
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { hit: Hit }>();
  const within = describeFilter(host.filter);
  Object.assign(picker, {
    title: t`Find in skills and cases${within && ` (${within})`}`,
    placeholder: t`Words, or a "phrase"`,
    busy: true,
  });
  const { entry, caseId, isRubric } = await new Promise<Hit>((resolve, reject) => {
    picker.onDidAccept(() => picker.activeItems[0] && resolve(picker.activeItems[0].hit));
    picker.onDidHide(() => reject(dismissed()));
    picker.show();
    readPages(library).then((pages) => {
      const list = (query: string): void => {
        picker.items = search(pages, query, host.filter).map((hit) => ({
          hit,
          label: oneLine(hit.title),
          description: placeOf(hit),
          detail: hit.excerpt,
          alwaysShow: true,
        }));
      };
      picker.busy = false;
      picker.onDidChangeValue(list);
      list(picker.value);
    }, reject);
  }).finally(() => picker.dispose());
  if (caseId) await openCases(host, entry, caseId);
  else if (isRubric) await openCases(host, entry, { rubric: true });
  else await open(host, { clicked: new EntryRow(entry), selected: [] });
}

function placeOf({ entry, caseId, isRubric }: Hit): string {
  if (caseId) return t`case in ${oneLine(entry.name)}`;
  return isRubric ? t`rubric of ${oneLine(entry.name)}` : entry.type;
}

export async function filter(host: Host): Promise<void> {
  const entries = await allEntries(await host.library());
  if (entries.length === 0) throw emptyLibrary();
  const facets = Object.keys(FACETS) as (keyof LibraryFilter)[];
  const choices = facets.flatMap((facet) =>
    valuesOf(entries, facet).map((value) => ({
      facet,
      value,
      label: oneLine(value),
      description: FACETS[facet],
      picked: [host.filter[facet]].flat().includes(value),
    })),
  );
  const options = {
    title: t`Filter skills and baselines`,
    placeHolder: t`Tick any tags, and at most one purpose, provider and type`,
    matchOnDescription: true,
  };
  const picked = await answered(
    vscode.window.showQuickPick(choices, { ...options, canPickMany: true }),
  );
  const ticked = (facet: keyof LibraryFilter): string[] =>
    picked.filter((choice) => choice.facet === facet).map(({ value }) => value);
  setFilter(host, {
    tags: ticked('tags'),
    purpose: ticked('purpose').at(-1),
    provider: ticked('provider').at(-1),
    type: ticked('type').at(-1),
  });
}

export function setFilter(host: Host, wanted: LibraryFilter): void {
  host.filter = wanted;
  void vscode.commands.executeCommand(
    'setContext',
    'assay.filtered',
    describeFilter(wanted) !== '',
  );
  host.refresh();
}

export function describeFilter({ tags = [], purpose, provider, type }: LibraryFilter): string {
  return oneLine([...tags, purpose, provider, type].filter(Boolean).join(', '));
}
