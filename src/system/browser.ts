import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Playwright from 'playwright-core';
import { AssayError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { builtFile } from './dist';
import { statOf } from './files';
import { onPath } from './on-path';
import { withScratch } from './scratch';

const ON_PATH = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
];
const ON_MACOS = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

const noBrowser = (message: string): AssayError =>
  new AssayError(
    'NO_BROWSER',
    message,
    t`Install Chrome, Edge or Chromium, or name one with --browser or the assay.tasks.browser setting.`,
  );

/** The browser that the user named, or else the first that is installed. */
export async function findBrowser(
  named: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap(
    (root) => root ?? [],
  );
  const found = await Promise.all((named ? [named] : ON_PATH).map((name) => onPath(name, env)));
  const others = named
    ? [named]
    : [...ON_MACOS, ...ON_WINDOWS.flatMap((path) => roots.map((root) => join(root, path)))];
  for (const path of [...found.flat(), ...others]) if ((await statOf(path))?.isFile()) return path;
  throw noBrowser(
    named
      ? t`${named} does not exist.`
      : t`A web project is verified in a browser, and none was found.`,
  );
}

/** Lends a page in a new profile, which can reach this origin and nothing else. */
export async function withPage<T>(
  {
    browser,
    origin,
    env,
    signal,
  }: { browser: string; origin: string; env: NodeJS.ProcessEnv; signal: AbortSignal },
  use: (page: Playwright.Page) => Promise<T>,
): Promise<T> {
  // It takes half a second to load, and finds its own files by their paths, so it is not bundled.
  const { chromium } = createRequire(import.meta.url)(
    builtFile('playwright', 'index.js'),
  ) as typeof Playwright;
  const { hostname, port, protocol } = new URL(origin);
  const place = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  return withScratch(async (profile) => {
    const context = await chromium
      .launchPersistentContext(profile, {
        executablePath: browser,
        env,
        // Unlike a filter on the page's requests, this also holds for redirects, sockets and workers.
        args: ['--no-proxy-server', `--host-resolver-rules=MAP ${place} ${place}, MAP * ~NOTFOUND`],
        // Chromium cannot use its sandbox as root.
        chromiumSandbox: process.getuid?.() !== 0,
        // A development server signs its own certificate.
        ignoreHTTPSErrors: true,
        acceptDownloads: false,
        ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
      })
      .catch((error: unknown) => {
        throw noBrowser(t`${browser} did not start: ${oneLine(messageOf(error), 300)}`);
      });
    const close = (): void => void context.close();
    signal.addEventListener('abort', close);
    try {
      return await use(context.pages()[0] ?? (await context.newPage()));
    } finally {
      signal.removeEventListener('abort', close);
      await context.close();
    }
  });
}
