import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';
import { tsImport } from 'tsx/esm/api';

const PAGES = ['dashboard', 'cases', 'overview', 'skill', 'report'];

// A quarter of the code that each start would parse: zod's translations, and encodings that are never read.
const UNUSED =
  /[/\\](zod.v4.locales.index\.js|iconv-lite.encodings.tables.(shiftjis|eucjp|cp949|cp950|big5-added)\.json)$/;
const withoutUnused = {
  name: 'without-unused',
  setup: (bundler) => bundler.onLoad({ filter: UNUSED }, () => ({ contents: '' })),
};

// These sources become bundles of their own. Whoever imports one gets a getter for each of its names,
// so it is loaded when one is first used.
const APART = {
  terminal: 'src/terminal/main.ts',
  editor: 'src/editor/activate.ts',
  ...Object.fromEntries(
    (await readdir('src/base/lazy')).map((file) => [
      `lazy/${basename(file, '.ts')}`,
      `src/base/lazy/${file}`,
    ]),
  ),
};
const loadedAtFirstUse = {
  name: 'loaded-at-first-use',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^\..*\/(main|activate|lazy\/[\w-]+)$/ },
      ({ path, resolveDir }) => {
        const name = Object.keys(APART).find(
          (one) => resolve(APART[one]) === resolve(resolveDir, `${path}.ts`),
        );
        return name && { namespace: 'apart', path: name };
      },
    );
    bundler.onLoad({ namespace: 'apart', filter: /./ }, async ({ path }) => {
      const options = { entryPoints: [APART[path]], format: 'esm', metafile: true, write: false };
      const [{ exports }] = Object.values((await build(options)).metafile.outputs);
      const loaded = `(bundle ??= require('./src/system/load-bundle.ts').loadBundle('${path}'))`;
      const getters = exports.map((name) => `get ${name}() { return ${loaded}.${name} }`);
      return { contents: `let bundle; module.exports = { ${getters.join()} };`, resolveDir: '.' };
    });
  },
};

const common = {
  plugins: [withoutUnused],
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
  build({
    ...node,
    entryPoints: {
      extension: 'src/extension.ts',
      assay: 'src/assay.ts',
      reader: 'src/editor/reader/thread.ts',
      confined: 'src/hooks/confined.ts',
      ...APART,
    },
    plugins: [withoutUnused, loadedAtFirstUse],
    external: ['vscode'],
    outdir: 'dist',
  }),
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
