// Makes the README fit to be the extension's page. VS Code and the Marketplace show that page with no
// base address, and VS Code drops the target of every image that is not on the web, data: included.
import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';

/** By a remote's host: its site, and what comes between a project and "blob". Other hosts' layouts are unknown. */
const SITES = new Map([
  ['github.com', ['github.com', '']],
  ['ssh.github.com', ['github.com', '']],
  ['gitlab.com', ['gitlab.com', '/-']],
  ['altssh.gitlab.com', ['gitlab.com', '/-']],
]);

/** Only a known site and a plain path are kept, so no credential in the remote's URL can get through. */
export function addressOf(remote) {
  const url = remote.includes('://') ? remote : `ssh://${remote.replace(/:\/?(?=[^:]*$)/, '/')}`;
  if (!remote.includes(':') || !URL.canParse(url)) return undefined;
  const { protocol, hostname, pathname } = new URL(url);
  const [site, infix] = SITES.get(hostname.toLowerCase().replace(/^www\./, '')) ?? [];
  const project = pathname.replace(/(\.git)?\/*$/, '');
  if (!site || protocol === 'file:' || !/^(\/[\w.-]+){2,}$/.test(project)) return undefined;
  return `https://${site}${project}${infix}`;
}

/** Where the files of `cwd` are on the web, or undefined if no remote says. */
export function baseOf(cwd) {
  const git = (...args) => spawnSync('git', args, { cwd, encoding: 'utf8' }).stdout?.trim() ?? '';
  // Empty in a copy that only lies inside some other project's repository.
  const readme = git('ls-files', '--full-name', 'README.md');
  if (!readme) return undefined;
  const tracked = git('config', `branch.${git('branch', '--show-current')}.remote`);
  for (const name of new Set([tracked, 'origin', ...git('remote').split('\n')].filter(Boolean))) {
    const address = addressOf(git('remote', 'get-url', name));
    if (!address) continue;
    // A commit keeps the page true to this package, but has an address only once it is pushed.
    const isPushed = git('for-each-ref', '--contains', 'HEAD', `refs/remotes/${name}`) !== '';
    const folder = posix.join(isPushed ? git('rev-parse', 'HEAD') : 'HEAD', posix.dirname(readme));
    return { links: `${address}/blob/${folder}`, images: `${address}/raw/${folder}`, isPushed };
  }
  return undefined;
}

const CODE = /^ *(?<fence>```+|~~~+)[^]*?^ *\k<fence>|`[^`\n]+`/;
const LINK =
  /(?<bang>!?)\[(?<text>(?:[^[\]]|\[[^\]]*\])*)\]\((?<target>[^\s)]+)(?<title> "[^"]*")?\)/;
const CODE_OR_LINK = new RegExp(`${CODE.source}|${LINK.source}`, 'gm');
const NOT_A_FILE = /^([a-z][\w+.-]*:|#|\/\/)/i;

/** With no `base`, a picture is left out, and a link becomes its words and the file's path. */
export function pageOf(readme, base) {
  return readme.replace(CODE_OR_LINK, (all, ...rest) => {
    const { bang, text, target, title = '' } = rest.at(-1);
    if (!target) return all;
    const words = pageOf(text, base);
    if (NOT_A_FILE.test(target)) return `${bang}[${words}](${target}${title})`;
    const path = posix.join('.', target);
    if (base) return `${bang}[${words}](${bang ? base.images : base.links}/${path}${title})`;
    if (bang || !words) return '';
    const file = path.replace(/#.*/, '');
    return words.includes(file) ? words : `${words} (\`${file}\`)`;
  });
}
