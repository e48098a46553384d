import { AssayError } from '../../base/errors';
import type { Commands, RunContext } from '../../runner';
import { agrees, confirm } from '../consent';
import { indented } from '../layout';
import type { RunOptions } from '../options';
import { say } from '../output';

export type ConsentOptions = Pick<RunOptions, 'yes' | 'allowExec' | 'allowUnsandboxed'>;

const QUESTION = 'Allow these commands?';

function show({ lines, unconfined, confined, sandbox, access = [] }: Commands): void {
  const list = (title: string, some: string[]): void => {
    if (some.length === 0) return;
    say(title);
    for (const line of some) say(indented(line));
    say();
  };
  const where = sandbox.name ? `in a sandbox (${sandbox.name})` : 'with no sandbox';
  list(
    confined ? `This runs code, ${where}:` : 'The skills bring commands or tools of their own:',
    lines,
  );
  list(
    'These run outside any sandbox, with access to your files, your keys and your network:',
    unconfined,
  );
  list('The model may reach or read these:', access);
}

/** For commands that the run can do without: whether they are allowed. With nobody to ask, they are not. */
export async function wantsCommands(
  commands: Commands,
  { allowExec }: ConsentOptions,
  signal: AbortSignal,
): Promise<boolean> {
  show(commands);
  if (allowExec ?? (await agrees(QUESTION, signal))) return true;
  say(
    'The test goes on without them, and leaves out any case that needs them. To allow them, add --allow-exec.\n',
  );
  return false;
}

/** Shows what would be executed, and returns only once it is allowed. `--yes` is no answer to this. */
export async function allowCommands(
  commands: Commands,
  options: ConsentOptions,
  signal: AbortSignal,
): Promise<RunContext['consent']> {
  const { confined, isUsersCode } = commands;
  show(commands);
  await confirm(
    QUESTION,
    options.allowExec,
    signal,
    new AssayError(
      'CONFIRMATION_NEEDED',
      'This would run commands, and nobody has allowed that, so nothing was done.',
      confined && !isUsersCode
        ? 'Add --allow-exec, or --skip-exec to leave out the checks that run code.'
        : 'Add --allow-exec.',
    ),
  );
  return consentTo(commands, options, signal);
}

/** For commands that have been allowed. Where they have no sandbox, that takes a consent of its own. */
export async function consentTo(
  { digest, sandbox, confined }: Commands,
  options: ConsentOptions,
  signal: AbortSignal,
): Promise<RunContext['consent']> {
  if (sandbox.name ?? !confined) return { digest, unsandboxed: false };

  const risk = `${sandbox.why} Without a sandbox, code written by a model can read and change your files and use the network.`;
  if (process.stdin.isTTY || options.allowUnsandboxed) say(risk);
  await confirm(
    'Run it without a sandbox?',
    options.allowUnsandboxed,
    signal,
    new AssayError('CONFIRMATION_NEEDED', risk, 'To accept that, add --allow-unsandboxed.'),
  );
  return { digest, unsandboxed: true };
}
