import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { listOf, plural } from '../base/text';
import { groupBy, unique } from '../base/values';
import type { Attachment } from '../formats/case';
import { type ExecutableCheck, isExecutable, testsCode } from '../formats/checks/kinds';
import { filesKey } from '../formats/packs';
import {
  commandLine,
  type Execution,
  Executor,
  listingOf,
  onOneLine,
} from '../grading/execution/executor';
import { runsCode } from '../grading/score';
import type { Work } from '../grading/work';
import { assertHooksRunnable } from '../hooks/set';
import type { RunContext } from '../runner/context';
import type { Commands } from '../runner/job';
import {
  type Grant,
  grantsOf,
  hookSetsOf,
  keyOf,
  listingOfGrants,
  outsideLinksOf,
} from './agent/powers';
import type { Design, Trial } from './design';
import type { SetUp } from './folder/case-folders';

export type Execute = (
  check: ExecutableCheck,
  trial: Trial,
  answer: string,
  work?: Work,
) => Promise<Execution>;

/** A case's set-up and hosts take effect only in agent mode. */
function surroundingsIn({ agent, trials }: Design): { setUps: Trial[]; hosts: string[] } {
  const all = agent ? trials : [];
  return {
    setUps: all.filter(({ testCase }) => testCase.setup),
    hosts: unique(all.flatMap(({ testCase }) => testCase.network ?? [])).sort(),
  };
}

/** What must be allowed before any answer is bought. */
function grantKeysOf(design: Design): unknown[] {
  const { setUps, hosts } = surroundingsIn(design);
  return [
    ...grantsOf(design).map(keyOf),
    ...setUps.map(({ testCase: { setup, files }, repository }) => [
      setup,
      filesKey(files),
      repository?.commit,
    ]),
    ...hosts,
    ...outsideLinksOf(design),
  ];
}

export const needsGrants = (design: Design): boolean => grantKeysOf(design).length > 0;

function digestOf(design: Design): string {
  const runs = design.trials
    .filter(runsCode)
    .map(({ checks, testCase }) => [
      checks.filter(isExecutable),
      testCase.input,
      filesKey(testCase.files),
    ]);
  return hashOf(runs, ...grantKeysOf(design));
}

/** Undefined when the run would execute nothing, and reach nothing. */
export async function commandsOf(
  context: RunContext,
  design: Design,
): Promise<Commands | undefined> {
  const { trials } = design;
  const checks = trials.flatMap((trial) => trial.checks.filter(isExecutable));
  if (checks.length === 0 && !needsGrants(design)) return undefined;
  const grants = grantsOf(design);
  const { setUps, hosts } = surroundingsIn(design);
  await Promise.all(hookSetsOf(design).map((set) => assertHooksRunnable(set, context.cli.env)));
  const executor = await Executor.open(context.cli.env);
  const missing = await Promise.all(checks.map((check) => executor.missing(check)));
  const programs = unique(missing.filter((program) => program !== undefined));
  const linesOf = (some: Grant[]): string[] => unique(some.map(({ line }) => line));
  const counted = (lines: string[], count: (times: number) => string): string[] =>
    groupBy(lines, (line) => line).map((same) => `${same[0] ?? ''} (${count(same.length)})`);
  const access = [...hosts.map((host) => t`the host ${host}`), ...outsideLinksOf(design)];
  return {
    digest: digestOf(design),
    lines: [
      ...counted(
        setUps.map(({ testCase }) => onOneLine(testCase.setup ?? '')),
        (times) => t`sets up ${plural(times, 'case')}`,
      ),
      ...counted(checks.map(commandLine), (times) => plural(times, 'check')),
      ...linesOf(grants.filter(({ unconfined }) => !unconfined)),
    ],
    unconfined: linesOf(grants.filter(({ unconfined }) => unconfined)),
    access,
    confined:
      checks.length + setUps.length > 0 ||
      grants.some(({ own, unconfined }) => !own && !unconfined),
    optional: !checks.some(testsCode) && grants.every(({ own }) => own),
    listing: [
      ...access.map((line) => `=== ${line}`),
      ...listingOfGrants(grants),
      ...listingOfCases(trials.filter((trial) => runsCode(trial) || setUps.includes(trial))),
    ].join('\n\n'),
    sandbox: executor.sandbox,
    notes: programs.length > 0 ? [missingNote(programs)] : [],
  };
}

