import * as vscode from 'vscode';
import { t } from '../base/l10n';
import {
  asText,
  changesBetween,
  type LibraryEntry,
  libraryKindOf,
  resolveSource,
} from '../library';
import { safeName } from '../workspace';
import type { Host } from './host';
import { notify } from './messages';
import { showPairs } from './show-text';

const SCHEME = 'assay-version';

type Item = Pick<LibraryEntry, 'kind' | 'id' | 'name'>;

/** Stored versions open read-only: an edit there would change a version without a trace. */
export function registerVersionDocuments(host: Host): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async ({ query }) => {
      const [kind, reference, file] = JSON.parse(query) as [LibraryEntry['kind'], string, string];
      const libraryKind = libraryKindOf(kind);
      const { body } = await resolveSource(await host.library(), libraryKind, reference);
      return asText(libraryKind.kind.toFiles(body, { id: '', version: '' })[file]);
    },
  });
}

export function versionUri(
  { kind, id, name }: Item,
  version: string,
  file = libraryKindOf(kind).kind.mainFile,
): vscode.Uri {
  const main = `${safeName(name)} ${version}.${kind === 'skill' ? 'md' : 'json'}`;
  const path = `/${file.startsWith('files/') ? `${version}/${file.slice('files/'.length)}` : main}`;
  return vscode.Uri.from({
    scheme: SCHEME,
    path,
    query: JSON.stringify([kind, `${id}@${version}`, file]),
  });
}

/** Two versions in the editor's own diff: one file, or all that differ. */
export async function showDifference(
  host: Host,
  item: Item,
  from: string,
  to: string,
): Promise<void> {
  const [library, libraryKind] = [await host.library(), libraryKindOf(item.kind)];
  const [before, after] = await Promise.all(
    [from, to].map((version) => resolveSource(library, libraryKind, `${item.id}@${version}`)),
  );
  const pairs = changesBetween(libraryKind.kind, before?.body, after?.body).map(({ path }) => [
    versionUri(item, from, path),
    versionUri(item, to, path),
  ]);
  if (pairs.length === 0) notify('info', t`${from} and ${to} of ${item.name} are the same.`);
  else await showPairs(`${item.name}: ${from} ↔ ${to}`, pairs);
}
