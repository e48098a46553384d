import { resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { listOf, oneLine } from '../../base/text';
import { examine, mend, type Repair, reportOf } from '../../doctor';
import { modelName } from '../../workspace';
import { type AssayCommand, checked } from '../assay-command';
import { TerminalSession } from '../jobs/session';
import { collect, type CommonOptions, contextOf, openLibrary, type RunOptions } from '../options';
import type { CommandReply } from '../output';

interface DoctorOptions extends RunOptions {
  call?: boolean;
  useCli?: string;
  clearConversation?: string;
}

export function addDoctorCommand(assay: AssayCommand): void {
  assay
    .subcommand('doctor', 'find out why calls fail, and how to mend it')
    .option('--profile <name>', 'the provider profile to examine (default: your default one)')
    .option('--model <model>', 'the model to examine', checked(modelName))
    .option('--call', 'also make one tiny paid call')
    .option('--claude-arg <arg>', 'an extra argument for Claude Code; repeatable', collect)
    .option('--use-cli <path>', 'repair: start this Claude Code from now on')
    .option(
      '--clear-conversation <id>',
      'repair: rebuild a conversation that Claude Code has lost, or set a damaged one aside',
    )
    .handle(doctor);
}

export async function repair(
  wanted: Parameters<typeof mend>[0],
  options: CommonOptions,
): Promise<CommandReply> {
  const context = contextOf(options);
  const { workspace } = await openLibrary(options);
  const message = await mend(wanted, { context, workspace, signal: new TerminalSession().signal });
  return { json: { message }, text: oneLine(message, 1000) };
}

function commandFor(one: Repair): string {
  switch (one.action) {
    case 'choose_cli':
      return `assay doctor --use-cli ${JSON.stringify(one.path)}`;
    case 'set_default':
      return `assay profile default ${one.profile}`;
    case 'apply_to_project':
      return `assay profile apply ${one.profile} ${one.project.slice(0, 8)}`;
    case 'switch_auth':
      return `assay profile auth ${one.profile} ${one.auth}`;
    case 'import_profile':
      return 'assay profile import';
    case 'clear_conversation':
      return `assay doctor --clear-conversation ${JSON.stringify(one.id)}`;
  }
}

async function doctor(options: DoctorOptions): Promise<CommandReply> {
  const { useCli, clearConversation: id } = options;
  if (useCli) return repair({ action: 'choose_cli', path: resolve(useCli) }, options);
  if (id) return repair({ action: 'clear_conversation', id }, options);
  const context = contextOf(options);
  const probes = await examine(context, await openLibrary(options), {
    paid: options.call ?? false,
    signal: new TerminalSession().signal,
  });
  const failing = probes.filter(({ status }) => status === 'failed').map(({ name }) => name);
  return {
    json: { probes },
    text: reportOf(probes, ({ repairs, wantsCall }) =>
      [...repairs.map(commandFor), ...(wantsCall ? ['assay doctor --call'] : [])].map(
        (command) => `          → ${oneLine(command, 500)}`,
      ),
    ),
    error:
      failing.length > 0
        ? new AssayError('CHECK_FAILED', `Failed: ${listOf(failing, 5)}.`)
        : undefined,
  };
}