const NOT_ALLOWED = new AssayError(
  'EXEC_NOT_ALLOWED',
  t`Running its code was not allowed.`,
  t`Resume the run, and you will be asked to allow it.`,
);

/** No agent may start until its hooks, its skill's powers, and its case's set-up and hosts are allowed. */
export function assertGranted({ consent }: RunContext, design: Design): void {
  if (needsGrants(design) && consent?.digest !== digestOf(design)) throw NOT_ALLOWED;
}

/** Carries consent over to a design that, as the caller vouches, executes only what `allowed` does. */
export function withConsentFor(context: RunContext, allowed: Design, design: Design): RunContext {
  const { consent } = context;
  if (consent?.digest !== digestOf(allowed)) return context;
  return { ...context, consent: { ...consent, digest: digestOf(design) } };
}

function missingNote(programs: string[]): string {
  return t`${listOf(programs)} could not be found. The answers that need ${programs.length > 1 ? t`them` : t`it`} will still be paid for, but will have no score until that is mended.`;
}

/** A file that cases share is shown with the first of them. */
function listingOfCases(trials: readonly Trial[]): string[] {
  const shown = new Set<Attachment>();
  return trials.map(({ id, checks, testCase }) => {
    const runs = checks
      .filter(isExecutable)
      .flatMap((check) => [`=== ${id}: ${commandLine(check)}`, listingOf(check)]);
    const fresh = testCase.files.filter((file) => !shown.has(file));
    for (const file of fresh) shown.add(file);
    const files = fresh.map(({ path, content = '' }) => `--- ${path}\n${content}`);
    const shared = testCase.files.length - fresh.length;
    const more = shared > 0 && `--- ${t`and ${plural(shared, 'file')} shown above`}`;
    const setUp = testCase.setup && `=== ${id}: ${t`set-up`}\n${testCase.setup}`;
    return [setUp, ...runs, ...files, more].filter(Boolean).join('\n');
  });
}

export interface CodeRunner {
  execute: Execute;
  setUp: SetUp;
  /** The first test that no answer could pass, with its place. */
  faultyTest: () => Promise<AssayError | undefined>;
}

/** The only way to run code. It refuses unless the commands with this digest were allowed. */
export function allowedExecutor(
  context: RunContext,
  digestOfCommands: () => string,
): () => Promise<Executor> {
  let opened: Promise<Executor> | undefined;
  return () =>
    (opened ??= Executor.open(context.cli.env).then((executor) => {
      const { consent } = context;
      if (consent?.digest === digestOfCommands() && (executor.sandbox.name ?? consent.unsandboxed))
        return executor;
      throw NOT_ALLOWED;
    }));
}

/** Runs a project's checks and set-ups, if these very ones were allowed. */
export function executorFor(context: RunContext, design: Design, signal: AbortSignal): CodeRunner {
  const allowed = allowedExecutor(context, () => digestOf(design));
  const faultsIn = ({ id, checks, testCase }: Trial): Promise<AssayError | undefined>[] =>
    (testCase.repo ? [] : checks).filter(isExecutable).map(async (check) => {
      const fault = await (
        await allowed()
      ).faultIn(check, signal, testCase.files, design.agent ? 'agent' : 'prompt');
      if (fault?.code !== 'TESTS_FAULTY') return undefined;
      return new AssayError(
        fault.code,
        t`Case ${id}, check ${check.index + 1}: ${fault.message}`,
        fault.nextStep,
      );
    });
  return {
    execute: async (check, { testCase: { input, files } }, answer, work) =>
      (await allowed()).run(check, { answer, input, files, work }, signal),
    setUp: async (command, folder) => (await allowed()).setUp(command, folder, signal),
    faultyTest: async () =>
      (await Promise.all(design.trials.flatMap(faultsIn)).catch(() => [])).find(Boolean),
  };
}
