import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { AssetKind } from '../../workspace/asset-kinds';
import { type Asset, readAsset, sameBody, updateAsset, versionDir } from '../../workspace/assets';
import type { Workspace } from '../../workspace/workspace';
import type { Source } from '../source';

/**
 * The version that holds a source from the library, which from now on never changes. Until then
 * Auto Save could still add to it, or it was a merge that had not been stored.
 */
export async function pinVersion<Body>(
  workspace: Workspace,
  kind: AssetKind<Body>,
  { name, body, unmerged }: Source<Body>,
  seen: { asset: Asset; version: string },
): Promise<{ asset: Asset; version: string }> {
  if (!unmerged && !seen.asset.meta.auto_saved) return seen;
  const asset = await readAsset(seen.asset.dir);
  const version = unmerged ? asset.meta.version : seen.version;
  if (!sameBody(kind, await kind.read(await versionDir(asset, version)), body))
    throw new AssayError('BAD_USAGE', t`"${name}" has changed since it was read.`, t`Try again.`);
  if (!asset.meta.auto_saved || version !== asset.meta.version) return { asset, version };
  return { asset: await updateAsset(workspace, kind, asset, { auto_saved: undefined }), version };
}
