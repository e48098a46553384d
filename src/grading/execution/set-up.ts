import { type ExecutableCheck, executableCheck } from '../../formats/checks/kinds';
import { quotedForShell } from '../../formats/shell';
import type { SandboxCommand } from '../../system/sandbox/command';
import { MB } from '../../system/sandbox/confinement';

const [SECONDS, MEGABYTES] = [300, 2048];

/** The script that a set-up only runs. It may give the answer away, so the agent does not get it. */
export const scriptOfSetUp = (command: string): string | undefined =>
  /^(?:ba)?sh (?:\.\/)?([\w.-]+)$/.exec(command.trim())?.[1];

/** A command in the form that the toolbox finds programs for. */
export const asCheck = (command: string): ExecutableCheck =>
  executableCheck.parse({ type: 'command_succeeds', command });

/** With `-u`, since a variable that only another tool sets would turn "$ROOT/" into the whole disk. */
export function setUpJob(
  command: string,
  programs: SandboxCommand['programs'],
): Pick<SandboxCommand, 'argv' | 'files' | 'timeoutMs' | 'memoryBytes'> {
  const prelude = String.raw`export HOME="$TMPDIR"
printf '[user]\nname = User\nemail = user@example.com\n[init]\ndefaultBranch = main\n[core]\nexcludesFile = ~/.ignore\n' > ~/.gitconfig
printf '/%s\n' ${quotedForShell(scriptOfSetUp(command) ?? '.assay')} > ~/.ignore`;
  return {
    argv: [programs.get('bash')?.path ?? 'bash', '-euc', `${prelude}\n${command}`],
    files: new Map(),
    timeoutMs: SECONDS * 1000,
    memoryBytes: MEGABYTES * MB,
  };
}
