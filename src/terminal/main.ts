import { CommanderError } from 'commander';
import { AssayError, toAssayError } from '../base/errors';
import { noteSecrets } from '../base/secrets';
import { DEFAULT_COMMAND, readUserSettings } from '../claude';
import { agrees } from './consent';
import { type CommandReply, EXIT, exitCodeOf, print } from './output';
import { program } from './program';

/** Runs `assay` with these arguments, and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  // A reader such as `head` may leave early; that must not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  noteSecrets(process.env);
  let reply: CommandReply = { json: {}, text: '' };
  try {
    const { cli = DEFAULT_COMMAND } = await readUserSettings(process.env).catch(() => ({
      cli: undefined,
    }));
    await program(cli, async (work) => void (reply = await work)).parseAsync(args, {
      from: 'user',
    });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
    reply.error = error instanceof CommanderError ? usageError(error) : toAssayError(error);
  }
  print(reply, wantsJson(args));
  // The editor closes a terminal with its process, before the message could be read.
  if (reply.error && process.env.ASSAY_HOLD_ON_ERROR) await agrees('Close this terminal?');
  return exitCodeOf(reply.error);
}

/** Read from the raw arguments, since a failure to parse them must be JSON too. */
function wantsJson(args: string[]): boolean {
  const format =
    args.find((arg) => arg.startsWith('--format='))?.slice(9) ?? args[args.indexOf('--format') + 1];
  // For an export, the format is that of the file.
  return args.includes('--json') || (format === 'json' && args.includes('report'));
}

function usageError({ code, message }: CommanderError): AssayError {
  const text = code === 'commander.help' ? 'a command is needed' : message.replace(/^error: /, '');
  return new AssayError(
    'BAD_USAGE',
    text.charAt(0).toUpperCase() + text.slice(1),
    'See "assay --help".',
  );
}
