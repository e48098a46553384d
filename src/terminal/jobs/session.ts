import { oneLine, printable } from '../../base/text';
import type { JobOutcome, JobRun, JobUi } from '../../jobs';
import { type Job, type RunContext, STOPPED } from '../../runner';
import { agrees, confirm } from '../consent';
import { say } from '../output';
import { allowCommands, type ConsentOptions, consentTo, wantsCommands } from './allow-exec';
import { ProgressBar } from './progress';
import { quoteLines } from './quote-text';

/** The terminal's side of paid work: its questions, its progress bar, and what Ctrl+C means. */
export class TerminalSession {
  private readonly bar = new ProgressBar();
  private readonly cancel = new AbortController();
  readonly signal = this.cancel.signal;
  private run: JobRun | undefined;

  constructor(private readonly options: ConsentOptions = {}) {
    const interrupt = (signal: NodeJS.Signals): void => {
      // A person's first Ctrl+C keeps the answers that are being paid for.
      if (this.run && !this.run.isPausing && signal === 'SIGINT' && process.stdin.isTTY) {
        this.bar.note('Finishing the calls that have started. Press Ctrl+C again to drop them.');
        this.run.pause();
      } else {
        this.cancel.abort(STOPPED);
        this.run?.stop();
      }
    };
    process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  }

  /** The context, which at a terminal can ask the user about an agent's tools. */
  asking(context: RunContext): RunContext {
    const approver: RunContext['approver'] = ({ tool, subject, reason }, signal) =>
      this.bar.aside(() => {
        say(printable(`The agent wants to use ${tool}: ${subject}\n${reason}`));
        return agrees('Allow that, for the rest of this run?', signal);
      });
    return { ...context, approver: process.stdin.isTTY ? approver : undefined };
  }

  ui<T>(): JobUi<T> {
    return {
      prepare: (plan) => plan({ signal: this.signal, onProgress: () => undefined }),
      confirm: (job) => this.confirm(job),
      progress: (run) => this.follow(run),
    };
  }

  private async confirm({
    quote,
    commands,
    canSkipCommands,
  }: Job<unknown>): ReturnType<JobUi<unknown>['confirm']> {
    const { options, signal } = this;
    const isOptional = commands?.optional && canSkipCommands;
    if (isOptional && !(await wantsCommands(commands, options, signal))) return 'without commands';
    if (quote.rows.length > 0) say(`${quoteLines(quote).join('\n')}\n`);
    const consent =
      commands && (await (isOptional ? consentTo : allowCommands)(commands, options, signal));
    if (quote.isPaid) await confirm('Run it?', options.yes, signal);
    return { consent };
  }

  private async follow<T>(run: JobRun<T>): Promise<JobOutcome<T>> {
    const { bar } = this;
    const isOnOneLine = ['iteration', 'improve'].includes(run.record.scope.kind);
    this.run = run;
    if (this.signal.aborted) run.stop();
    try {
      return await run.start((event) => {
        if (event.type === 'progress' || (event.type === 'step' && isOnOneLine)) bar.show(run);
        else if ('message' in event) {
          if (event.type === 'step') bar.end();
          bar.note(oneLine(event.message, 600));
        }
      });
    } finally {
      this.run = undefined;
      bar.end();
    }
  }
}
