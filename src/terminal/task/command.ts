import { resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { contextToResume, listJobs, needsNewBudget, perform } from '../../jobs';
import type { Library } from '../../library';
import { webhookIn } from '../../system';
import {
  deleteTask,
  givenIn,
  newTask,
  planTask,
  readPlan,
  readRequirement,
  readTaskFile,
  reportOf,
  resumedTask,
  saveTaskAsCase,
  type TaskDraft,
  type TaskRequest,
  type TaskTerms,
  termsToResume,
  usualCommands,
} from '../../tasks';
import { findTask, listTasks, type TaskFolder, type TaskSettings } from '../../workspace';
import { agrees, answerTo, confirm } from '../consent';
import { resumeHint, withResumeHint } from '../jobs/execute';
import { dryRunReply } from '../jobs/quote-text';
import { TerminalSession } from '../jobs/session';
import { contextOf, openLibrary, type RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { listText, planText, taskText } from './text';

type Actions = Partial<Record<'task' | 'resume' | 'status' | 'saveCase' | 'delete', string>>;

interface TaskOptions extends RunOptions, TaskTerms, Partial<TaskRequest>, Actions {
  list?: boolean;
  baseline?: string;
  copyFile?: string[];
  startTimeout?: number;
  push?: string | boolean;
}

export async function task(options: TaskOptions): Promise<CommandReply> {
  const library = await openLibrary(options);
  const find = (wanted: string): Promise<TaskFolder> => findTask(library.workspace, wanted);
  if (options.list) {
    const { items, broken } = await listTasks(library.workspace);
    const tasks = await Promise.all(items.map((one) => reportOf(one, process.env)));
    const problems = broken.map(({ problem }) => problem);
    return { json: { tasks, problems }, text: listText(tasks, problems) };
  }
  if (options.status !== undefined) return taskReply(await find(options.status));
  if (options.saveCase !== undefined) {
    const message = await saveTaskAsCase(library, await find(options.saveCase), options.baseline);
    const hint = 'To run it, give "assay compare" that baseline and --mode agent.';
    return { json: { message }, text: `${oneLine(message, 600)}\n${hint}` };
  }
  if (options.delete !== undefined) {
    const found = await find(options.delete);
    await found.assertIdle();
    await confirm(
      `Delete "${found.record.name}", with any work that is not on its branch?`,
      options.yes,
    );
    await deleteTask(found, process.env);
    return { json: { deleted: found.record.id }, text: 'Deleted.' };
  }
  const session = new TerminalSession(options);
  const draft =
    options.resume === undefined
      ? await newTask(library, await requestOf(options, session.signal), process.env)
      : await resumedTask(await find(options.resume), settingsOf(options));
  if (options.push === false) delete draft.record.settings.remote;
  return carryOut(library, draft, options, session);
}

function settingsOf({ copyFile, startTimeout, push, ...options }: TaskOptions): TaskSettings {
  return givenIn({
    ...options,
    copyFiles: copyFile,
    startTimeoutSeconds: startTimeout,
    remote: push === false ? undefined : push === true ? 'origin' : push,
  });
}

/** From the flags, then the file, and at a terminal from the user. */
async function requestOf(options: TaskOptions, signal: AbortSignal): Promise<TaskRequest> {
  const filed = options.task === undefined ? undefined : await readTaskFile(options.task);
  const isAsked = !filed && options.prd === undefined;
  const ask = async (question: string): Promise<string | undefined> => {
    const answer = isAsked ? await answerTo(question, signal) : '';
    signal.throwIfAborted();
    return answer || undefined;
  };
  const given = options.prd ?? (await ask('What is wanted? A sentence, or a Markdown file:'));
  const prd = given === undefined ? filed?.prd : await readRequirement(given, '.');
  if (prd === undefined)
    throw new AssayError(
      'BAD_USAGE',
      'A task needs a requirement.',
      'Give one with --prd or --task.',
    );
  const projectPath = resolve(options.projectPath ?? filed?.projectPath ?? '.');
  const request = {
    ...filed,
    ...settingsOf(options),
    prd,
    projectPath,
    name: options.name ?? filed?.name ?? (await ask('Its name (Enter for its first line):')),
    skill: options.skill ?? filed?.skill ?? (await ask('The skill (Enter for none):')),
  };
  const { verifyCmd: usual } = await usualCommands(projectPath);
  request.verifyCmd ??= await ask(
    `The command that verifies it${usual ? ` (Enter for ${usual})` : ''}:`,
  );
  if (request.verifyCmd)
    request.setupCmd ??= await ask('The command that installs its dependencies (Enter for none):');
  request.startCmd ??= await ask('For a web project, the command that serves it (Enter for none):');
  if (request.startCmd) request.devUrl ??= await ask('Its address:');
  return request;
}

async function carryOut(
  library: Library,
  draft: TaskDraft,
  options: TaskOptions,
  session: TerminalSession,
): Promise<CommandReply> {
  const { workspace } = library;
  const name = draft.record.id.slice(0, 8);
  const earlier = (await listJobs(workspace)).find(
    ({ scope }) => scope.kind === 'task' && scope.task === name,
  );
  const given = session.asking(contextOf(options, 'task'));
  const context = earlier
    ? await contextToResume(given, workspace, earlier, options.budget)
    : given;
  const isReviewed = !options.yes && draft.record.stage === 'plan';
  const terms = {
    ...options,
    ...termsToResume(earlier, options),
    webhook: webhookIn(process.env),
    planOnly: options.planOnly ?? isReviewed,
  };
  const { signal } = session;
  const job = await planTask(context, library, draft, terms, signal);
  if (options.dryRun) return dryRunReply(job);

  const ui = session.ui<TaskFolder>();
  let outcome = await perform(context, () => Promise.resolve(job), ui, earlier);
  const folder = outcome.value;
  if (folder.record.status === 'waiting') {
    say(`\n${planText(await readPlan(folder))}\n\nTo change it, edit ${folder.planFile}\n`);
    if (!options.planOnly && (await agrees('Go on with the plan, as it is now saved?', signal))) {
      const { record, consent } = outcome;
      const rest = await contextToResume(context, workspace, record);
      const next = await planTask(
        rest,
        library,
        await resumedTask(folder),
        { ...terms, planOnly: false },
        signal,
      );
      const agreed = { ...ui, confirm: () => Promise.resolve({ consent }) };
      outcome = await perform(
        rest,
        () => Promise.resolve(next),
        needsNewBudget(record) ? ui : agreed,
        record,
      );
    }
  }
  const { value, stop, record } = outcome;
  const reply = await taskReply(value);
  if (value.record.stage === 'done') return reply;
  return stop
    ? { ...reply, error: withResumeHint(stop, record.id, options) }
    : { ...reply, text: `${reply.text}\n\n${resumeHint(record.id, options)}` };
}

async function taskReply(folder: TaskFolder): Promise<CommandReply> {
  const report = await reportOf(folder, process.env);
  return { json: { task: report }, text: taskText(report) };
}
