import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { editText, findEntry, type LibraryEntry, SKILLS, storedSource } from '../../library';
import { type Asset, safeName } from '../../workspace';
import type { Host } from '../host';
import { registerStoredFiles } from '../stored-files';

export const STORED_SKILL_SCHEME = 'assay-skill';

export function storedSkillUri({ id, name }: LibraryEntry): vscode.Uri {
  return vscode.Uri.from({ scheme: STORED_SKILL_SCHEME, path: `/${safeName(name)}.md`, query: id });
}

/** Shows a skill that follows no file as one, and makes each save of it a new version. */
export function registerStoredSkills(host: Host): vscode.Disposable {
  const entryOf = async (uri: vscode.Uri): Promise<LibraryEntry & { asset: Asset }> => {
    const entry = await findEntry(await host.library(), 'skill', uri.query).catch(() => undefined);
    if (!entry?.asset) throw vscode.FileSystemError.FileNotFound(uri);
    return { ...entry, asset: entry.asset };
  };
  return registerStoredFiles(host, {
    scheme: STORED_SKILL_SCHEME,
    read: async (uri) => {
      const { asset } = await entryOf(uri);
      const { body } = await storedSource(SKILLS, asset, asset.meta.version);
      return { asset, content: Buffer.from(body.content) };
    },
    write: async (uri, content) =>
      editText(await host.library(), await entryOf(uri), Buffer.from(content).toString()),
    refusal: t`Use the Skills view for this.`,
  });
}
