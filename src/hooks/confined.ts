// A bundle of its own, which the ready hooks' script loads in the process that Claude Code starts.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { AssayError } from '../base/errors';
import { executableCheck } from '../formats/checks/kinds';
import { excerptOf } from '../grading/execution/excerpt';
import { Toolbox } from '../grading/execution/toolbox';
import { realPathInside } from '../system/files';
import type { SandboxResult } from '../system/sandbox/command';
import { CAPS, MB } from '../system/sandbox/confinement';
import { openSandbox, type Sandbox } from '../system/sandbox/sandbox';
import { batchOf, WINDOWS } from '../system/windows';

export interface Confined {
  work: string;
  /** Where the copy of `work` is made, so that it goes with the run's own folder. */
  tmp: string;
  unsandboxed: boolean;
}

const MEMORY_BYTES = 2048 * MB;
const BATCH = '.assay-hook.cmd';

/** Throws where there is none, unless the user has accepted that. */
export async function requireSandbox(
  env: NodeJS.ProcessEnv,
  unsandboxed: boolean,
): Promise<Sandbox> {
  const sandbox = await openSandbox(env);
  if (sandbox.name || unsandboxed) return sandbox;
  const message = "The hook runs the model's code, and there is no sandbox for it.";
  throw new AssayError('SANDBOX_FAILED', message, sandbox.why);
}

/** Runs a shell command on a copy of the work folder. Throws only for a fault of the set-up. */
export async function runConfined(
  request: Confined & { script: string; seconds: number },
): Promise<{ passed: boolean; output: string }> {
  const { script, seconds, tmp } = request;
  Object.assign(process.env, { TMPDIR: tmp, TEMP: tmp });
  const sandbox = await requireSandbox(process.env, request.unsandboxed);
  const files = await filesOf(request.work);
  if (!files) return { passed: false, output: 'The folder has grown too large to be checked.' };

  const toolbox = new Toolbox(process.env, sandbox);
  const programs = await toolbox.programsFor(
    executableCheck.parse({ type: 'command', command: script }),
  );
  // In a file, the command is spared a second round of quoting.
  if (WINDOWS) files.set(BATCH, Buffer.from(batchOf(script)));
  const result = await sandbox.run({
    argv: WINDOWS ? ['cmd', '/d', '/c', BATCH] : ['/bin/sh', '-c', script],
    files,
    programs,
    timeoutMs: seconds * 1000,
    memoryBytes: MEMORY_BYTES,
    spareBytes: await toolbox.spareBytes(programs),
  });
  return {
    passed: result.code === 0 && !result.stopped,
    output: excerptOf(noteOn(result), result, [[result.folders.work + sep, '']]),
  };
}

function noteOn({ stopped, code }: SandboxResult): string {
  return stopped ? `It was stopped at its limit on ${stopped}.` : `Exit code ${code ?? 'none'}.`;
}

/** Undefined when they are over the sandbox's caps. The model may have left links to anywhere. */
async function filesOf(work: string): Promise<Map<string, Buffer> | undefined> {
  const files = new Map<string, Buffer>();
  const folders = [''];
  let bytes = 0;
  for (const folder of folders) {
    for (const entry of await readdir(join(work, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) folders.push(path);
      const real = await realPathInside(work, path);
      const found = real === undefined ? undefined : await stat(real);
      if (real === undefined || !found?.isFile()) continue;
      bytes += found.size;
      if (bytes > CAPS.diskBytes || files.size + folders.length > CAPS.files) return undefined;
      files.set(path, await readFile(real));
    }
  }
  return files;
}
