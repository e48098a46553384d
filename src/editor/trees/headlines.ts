import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import type { Headline } from '../../reports';
import type { Host } from '../host';
import { oneAtATime, throttled } from '../throttle';

/** A row that is redrawn loses its hover, so a close race is not followed result by result. */
const EVERY_MS = 1000;

/** Who leads or has won in each project. It may take seconds to read, so the tree does not wait for it. */
export class Headlines implements vscode.Disposable {
  private known = new Map<string, Headline>();
  private readonly readNow = oneAtATime(() => this.read().catch(() => undefined));
  readonly update = throttled(this.readNow, EVERY_MS);

  constructor(
    private readonly host: Host,
    private readonly onChange: () => void,
  ) {}

  of(dir: string): Headline | undefined {
    return this.known.get(dir);
  }

  private async read(): Promise<void> {
    const roots = [this.host.root, (await this.host.exampleWorkspace()).root];
    const before = this.known;
    this.known = await this.host.reader.calls.headlines(roots);
    if (!isDeepStrictEqual(before, this.known)) this.onChange();
  }

  dispose(): void {
    this.update.dispose();
  }
}
