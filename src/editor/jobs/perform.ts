import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { skillInWords } from '../../compare';
import { needsInWords } from '../../formats';
import { SmallBudgetError } from '../../improve';
import {
  contextToResume,
  type JobOutcome,
  type JobRun,
  type JobUi,
  needsNewBudget,
  perform,
  type Planner,
} from '../../jobs';
import {
  isUsersDoing,
  type Job,
  type JobEvent,
  type JobQuote,
  resetOf,
  type RunContext,
} from '../../runner';
import type { JobRecord, Workspace } from '../../workspace';
import { budgetOption } from '../compare/compare-options';
import { answered, askToConfirm, dismissed, withProgress } from '../dialogs';
import type { Host } from '../host';
import { doctorFor, inert, notifyAbout, withdrawToasts } from '../messages';
import { contextFromSettings } from '../settings';
import { notifyFromSettings } from '../webhook';
import { allowCommands, rememberAllowed } from './allow-exec';
import { offerResumeAtReset } from './resume-at-reset';

const MOST_NOTES = 6;
/** More than these are listed only when asked for. */
const MOST_SKILLS = 4;

/** How one command puts its quote to the user, and follows its run. */
export interface JobDialog {
  question?: (quote: JobQuote) => string;
  /** The button that accepts the quote, and the one that does without its commands. */
  run?: string;
  skip?: string;
  /** More buttons. After one, the quote is made again, unless it returns `run` or `same`. */
  buttons?: (quote: JobQuote) => Record<string, (() => unknown) | undefined>;
  /** By default the quote is shown when there is something to pay. */
  asks?: 'always' | 'never' | undefined;
  /** The quote shows the one command, which the user has just given, so accepting it allows that. */
  quotesCommands?: boolean;
  /** Wraps the making of the quote, to mend what keeps it from being made. */
  around?: <T>(prepare: () => Promise<T>) => Promise<T>;
  /** The job that this goes on with. */
  earlier?: JobRecord | undefined;
  /** In place of showing the run where its kind is usually shown. */
  watch?: (run: JobRun) => (event: JobEvent) => void;
}

/** Quotes a job, gets consent to its commands, runs it, and offers to resume it if it stops short. */
export async function performJob<T>(
  host: Host,
  context: RunContext,
  plan: Planner<T>,
  dialog: JobDialog = {},
): Promise<JobOutcome<T>> {
  const {
    around = <U>(prepare: () => Promise<U>): Promise<U> => prepare(),
    earlier,
    watch,
  } = dialog;
  context.notify = await notifyFromSettings();
  const ui: JobUi<T> = {
    prepare: (make) =>
      around(() =>
        withEnoughBudget(context, () =>
          withProgress(t`Working out what it will cost…`, (signal, onProgress) =>
            make({ signal, onProgress }),
          ),
        ),
      ),
    confirm: (job) => confirm(host, job, dialog),
    progress: (run) => {
      void withdrawToasts(run.record.id, run.dir);
      return watch ? host.runs.start(run, watch(run)) : show(host, run);
    },
  };
  const outcome = await perform(context, plan, ui, earlier).finally(host.refresh);
  const { record, stop, sentence, isKept } = outcome;
  host.log.info(oneLine(`${record.name}: ${stop?.advice ?? sentence}`, 1000));
  if (!stop || !isKept || isUsersDoing(stop)) return outcome;
  const [text, resetsAt] = [
    t`${record.name} stopped with work left. ${stop.advice}`,
    resetOf(stop),
  ];
  if (resetsAt) offerResumeAtReset(host, record, text, resetsAt);
  else
    notifyAbout(
      record.id,
      'warning',
      text,
      [t`Resume`, 'assay.resume', { job: record }],
      ...doctorFor(stop),
    );
  return outcome;
}

/** A budget that is too small leaves no quote to change it in, so it is asked for here. */
async function withEnoughBudget<T>(context: RunContext, prepare: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await prepare();
    } catch (error) {
      if (!(error instanceof SmallBudgetError)) throw error;
      await askToConfirm(t`The budget is too small.`, error.advice, t`Budget...`);
      await budgetOption(context).change();
    }
  }
}

