import { matcherOf } from '../../grading/execution/restore';

/** `setting` decides how tests are run, and `other` is prose or housekeeping. */
export type FileRole = 'test' | 'setting' | 'code' | 'other';

/** A name such as run-test.js or test-runner.ts is as often code, unless its place says otherwise. */
const NAMED_AS_TESTS = [
  '**/*{.,_}{test,spec,test-d}.*',
  '**/test_*.{py,rb,sh}',
  'test{_,-}*.{js,cjs,mjs,ts}',
  '**/{test,tests}.{py,js,cjs,mjs,ts,sh}',
];
const TESTS = [
  '**/{test,tests,spec,specs,e2e,testdata,__tests__,__mocks__,__snapshots__}/**',
  ...NAMED_AS_TESTS,
  '**/conftest.py',
];
const SETTINGS = [
  '**/{package.json,tsconfig*.json,setupTests.*,Makefile,GNUmakefile,justfile}',
  '**/{ava,babel,cypress,jest,karma,playwright,vite,vitest}.{config,conf,setup,workspace}.*',
  '**/.{babelrc,c8rc,coveragerc,mocharc,npmrc,nycrc,rspec,swcrc,taprc,yarnrc}*',
  '**/{pyproject.toml,setup.cfg,tox.ini,noxfile.py,{,.}pytest.{ini,toml}}',
  // Python would load these in place of the test runner, or before it.
  '{,src/,lib/}{pytest,unittest,sitecustomize,usercustomize}{.py,.pyc,/**}',
  '**/*.{dist,egg}-info/**',
];
const OTHERS = [
  '**/*.{md,mdx,rst,adoc,lock}',
  '{doc,docs,changelog.d,.*}/**',
  '**/.*',
  '**/{CHANGELOG,CHANGES,HISTORY,NEWS,AUTHORS,CONTRIBUTORS,LICENSE,README}{,.txt}',
  '**/{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,go.sum,requirements*.txt}',
];

/** What an agent could change to make tests pass without doing the work. */
export const PROTECTED = [...TESTS, ...SETTINGS];

const [isTest, isSetting, isOther] = [matcherOf(TESTS), matcherOf(SETTINGS), matcherOf(OTHERS)];
const isNamedAsTest = matcherOf([
  ...NAMED_AS_TESTS,
  '**/{test-*,*-test,*-spec}.{js,cjs,mjs,ts}',
  '**/{test,__tests__}/*.{js,cjs,mjs,ts}',
]);

/** `scripts` are the repository's files that the test command runs. */
export function roleOf(path: string, scripts: readonly string[] = []): FileRole {
  if (isTest(path)) return 'test';
  if (isSetting(path) || scripts.includes(path)) return 'setting';
  return isOther(path) ? 'other' : 'code';
}

/** Whether a test runner can be given it, unlike a fixture or a snapshot. */
export const isRunnableTest = (path: string): boolean =>
  isNamedAsTest(path) && !/\.(snap|json|ya?ml|txt|md)$|\.test-d\./.test(path);
