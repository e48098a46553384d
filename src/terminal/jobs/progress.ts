import { dollars, oneLine } from '../../base/text';
import type { JobRun } from '../../jobs';
import { say } from '../output';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\u001b[K';
/** A log keeps every line, so it gets few. */
const REDRAW_MS = { terminal: 100, log: 5000 };
/** Finding the leader takes a pass over every result, so it is done this many times in a run. */
const LOOKS = 50;

type Progress = ReturnType<NonNullable<JobRun['count']>>;

/** A bar on stderr that redraws itself; without a terminal, a line now and then. */
export class ProgressBar {
  private readonly live = process.stderr.isTTY;
  private latest: JobRun | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isAside = false;
  private lead = { look: 0, label: undefined as string | undefined };

  show(run: JobRun): void {
    if (!this.latest) this.draw(run);
    this.latest = run;
    this.timer ??= setTimeout(() => this.flush(), this.live ? REDRAW_MS.terminal : REDRAW_MS.log);
  }

  note(message: string): void {
    say((this.live ? CLEAR_LINE : '') + message);
    if (this.live) this.flush();
  }

  /** Leaves the terminal to a question until it is answered. */
  async aside<T>(ask: () => Promise<T>): Promise<T> {
    if (this.live) process.stderr.write(CLEAR_LINE);
    this.isAside = true;
    return ask().finally(() => (this.isAside = false));
  }

  end(): void {
    this.flush();
    if (this.latest) process.stderr.write(this.live ? '\n\n' : '\n');
    this.latest = undefined;
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.latest && !this.isAside) this.draw(this.latest);
  }

  private draw(run: JobRun): void {
    const { count, step = '', spent, isSimulated } = run;
    const progress = count?.();
    const cost = isSimulated ? 'simulated' : dollars(spent.cost_usd);
    const text = progress
      ? `${this.bar(progress)}, ${cost}${this.leadOf(run, progress)}`
      : `${oneLine(step, 70)}, ${cost}`;
    process.stderr.write(this.live ? CLEAR_LINE + text : `${text}\n`);
  }

  /** At the end it is for the verdict to say whether a lead was real. */
  private leadOf({ leader }: JobRun, { done, total }: Progress): string {
    const look = done < total ? Math.ceil((LOOKS * done) / total) : 0;
    if (look !== this.lead.look) this.lead = { look, label: look > 0 ? leader?.() : undefined };
    return this.lead.label ? `, ${oneLine(this.lead.label, 16)} leads` : '';
  }

  private bar({ done, total }: Progress): string {
    const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / (total || 1))).padEnd(BAR_WIDTH, '░');
    return `${this.live ? `${bar} ` : ''}${done}/${total} scored`;
  }
}
