/** Calls `act` soon after it is asked to, and once for a whole burst. */
export function throttled(act: () => void, ms: number): { (): void; dispose: () => void } {
  let timer: NodeJS.Timeout | undefined;
  const request = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      act();
    }, ms);
  };
  return Object.assign(request, { dispose: () => clearTimeout(timer) });
}

/** Calls `work` when asked. Asked while it is under way, it goes once more afterwards. */
export function oneAtATime(work: () => Promise<void>): () => void {
  let state: 'idle' | 'busy' | 'due' = 'idle';
  const start = (): void => {
    state = 'busy';
    void work().finally(() => (state === 'due' ? start() : (state = 'idle')));
  };
  return () => {
    if (state === 'idle') start();
    else state = 'due';
  };
}

const DOUBLE_CLICK_MS = 500;
/** The work that a first click starts can hold up the second. */
const WHILE_BUSY_MS = 1000;

/** Runs each piece of work that it is given, unless that is the second half of a double click: the same `key` again at once. */
export function oncePerClick(
  now = Date.now,
): (key: unknown, work: () => Promise<void>) => Promise<void> {
  let last: { key: unknown; at: number; patienceMs: number } | undefined;
  return async (key, work) => {
    if (last && last.key === key && now() - last.at < last.patienceMs) return;
    const own = (last = { key, at: now(), patienceMs: WHILE_BUSY_MS });
    try {
      await work();
      own.patienceMs = DOUBLE_CLICK_MS;
    } catch (error) {
      // What was cancelled or refused has not acted, and may be tried again at once.
      own.patienceMs = 0;
      throw error;
    }
  };
}
