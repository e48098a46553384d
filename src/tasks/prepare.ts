import { basename, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { dollars, estimateTokens, oneLine } from '../base/text';
import { nativeOf } from '../compare/agent/native';
import { type Grant, grantsIn, keyOf, listingOfGrants } from '../compare/agent/powers';
import { agentNotes, bashAccess, type ModeRequest, termsOf } from '../compare/agent/terms';
import { installer } from '../compare/solvers/agent';
import type { Library } from '../library/library';
import { policyFor, type RunContext, withConnection } from '../runner/context';
import type { AcceptedJob, Commands, Job } from '../runner/job';
import { Runner } from '../runner/runner';
import { costInWords } from '../runner/short-job';
import { estimateAgentCost } from '../runner/task';
import { findBrowser } from '../system/browser';
import { statOf } from '../system/files';
import type { Webhook } from '../system/webhook';
import type { JobRecord } from '../workspace/jobs';
import type { TaskFolder, TaskRecord } from '../workspace/tasks';
import type { TaskDraft } from './draft';
import { usersHooks } from './hooks';
import { assertCanCommit, placeOf, type TaskPlace } from './place';
import { sentenceOf } from './report';
import { webhookOfFile } from './request';
import { advance } from './run';
import { assertPortFree } from './server';
import { filesToCopy } from './set-up';

/** What the user's own settings say, for this run. */
export interface TaskTerms extends Pick<ModeRequest, 'maxTurns' | 'maxCost'> {
  /** False leaves out the user's hooks. */
  hooks?: boolean | undefined;
  browser?: string | undefined;
  /** For a task whose file names none. */
  webhook?: Webhook | undefined;
  /** Ends after the plan, for the user to read it. It is read when the task starts. */
  planOnly?: boolean | undefined;
}

/** Of one agent. Real work takes longer than a test case. */
export const TASK_LIMITS = { maxTurns: 80, maxCost: 4 };
const TURNS_GUESS = { plan: 8, code: 25 };
const STATUS = ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no'];

/** The terms that a task began with, under any that are given now. */
export function termsToResume(job: JobRecord | undefined, now: TaskTerms = {}): TaskTerms {
  const began: TaskTerms = job?.scope.kind === 'task' ? job.scope : {};
  return {
    hooks: began.hooks !== false && now.hooks !== false,
    maxTurns: now.maxTurns ?? began.maxTurns,
    maxCost: now.maxCost ?? began.maxCost,
  };
}

export async function planTask(
  context: RunContext,
  library: Library,
  draft: TaskDraft,
  wanted: TaskTerms,
  signal: AbortSignal,
): Promise<Job<TaskFolder>> {
  const [{ record }, { workspace }, { env }] = [draft, library, context.cli];
  const { maxTurns = TASK_LIMITS.maxTurns, maxCost = TASK_LIMITS.maxCost } = wanted;
  const place = await placeOf(workspace, record, env);
  const { repository } = place;
  const browser = await preflight(place, record, wanted.browser, env);
  const file = record.task_file && resolve(workspace.root, record.task_file);
  const named = file && (await statOf(file)) ? await webhookOfFile(file) : undefined;
  const webhook = named
    ? { ...named, secret: named.secret ?? env.ASSAY_WEBHOOK_SECRET }
    : wanted.webhook;

  const policy = await policyFor(context, workspace);
  const models = [policy.scenarios.task.model];
  const connection = await withConnection(
    context,
    { simulated: false, signal, models },
    (found) => found,
  );
  const { id, account, price, abilities } = connection.info.model(policy.scenarios.task.model);
  if (abilities.tools === false)
    throw new AssayError('BAD_USAGE', t`${id} has no tools, and a task needs them.`);
  const native = draft.skill && record.skill ? nativeOf(draft.skill, record.skill) : undefined;
  const hooks =
    wanted.hooks === false ? undefined : await usersHooks(library, repository.root, env);
  const grants = grantsIn(native ? [native.skill] : [], hooks ? [hooks] : []);
  const commands = commandsOf(record, repository.root, named, grants);
  const { terms, notes } = await termsOf(context, {});

  const tokens = estimateTokens(record.prd + (draft.skill?.content ?? ''));
  const [planning, attempt] = [
    estimateAgentCost(tokens, price, TURNS_GUESS.plan),
    estimateAgentCost(tokens, price, TURNS_GUESS.code),
  ];
  const { branch, maxRetries } = record.settings;
  const isDirty = record.stage === 'plan' && (await repository.ask(...STATUS));
  const rows: Job<unknown>['quote']['rows'] = [
    [t`Task`, record.name],
    [t`Skill`, record.skill?.name ?? t`no skill`],
    [t`Branch`, t`${branch}, from ${record.base.slice(0, 8)} in ${repository.root}`],
    [t`Model`, id],
    [
      t`Cost`,
      t`${costInWords(account, attempt + (record.stage === 'plan' ? planning : 0))}, and ${dollars(attempt)} for each of up to ${maxRetries} retries; it stops at ${dollars(context.budgetUsd)}`,
    ],
    [t`Paid by`, account.label],
    ...(webhook ? [[t`Notice`, webhook.host] satisfies [string, string]] : []),
  ];
  const allNotes = [
    account.warning ?? [],
    isDirty ? t`Your uncommitted changes are left alone, and the task does not see them.` : [],
    notes,
    native
      ? agentNotes({ ...native, given: false }, true).map(
          (note) => `${native.skill.name}: ${note}.`,
        )
      : [],
  ].flat();

  const runOn =
    (task: TaskFolder): AcceptedJob<TaskFolder>['run'] =>
    (allowed, given) =>
      task.withLock(async (lost) => {
        if (allowed.consent?.digest !== commands.digest)
          throw new AssayError('EXEC_NOT_ALLOWED', t`Running its code was not allowed.`);
        const controls = { ...given, signal: AbortSignal.any([given.signal, lost]) };
        const bash = await bashAccess(context, terms);
        // Only these were shown to the user, whatever the file has come to say since.
        await task.update({ settings: record.settings });
        const log = { workspace, fields: { task_id: record.id, simulated: false } };
        const runner = new Runner(
          { ...connection, policy, log, approver: allowed.approver },
          controls,
        );
        const spec = {
          skills: [],
          given: native?.skill,
          powers: true,
          bash,
          maxTurns,
          maxCostUsd: maxCost,
          hooks: hooks && installer(allowed, hooks),
          // The sandbox's sockets go below it, and macOS allows their paths 103 bytes.
          place: `task-${record.id.slice(0, 8)}`,
        };
        const onProgress = (message: string): void => controls.onEvent({ type: 'step', message });
        const stop = await advance(
          { ...place, task, runner, spec, env, browser, signal: controls.signal, onProgress },
          { webhook, planOnly: wanted.planOnly ?? false, pause: controls.pause },
        ).finally(() => runner.close());
        const sentence = sentenceOf(task.record, task.record.status);
        return { value: task, stop, sentence, hasWorkLeft: task.record.stage !== 'done' };
      });
  return {
    quote: { name: record.name, isPaid: true, rows, notes: allNotes },
    commands,
    canSkipCommands: hooks !== undefined,
    accept: async () => {
      const task = await draft.save();
      const kept = { hooks: wanted.hooks, maxTurns, maxCost };
      return {
        workspace,
        scope: { kind: 'task', task: basename(task.dir), ...kept },
        run: runOn(task),
      };
    },
  };
}

/** All that the task would run or send, but for the user's own webhook. */
function commandsOf(
  { settings }: TaskRecord,
  root: string,
  webhook: Webhook | undefined,
  grants: Grant[],
): Commands {
  const { setupCmd, verifyCmd, startCmd, copyFiles = [], remote, branch } = settings;
  const own = [
    copyFiles.length > 0 && t`Copy, for the agent to read too: ${copyFiles.join(', ')}`,
    setupCmd && t`Set up: ${setupCmd}`,
    verifyCmd && t`Verify the agent's code: ${verifyCmd}`,
    startCmd && t`Serve the agent's code: ${startCmd}`,
    remote && t`Push ${branch} to ${remote}`,
    webhook && t`Send the outcome to a webhook at ${webhook.host}`,
  ].flatMap((line) => (line ? oneLine(line.replace(/\r\n?|\n/g, ' ⏎ '), Infinity) : []));
  const linesOf = (outside: boolean): string[] =>
    grants.filter(({ unconfined }) => unconfined === outside).map(({ line }) => line);
  return {
    digest: hashOf(root, own, webhook?.url, grants.map(keyOf)),
    lines: linesOf(false),
    unconfined: [...own, ...linesOf(true)],
    listing: [...own, ...listingOfGrants(grants)].join('\n\n'),
    ...{ sandbox: { name: null, why: '' }, confined: false, optional: false, notes: [] },
  };
}

/** Throws for whatever would stop the task later, while nothing has been paid. It gives a web project's browser. */
async function preflight(
  place: TaskPlace,
  { settings, stage, base, commit }: TaskRecord,
  named: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const { repository, prefix } = place;
  const { branch, remote, verifyCmd, startCmd, devUrl } = settings;
  if (stage === 'notify') return undefined;
  if (!commit) await repository.assertFree(branch);
  if (remote && !(await repository.git(['remote'])).split('\n').includes(remote))
    throw new AssayError('NOT_FOUND', t`The repository has no remote "${remote}".`);
  await assertCanCommit(repository);
  if (stage === 'commit') return undefined;
  if (prefix && (await repository.ask('cat-file', '-e', `${base}:${prefix}`)) === undefined)
    throw new AssayError(
      'NOT_A_REPOSITORY',
      t`${prefix} is not in the commit that the task starts from.`,
      t`Commit it first.`,
    );
  if (!startCmd !== !devUrl)
    throw new AssayError('BAD_USAGE', t`A web project needs both a start command and its address.`);
  if (!verifyCmd && !startCmd)
    throw new AssayError(
      'BAD_USAGE',
      t`Nothing would verify this task.`,
      t`Give it a verify command, or a start command and its address.`,
    );
  await filesToCopy(place, settings);
  if (!devUrl) return undefined;
  await assertPortFree(devUrl);
  return findBrowser(named, env);
}
