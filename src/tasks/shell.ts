import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { SECRET_NAME, withoutSecrets } from '../base/secrets';
import { excerptOf } from '../grading/execution/excerpt';
import { runProcess } from '../system/process';
import { writeText } from '../workspace/storage';
import type { StageContext } from './stage-context';

export interface Command {
  line: string;
  /** Where its output goes, from the task's output folder. */
  log: string;
  /** An install may need a registry's token. What an agent has written never gets one. */
  keepsSecrets?: boolean;
  /** Given for a server, which runs until this fires. */
  until?: AbortSignal;
}

export interface Ending {
  code: number | null;
  timedOut: boolean;
  excerpt: string;
}

const TIMEOUT_MINUTES = 30;
const MOST_LOGGED = 50 * 2 ** 20;
const MOST_KEPT = 20_000;
const OURS = /^(ANTHROPIC_|CLAUDE|ASSAY_|ELECTRON_RUN_AS_NODE)/;
/** How sh says that there is no such program. cmd has no code of its own for it. */
const NOT_FOUND = 127;
const SCRIPTS = /(^|\/)(package\.json|Makefile)$|\.sh$/;

/** Runs one of the user's commands in the worktree. Whatever it starts ends with it. */
export async function runCommand(
  job: StageContext,
  { line, log, keepsSecrets, until }: Command,
): Promise<Ending> {
  const { task, worktree, prefix, signal } = job;
  const env = Object.entries(job.env).filter(
    ([name]) => !OURS.test(name) && (keepsSecrets ?? !SECRET_NAME.test(name)),
  );
  const path = join(task.outputDir, log);
  await writeText(path, '');
  const file = createWriteStream(path);
  // A log that cannot be written must not end a test.
  const written = finished(file).catch(() => undefined);
  const ends = { stdout: '', stderr: '' };
  let size = 0;
  const { code, timedOut } = await runProcess({
    command: line,
    args: [],
    shell: true,
    sweep: true,
    cwd: join(worktree.dir, prefix),
    // So that no test runner watches for changes, and no server opens a window.
    env: { CI: 'true', BROWSER: 'none', ...Object.fromEntries(env) },
    ...(until
      ? { signal: AbortSignal.any([signal, until]) }
      : { signal, timeoutMs: TIMEOUT_MINUTES * 60_000 }),
    onText: (stream, raw) => {
      const text = withoutSecrets(raw, job.env);
      ends[stream] = (ends[stream] + text).slice(-MOST_KEPT);
      if ((size += text.length) <= MOST_LOGGED) file.write(text);
    },
  }).finally(() => file.end());
  await written;
  signal.throwIfAborted();
  const excerpt = excerptOf('', ends, [[join(worktree.dir, '/'), '']]);
  // Unless an agent's own script names it, no agent can mend that, so no retry is bought.
  if (code === NOT_FOUND && !task.record.changed.some((file) => SCRIPTS.test(file)))
    throw new AssayError(
      'COMMAND_NOT_FOUND',
      t`"${line}" needs a program that was not found: ${excerpt.slice(-300)}`,
      t`Mend the command, or give the task a setup command that installs it.`,
    );
  return { code, timedOut, excerpt };
}

export function failureOf(line: string, { code, timedOut }: Ending): string {
  return timedOut
    ? t`"${line}" did not end within ${TIMEOUT_MINUTES} minutes.`
    : t`"${line}" failed with exit code ${String(code)}.`;
}
