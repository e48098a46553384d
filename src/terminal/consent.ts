import { createInterface } from 'node:readline/promises';
import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import { say } from './output';

const NO_TERMINAL = new AssayError(
  'CONFIRMATION_NEEDED',
  'There is no terminal to ask in, so nothing was done.',
  'Add --yes to go ahead.',
);

/** Returns only on a yes, given now or by a flag. With nobody to ask, it throws `refusal`. */
export async function confirm(
  question: string,
  yes: boolean | undefined,
  signal?: AbortSignal,
  refusal: AssayError = NO_TERMINAL,
): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw refusal;
  if (!(await agrees(question, signal))) throw new AssayError('CANCELLED', 'Nothing was done.');
}

/** False when there is no terminal to ask in. */
export async function agrees(question: string, signal?: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test(await answerTo(`${question} [y/N]`, signal));
}

/** Empty when there is no terminal to ask in. */
export async function answerTo(question: string, signal?: AbortSignal): Promise<string> {
  if (!process.stdin.isTTY) return '';
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // While it reads a line, the terminal sends no signal of its own.
  terminal.on('SIGINT', () => {
    terminal.close();
    process.emit('SIGINT', 'SIGINT');
  });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([
    terminal.question(`${oneLine(question, 500)} `, { signal }),
    closed,
  ]).catch(() => '');
  terminal.close();
  say();
  return answer.trim();
}
