import { lstat, readdir, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { ifPresent, namesIn } from '../files';
import { git } from '../git';

/** Settings that name no program and no other file. */
const HARMLESS =
  /^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|checkstat|trustctime)|extensions\.objectformat|user\.(name|email)|remote\..+\.(url|fetch)|branch\..+\.(remote|merge))\n/;
/** They lead to other settings, or run when the repository is only looked at. */
const ARMED = [
  'commondir',
  'config.worktree',
  'hooks/post-index-change',
  'hooks/reference-transaction',
];

/**
 * Claude Code runs git in an agent's folder outside any sandbox. This takes out of the folder's
 * repositories whatever would make that git start a program.
 */
export async function disarmRepositories(root: string): Promise<void> {
  const folders = [root];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.name.toLowerCase() !== '.git') {
        if (entry.isDirectory()) folders.push(path);
      } else if (entry.isDirectory()) await disarm(path);
      else await rm(path);
    }
  }
}

async function disarm(gitDir: string): Promise<void> {
  const [config, hooks] = [join(gitDir, 'config'), join(gitDir, 'hooks')];
  if ((await ifPresent(lstat(hooks)))?.isSymbolicLink()) await rm(hooks);
  const samples = (await namesIn(hooks)).filter((name) => name.endsWith('.sample'));
  for (const path of [...ARMED, ...samples.map((name) => `hooks/${name}`)])
    await ifPresent(rm(join(gitDir, path), { force: true, recursive: true }));

  const edit = (...args: string[]): Promise<Buffer> =>
    git(sep, ['config', '--file', config, ...args]);
  const isFile = (await ifPresent(lstat(config)))?.isFile();
  const listed = isFile ? await edit('--list', '--null').then(String, () => undefined) : undefined;
  const entries = listed?.split('\0').filter(Boolean);
  if (entries?.every((entry) => HARMLESS.test(entry))) return;
  await rm(config, { force: true, recursive: true });
  for (const entry of entries?.filter((one) => HARMLESS.test(one)) ?? []) {
    const [key = '', ...value] = entry.split('\n');
    await edit('--add', '--', key, value.join('\n'));
  }
}
