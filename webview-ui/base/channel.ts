import { useEffect, useState } from 'preact/hooks';

/** Missing in an exported report, which can show but not act. */
export const vscode = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;

// A double click presses a button once, even when another has come under the pointer meanwhile.
window.addEventListener(
  'click',
  (event) => {
    const button = event.target instanceof Element && event.target.closest('button');
    if (event.detail < 2 || !button || button.hasAttribute('data-repeats')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** The latest message from the extension. It sends `hello` once it is listening. */
export function useLatestMessage(hello: () => void): unknown {
  const [latest, setLatest] = useState<unknown>();
  useEffect(() => {
    const receive = ({ data }: MessageEvent<unknown>): void => setLatest(data);
    window.addEventListener('message', receive);
    hello();
    return () => window.removeEventListener('message', receive);
  }, []);
  return latest;
}
