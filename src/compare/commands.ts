import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { listOf, plural } from '../base/text';
import { groupBy, unique } from '../base/values';
import type { Attachment } from '../formats/case';
import { type ExecutableCheck, isExecutable } from '../formats/checks/kinds';
import { filesKey } from '../formats/packs';
import { commandLine, type Execution, Executor, listingOf } from '../grading/execution/executor';
import { runsCode } from '../grading/score';
import type { Work } from '../grading/work';
import { assertHooksRunnable } from '../hooks/set';
import type { RunContext } from '../runner/context';
import type { Commands } from '../runner/job';
import { type Grant, grantsOf, hookSetsOf, keyOf, listingOfGrants } from './agent/powers';
import type { Design, Trial } from './design';

export type Execute = (
  check: ExecutableCheck,
  trial: Trial,
  answer: string,
  work?: Work,
) => Promise<Execution>;

function digestOf(design: Design): string {
  const runs = design.trials
    .filter(runsCode)
    .map(({ checks, testCase }) => [
      checks.filter(isExecutable),
      testCase.input,
      filesKey(testCase.files),
    ]);
  return hashOf(runs, ...grantsOf(design).map(keyOf));
}

/** Undefined when the run would execute nothing. */
export async function commandsOf(
  context: RunContext,
  design: Design,
): Promise<Commands | undefined> {
  const { trials } = design;
  const checks = trials.flatMap((trial) => trial.checks.filter(isExecutable));
  const grants = grantsOf(design);
  if (checks.length + grants.length === 0) return undefined;
  await Promise.all(hookSetsOf(design).map((set) => assertHooksRunnable(set, context.cli.env)));
  const executor = await Executor.open(context.cli.env);
  const missing = await Promise.all(checks.map((check) => executor.missing(check)));
  const programs = unique(missing.filter((program) => program !== undefined));
  const linesOf = (some: Grant[]): string[] => unique(some.map(({ line }) => line));
  return {
    digest: digestOf(design),
    lines: [
      ...groupBy(checks.map(commandLine), (line) => line).map(
        ([line = '', ...others]) => `${line} (${plural(others.length + 1, 'check')})`,
      ),
      ...linesOf(grants.filter(({ unconfined }) => !unconfined)),
    ],
    unconfined: linesOf(grants.filter(({ unconfined }) => unconfined)),
    confined: checks.length > 0 || grants.some(({ own, unconfined }) => !own && !unconfined),
    optional: checks.length === 0 && grants.every(({ own }) => own),
    listing: [...listingOfGrants(grants), ...listingOfCases(trials.filter(runsCode))].join('\n\n'),
    sandbox: executor.sandbox,
    notes: programs.length > 0 ? [missingNote(programs)] : [],
  };
}

const NOT_ALLOWED = new AssayError(
  'EXEC_NOT_ALLOWED',
  t`Running its code was not allowed.`,
  t`Resume to be asked.`,
);

/** No agent may start until its hooks and its skill's powers are allowed. */
export function assertGranted({ consent }: RunContext, design: Design): void {
  if (grantsOf(design).length > 0 && consent?.digest !== digestOf(design)) throw NOT_ALLOWED;
}

/** Carries consent over to a design that, as the caller vouches, executes only what `allowed` does. */
export function withConsentFor(context: RunContext, allowed: Design, design: Design): RunContext {
  const { consent } = context;
  if (consent?.digest !== digestOf(allowed)) return context;
  return { ...context, consent: { ...consent, digest: digestOf(design) } };
}

function missingNote(programs: string[]): string {
  return t`${listOf(programs)} could not be found, so the answers that need ${programs.length > 1 ? t`them` : t`it`} will be bought and stay unscored until that is mended.`;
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
    return [...runs, ...files, more].filter(Boolean).join('\n');
  });
}

export interface CodeRunner {
  execute: Execute;
  /** The first test that no answer could pass, with its place. */
  faultyTest: () => Promise<AssayError | undefined>;
}

/** The only way to run code. It refuses unless these very commands were allowed. */
export function executorFor(context: RunContext, design: Design, signal: AbortSignal): CodeRunner {
  let opened: Promise<Executor> | undefined;
  const allowed = (): Promise<Executor> =>
    (opened ??= Executor.open(context.cli.env).then((executor) => {
      const { consent } = context;
      if (consent?.digest === digestOf(design) && (executor.sandbox.name ?? consent.unsandboxed))
        return executor;
      throw NOT_ALLOWED;
    }));
  const faultsIn = ({ id, checks, testCase }: Trial): Promise<AssayError | undefined>[] =>
    checks.filter(isExecutable).map(async (check) => {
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
    faultyTest: async () =>
      (await Promise.all(design.trials.flatMap(faultsIn)).catch(() => [])).find(Boolean),
  };
}
