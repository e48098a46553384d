import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { dollars, oneLine } from '../../base/text';
import type { JobOutcome, JobRun } from '../../jobs';
import type { JobEvent } from '../../runner';
import { throttled } from '../throttle';

const REDRAW_MS = 200;
/** The others only read their project, so its dashboard stays as it is. */
const OCCUPYING = ['project', 'projects', 'check', 'iteration', 'improve', 'task'];

/** What a run is doing now, for a page that follows it. */
export function runInWords({ isPausing, waitingFor, step, record }: JobRun): string {
  if (isPausing) return t`Pausing: waiting for the calls that have already started`;
  return oneLine(waitingFor ?? step ?? record.name);
}

/** The jobs that this window is running. */
export class Runs implements vscode.Disposable {
  private readonly active = new Map<JobRun, Promise<unknown>>();
  /** The ids of the jobs that the user has paused here. The quote that they accepted still stands. */
  readonly agreed = new Set<string>();
  private readonly notices = new WeakMap<JobRun, vscode.Disposable>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly changedSoon = throttled(() => this.changed.fire(), REDRAW_MS);
  readonly onDidChange = this.changed.event;

  isClosing = false;

  constructor(private readonly log: vscode.LogOutputChannel) {}

  get all(): JobRun[] {
    return [...this.active.keys()];
  }

  /** The one that is working on this project or task. */
  of(dir: string): JobRun | undefined {
    return this.all.find((run) => run.dir === dir && OCCUPYING.includes(run.record.scope.kind));
  }

  withId(id: string): JobRun | undefined {
    return this.all.find(({ record }) => record.id === id);
  }

  async start<T>(run: JobRun<T>, onEvent?: (event: JobEvent) => void): Promise<JobOutcome<T>> {
    const { id, name } = run.record;
    if (this.withId(id)) throw new AssayError('PROJECT_BUSY', t`"${name}" is already running.`);
    this.agreed.delete(id);
    const outcome = run
      .start((event) => {
        this.follow(run, event);
        onEvent?.(event);
      })
      .finally(() => {
        if (run.isPausing && run.record.stop_reason?.code === 'PAUSED') this.agreed.add(id);
        this.active.delete(run);
        this.notices.get(run)?.dispose();
        this.changed.fire();
      });
    this.active.set(
      run,
      outcome.catch(() => undefined),
    );
    this.changed.fire();
    return outcome;
  }

  pause(run: JobRun | undefined): void {
    run?.pause();
    this.changed.fire();
  }

  /** Waits for a pause to take hold. */
  async afterPause(run: JobRun | undefined): Promise<void> {
    if (run?.isPausing) await this.active.get(run);
  }

  async stopAll(): Promise<void> {
    this.isClosing = true;
    for (const run of this.all) run.close();
    await Promise.all(this.active.values());
  }

  private follow(run: JobRun, event: JobEvent): void {
    if (event.type === 'call') {
      const { scenario, target, model, duration_ms, cost_usd, error } = event.record;
      const cost = run.isSimulated ? 'simulated' : dollars(cost_usd);
      const line = oneLine(`${scenario} ${target}: ${model}, ${duration_ms} ms, ${cost}`);
      if (error) this.log.warn(`${line}, ${error.code}: ${error.message}`);
      else this.log.info(line);
      return;
    }
    if (event.type === 'notice' || event.type === 'wait') this.log.warn(event.message);
    if (event.type === 'notice') {
      this.notices.get(run)?.dispose();
      this.notices.set(run, vscode.window.setStatusBarMessage(`$(clock) ${event.message}`, 10_000));
    }
    // So that the wait is taken off the screen when it is over.
    if (event.type === 'wait') setTimeout(this.changedSoon, event.until - Date.now()).unref();
    this.changedSoon();
  }

  dispose(): void {
    this.changedSoon.dispose();
    this.changed.dispose();
  }
}
