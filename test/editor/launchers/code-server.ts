import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { guard } from '../../../src/system/watchdog';
import { folder as newFolder, until } from '../../support/files';
import { launchChromium } from '../../support/chromium';

const VERSION = process.env.CODE_SERVER_VERSION ?? '4.114.0';
const PREFIX = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  'skill-assay',
  `code-server-${VERSION}`,
);
const COMPLETE = join(PREFIX, '.complete');
const onPath = (name) => which.sync(name, { nothrow: true });

export const canUseCodeServer = () =>
  existsSync(COMPLETE) || (process.platform === 'linux' && onPath('micromamba') !== null);

function installCodeServer() {
  if (existsSync(COMPLETE)) return;
  if (!onPath('micromamba')) {
    throw new Error(
      'code-server is not installed. Install micromamba, or set TEST_EDITOR=desktop.',
    );
  }
  console.log(`Installing code-server ${VERSION} from conda-forge into ${PREFIX}`);
  rmSync(PREFIX, { recursive: true, force: true });
  execFileSync(
    'micromamba',
    ['create', '-y', '-q', '-p', PREFIX, '-c', 'conda-forge', `code-server=${VERSION}`],
    { stdio: 'inherit' },
  );
  writeFileSync(COMPLETE, '');
}

/** The tests need themes, some languages, the checking of JSON and the lenses on a conflict. The rest would load in each window. */
const BUILT_IN = [
  ...['theme-defaults', 'theme-seti', 'json-language-features', 'merge-conflict'],
  ...['javascript', 'json', 'log', 'markdown-basics', 'prompt-basics', 'yaml'],
];

function builtInExtensions() {
  const [all, some] = [join(PREFIX, 'share/code-server/lib/vscode/extensions'), newFolder()];
  for (const name of BUILT_IN)
    if (existsSync(join(all, name))) symlinkSync(join(all, name), join(some, name));
  return some;
}

/** Runs in the page. With no GPU, the editor's progress bars and spinners keep a core busy. */
function stopAnimations() {
  const sheet = new globalThis.CSSStyleSheet();
  sheet.replaceSync('.progress-bit, .codicon, .codicon::before { animation: none !important }');
  globalThis.document.adoptedStyleSheets.push(sheet);
}

/** VS Code in a browser, for machines that cannot download the desktop build. */
export async function launchCodeServer({
  folder,
  profileArgs,
  editorArgs,
  installArgs,
  env,
  viewport,
  locale,
}) {
  installCodeServer();
  // Not bin/code-server: that wrapper takes whichever node is on PATH.
  const node = join(PREFIX, 'bin/node');
  const common = [join(PREFIX, 'share/code-server/out/node/entry.js'), ...profileArgs];
  const options = { env: { ...env, EXTENSIONS_GALLERY: '{}' } };
  if (installArgs.length > 0) execFileSync(node, [...common, ...installArgs], options);

  const quiet = [
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    '--ignore-last-opened',
    ...['--builtin-extensions-dir', builtInExtensions()],
  ];
  const server = spawn(
    node,
    [...common, '--bind-addr', '127.0.0.1:0', '--auth', 'none', ...quiet, ...editorArgs],
    {
      ...options,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const release = guard(server.pid);
  let output = '';
  server.stdout.on('data', (chunk) => (output += chunk));
  const url = await until(() => /listening on (http:\S+)/.exec(output)?.[1]);

  const browser = await launchChromium();
  const page = await browser.newPage({
    viewport,
    permissions: ['clipboard-read', 'clipboard-write'],
    reducedMotion: 'reduce',
    // Or else each window would begin by compressing 16 MB of script.
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
  });
  await page.addInitScript(stopAnimations);
  // A language pack cannot be had offline, so the workbench is told its language as a pack would tell it.
  if (locale) await page.addInitScript((id) => (globalThis._VSCODE_NLS_LANGUAGE = id), locale);
  const kind = folder?.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(folder ? `${url}?${kind}=${encodeURIComponent(folder)}` : `${url}?ew=true`);
  return {
    page,
    close: async () => {
      await browser.close();
      const exited = once(server, 'exit');
      process.kill(-server.pid, 'SIGKILL');
      await exited;
      release();
    },
  };
}
