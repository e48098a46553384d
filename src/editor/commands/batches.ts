import { t } from '../../base/l10n';
import { runBatch, type Batch, type BatchOutcome } from '../../compare/batch';
import type { RunOutcome } from '../../compare/open-runner';
import { isPaid } from '../../compare/quote';
import { checkedSkills } from '../../compare/quote-text';
import type { Lab } from '../../runner/lab';
import type { Project } from '../../workspace/project';
import type { Host } from '../host';
import { allowCommands } from './allow-exec';
import { browseQuote } from './needs';
import { withProgress } from './progress';
import { askAboutQuote } from './quote-dialog';

export interface Agreed {
  batch: Batch;
  lab: Lab;
}

/** Quotes a batch and gets consent to its commands, or plans it without them. Undefined when there is nothing to run. */
export async function agreeOn(
  host: Host,
  lab: Lab,
  plan: (
    skipExec: boolean,
    signal: AbortSignal,
    onProgress: (message: string) => void,
  ) => Promise<Batch | undefined>,
  skipExec = false,
): Promise<Agreed | undefined> {
  const batch = await withProgress(t`Preparing the quote…`, (...controls) =>
    plan(skipExec, ...controls),
  );
  if (!batch) return undefined;
  const { quote, commands } = batch;
  const skills = checkedSkills(quote);
  const buttons = [t`Run`, ...(skills.length > 0 ? [t`Show Each Skill...`] : [])];
  const ask = (): Promise<string> =>
    askAboutQuote(host.log, t`Run "${quote.name}"?`, quote, ...buttons);
  while (isPaid(quote) && (await ask()) !== buttons[0])
    if (await browseQuote(host, skills)) return agreeOn(host, lab, plan, skipExec);
  const consent = await allowCommands(host, commands, ...(skipExec ? [] : [t`Run Without Them`]));
  return typeof consent === 'string'
    ? agreeOn(host, lab, plan, true)
    : { batch, lab: { ...lab, consent } };
}

export interface Watchers {
  signal: AbortSignal;
  onProgress: (message: string) => void;
  /** Wraps the run of each part. */
  around?: (running: Promise<RunOutcome>, project: Project, index: number) => Promise<RunOutcome>;
}

/** Each project is a run of this window, with its row, its dashboard and its Pause. */
export function runAgreed(
  host: Host,
  { batch, lab }: Agreed,
  { signal, onProgress, around = (running) => running }: Watchers,
): Promise<BatchOutcome> {
  return runBatch(lab, batch, {
    signal,
    onProgress,
    perform: (rest, project, index) => {
      signal.throwIfAborted();
      const stop = (): void => host.runs.stop(project.dir);
      const running = host.runs.start(rest, project);
      signal.addEventListener('abort', stop);
      host.refresh();
      return around(running, project, index).finally(() => {
        signal.removeEventListener('abort', stop);
        host.refresh();
      });
    },
  });
}