/** A few calls, whose result the command goes on with. `stop` is set when the user has yet to be told why they ended early. */
export async function runShortJob<T>(
  host: Host,
  plan: (context: RunContext, signal: AbortSignal) => Promise<Job<T>>,
  asks?: 'never',
): Promise<JobOutcome<T>> {
  const context = contextFromSettings();
  const dialog: JobDialog = { question: ({ name }) => name, asks };
  const outcome = await performJob(host, context, ({ signal }) => plan(context, signal), dialog);
  if (outcome.isKept) throw dismissed();
  return outcome;
}

/** The context and the quote's dialog under which a job goes on. */
export async function resuming(
  host: Host,
  workspace: Workspace,
  earlier: JobRecord,
): Promise<{ context: RunContext; dialog: JobDialog }> {
  const context = await contextToResume(contextFromSettings(), workspace, earlier);
  const dialog: JobDialog = {
    earlier,
    question: ({ name }) => t`Go on with "${name}"?`,
    run: t`Resume`,
    buttons: () => ({ [t`Budget...`]: () => budgetOption(context).change() }),
    asks: host.runs.agreed.has(earlier.id) && !needsNewBudget(earlier) ? 'never' : undefined,
  };
  return { context, dialog };
}

async function confirm(
  host: Host,
  job: Job<unknown>,
  dialog: JobDialog,
): ReturnType<JobUi<unknown>['confirm']> {
  const { quote, commands, canSkipCommands } = job;
  const { run = t`Run`, skip = t`Run Without Them`, asks } = dialog;
  if (quote.hasChanged || (asks ? asks === 'always' : quote.isPaid)) {
    const others = dialog.buttons?.(quote) ?? {};
    const question = dialog.question?.(quote) ?? t`Run "${quote.name}"?`;
    const buttons = [run, ...Object.keys(others).filter((label) => others[label])];
    const pressed = await askAboutQuote(host.log, question, quote, buttons);
    const next = pressed === run ? 'run' : await others[pressed]?.();
    if (next !== 'run') return next === 'same' ? confirm(host, job, dialog) : 'changed';
    if (commands && dialog.quotesCommands) await rememberAllowed(host, commands);
  }
  const consent = await allowCommands(host, commands, ...(canSkipCommands ? [skip] : []));
  return typeof consent === 'string' ? 'without commands' : { consent };
}

/** Shows the quote and returns the button pressed. Notes that do not fit go to the log. */
function askAboutQuote(
  log: vscode.LogOutputChannel,
  question: string,
  { rows, skills = [], notes: allNotes }: JobQuote,
  buttons: string[],
): Promise<string> {
  const lines = [
    ...rows.map(([label, value]) => `${label}: ${value}`),
    ...(skills.length > MOST_SKILLS ? [] : skills).map((skill) =>
      `${oneLine(skill.name)}: ${t`${skillInWords(skill)}.`} ${needsInWords(skill.needs)}`.trim(),
    ),
  ].map(inert);
  for (const line of [...lines, ...allNotes]) log.info(line);
  const hidden = allNotes.length - MOST_NOTES;
  const notes = [
    ...allNotes.slice(0, MOST_NOTES),
    ...(hidden > 0 ? [t`There are ${hidden} more notes in the Skill Assay log.`] : []),
  ];
  const detail = [lines.join('\n'), notes.map((note) => `• ${inert(note)}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
  return answered(
    vscode.window.showInformationMessage(inert(question), { modal: true, detail }, ...buttons),
  );
}

/** A project has its dashboard, a skill its page, and a batch the overview. The rest get a notification that can stop them. */
function show<T>(host: Host, run: JobRun<T>): Promise<JobOutcome<T>> {
  const { scope, name } = run.record;
  const { kind } = scope;
  if (['project', 'iteration', 'check', 'projects', 'improve'].includes(kind)) {
    const running = host.runs.start(run, ({ type }) => type === 'project' && host.refresh());
    if (scope.kind === 'improve') host.skillPage.show(scope.skill);
    else if (kind === 'check' || kind === 'projects') host.overview.show();
    else host.dashboards.show(run.dir ?? '', kind === 'iteration' ? 'iterate' : undefined);
    return running;
  }
  return withProgress(inert(name), (signal, report) => {
    signal.addEventListener('abort', () => run.stop());
    return host.runs.start(run, (event) => {
      if (!('message' in event)) return;
      report(inert(event.message));
      if (kind !== 'task') return;
      host.log.info(oneLine(`${name}: ${event.message}`, 1000));
      host.refresh();
    });
  });
}
