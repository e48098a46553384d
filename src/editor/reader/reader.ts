import { Worker } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { spoken } from '../../base/l10n';
import { builtFile } from '../../system';
import { link } from './link';
import type { reading } from './reading';

type Calls = BirpcReturn<typeof reading>;

/** The thread that reads projects. It starts when it is first needed, and again if it dies. */
export class Reader {
  private thread: { worker: Worker; calls: Calls } | undefined;

  get calls(): Calls {
    return (this.thread ??= this.start()).calls;
  }

  private start(): { worker: Worker; calls: Calls } {
    const worker = new Worker(builtFile('reader.js'), { workerData: spoken() });
    const calls = link<typeof reading>(worker, {});
    worker.on('error', (error) => {
      this.thread = undefined;
      calls.$close(error);
    });
    return { worker, calls };
  }

  dispose(): void {
    void this.thread?.worker.terminate();
  }
}
