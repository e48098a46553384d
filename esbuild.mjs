import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { tsImport } from 'tsx/esm/api';

const PAGES = ['dashboard', 'cases', 'overview', 'report'];

// A quarter of the code that each start would parse: zod's translations, and encodings that are never read.
const UNUSED =
  /[/\\](zod.v4.locales.index\.js|iconv-lite.encodings.tables.(shiftjis|eucjp|cp949|cp950|big5-added)\.json)$/;
const withoutUnused = {
  name: 'without-unused',
  setup: (bundler) => bundler.onLoad({ filter: UNUSED }, () => ({ contents: '' })),
};

// Each is large and seldom needed, so it is a file of its own, which the other bundles share.
const SHARED = ['jschardet', 'unpdf', '@secretlint/secretlint-rule-preset-recommend'];
const sharedLibraries = {
  name: 'shared-libraries',
  setup: (bundler) =>
    bundler.onResolve({ filter: new RegExp(`^(${SHARED.join('|')})$`) }, ({ kind, path }) =>
      kind === 'entry-point' ? undefined : { path: `./${basename(path)}.js`, external: true },
    ),
};

const common = {
  plugins: [withoutUnused, sharedLibraries],
  bundle: true,
  minify: true,
  metafile: true,
  legalComments: 'none',
  logLevel: 'warning',
};
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  // An import() of one of our own CommonJS bundles would find none of its names.
  supported: { 'dynamic-import': false },
  // jsonc-parser's `main` is a UMD build that cannot be bundled.
  mainFields: ['module', 'main'],
  // ES modules among the dependencies pass this to createRequire, which takes a path too.
  define: { 'import.meta.url': '__filename' },
};

await rm('dist', { recursive: true, force: true });
const builds = await Promise.all([
  build({ ...node, entryPoints: ['src/extension.ts'], outdir: 'dist', external: ['vscode'] }),
  build({ ...node, entryPoints: ['src/assay.ts'], outdir: 'dist' }),
  ...SHARED.map((name) =>
    build({ ...node, entryPoints: { [basename(name)]: name }, outdir: 'dist' }),
  ),
  build({ ...node, entryPoints: ['src/hooks/confined.ts'], outdir: 'dist' }),
  build({ ...node, entryPoints: { reader: 'src/editor/reader/thread.ts' }, outdir: 'dist' }),
  build({
    ...common,
    entryPoints: Object.fromEntries(PAGES.map((page) => [page, `webview-ui/${page}/main.tsx`])),
    // A report is one file, so its font goes inside.
    loader: { '.ttf': 'dataurl' },
    outdir: 'dist/webview',
    target: 'es2022',
  }),
]);
// The sources are ES modules, but VS Code loads extensions as CommonJS.
await writeFile('dist/package.json', '{ "type": "commonjs" }\n');
for (const file of ['codicon.css', 'codicon.ttf']) {
  await cp(`node_modules/@vscode/codicons/dist/${file}`, `dist/webview/${file}`);
}

// playwright-core finds its own files by their paths, so the few that drive a browser are copied.
const PLAYWRIGHT =
  /^(|\/lib|\/(index\.js|(package|browsers)\.json|LICENSE|NOTICE|Third\w+\.txt)|\/lib\/(bootstrap|coreBundle|utilsBundle|package)\.js(\.LICENSE)?)$/;
await cp('node_modules/playwright-core', 'dist/playwright', {
  recursive: true,
  filter: (path) => PLAYWRIGHT.test(path.replaceAll('\\', '/').split('playwright-core')[1]),
});

const { casesJsonSchema } = await tsImport('./src/formats/case-schema.ts', import.meta.url);
await writeFile('dist/cases.schema.json', JSON.stringify(casesJsonSchema(), null, 2));

// Bundling a package obliges us to ship its licence.
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
const notices = new Map();
for (const folder of new Set([...folders.sort(), 'node_modules/@vscode/codicons'])) {
  const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? await readFile(`${folder}/${file}`, 'utf8') : license;
  notices.set(text, [...(notices.get(text) ?? []), name]);
}
const sections = [...notices].map(([text, names]) => `${names.join(', ')}\n\n${text}`);
await writeFile('dist/third-party-notices.txt', sections.join(`\n${'-'.repeat(80)}\n`));
