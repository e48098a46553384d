// The layers of docs/architecture.md, top first. Each may import only those after it.
const LAYERS = [
  'editor',
  'terminal',
  'jobs',
  'tasks',
  'playground',
  'doctor',
  'reports',
  'own-work',
  'improve',
  'triggers',
  'audit',
  'compare',
  'hooks',
  'library',
  'grading',
  'runner',
  'claude',
  'memory',
  'workspace',
  'system',
  'formats',
  'stats',
  'simulator',
  'base',
];
const within = (...layers) => `^src/(${layers.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('unlisted-layer', {}, { path: '^src/', pathNot: within(...LAYERS) }),
    ...LAYERS.slice(1).map((layer, index) =>
      forbid(
        `${layer}-imports-upward`,
        { path: within(layer) },
        { path: within(...LAYERS.slice(0, index + 1)) },
      ),
    ),
    forbid('front-ends-are-apart', { path: within('editor') }, { path: within('terminal') }),
    forbid(
      'front-ends-use-entry-points',
      // A page's protocol names only the types that the page shares.
      { path: within('editor', 'terminal'), pathNot: '/protocol\\.ts$' },
      {
        path: '^src/',
        pathNot: [within('editor', 'terminal', 'base'), '^src/[\\w-]+/index\\.ts$'],
      },
    ),
    forbid(
      'vscode-only-in-editor',
      { pathNot: [within('editor'), '^src/extension\\.ts$'] },
      { path: '^vscode$|@types/vscode/' },
    ),
    forbid(
      'simulator-only-from-front-ends',
      { pathNot: within('editor', 'terminal', 'simulator') },
      { path: within('simulator') },
    ),
    forbid(
      'processes-only-in-system',
      { pathNot: within('system') },
      { path: '^child_process$|/cross-spawn/' },
    ),
    forbid(
      'model-only-through-runner',
      { pathNot: within('runner', 'claude') },
      { path: '^src/claude/(call|agent/run)\\.ts$' },
    ),
    forbid(
      'pure-layers-do-no-io',
      { path: within('formats', 'stats', 'base') },
      { dependencyTypes: ['core'], pathNot: '^(buffer|crypto|path|util|vm)$' },
    ),
    forbid(
      'webview-shares-only-protocol-and-words',
      { path: '^webview-ui/' },
      {
        path: '^src/',
        pathNot:
          '^src/(editor/[\\w-]+/protocol|base/(case-text|case-titles|l10n|terms|text))\\.ts$',
      },
    ),
    forbid('host-never-imports-webview', { path: '^src/' }, { path: '^webview-ui/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
