// With no terminal, `assay` refuses to spend or to run commands unless its arguments say otherwise.
import { assayCalls } from './assay-calls.mjs';

/** Each agrees to something that `assay` would first show, and that Claude Code's dialog does not. */
const CONSENTS = ['--allow-exec', '--allow-unsandboxed', '--seen'];
/** These choose a program to start. */
const PROGRAMS = ['--claude', '--claude-arg', '--use-cli'];
/** In the other modes, Claude Code may answer a hook's question without the user. */
const MODES_THAT_ASK = ['default', 'acceptEdits', 'plan'];

const flagIn = (args, flags) =>
  flags.find((flag) => args.some((arg) => arg.split('=')[0] === flag));

/** What approving this call would mean, if it is the user's to approve. */
function meaningOf(args) {
  // Short flags can be joined, as in -yb.
  if (args.some((arg) => /^(--yes$|-y)/.test(arg)))
    return args.some((arg) => ['apply', 'undo', 'restore', 'delete'].includes(arg))
      ? 'This lets Skill Assay change or delete your files without asking again.'
      : 'This accepts a quote of Skill Assay, which then spends your money or quota, up to its budget.';
  const isChat = args.includes('chat') && !flagIn(args, ['--list', '--help']);
  if (isChat || args.includes('--call')) return 'This makes a paid call to a model, with no quote.';
  const program = flagIn(args, PROGRAMS);
  return program && `${program} changes which program Skill Assay starts, or how.`;
}

const handOver = (why) => ({
  action: 'deny',
  reason: `${why} Do not try another way. Give the user the command, without --yes, --json or a flag that consents, to run in a terminal of their own, where it asks them.`,
});

/** Whether Claude Code must `ask` the user about a shell command or `deny` it. Otherwise its own rules apply. */
export function decide(script, mode) {
  const calls = assayCalls(script);
  const consent = flagIn(calls.flat(), CONSENTS);
  if (consent) return handOver(`Only the user can give the consent that ${consent} stands for.`);
  const meaning = [...new Set(calls.flatMap((args) => meaningOf(args) ?? []))].join(' ');
  if (!meaning) return undefined;
  return MODES_THAT_ASK.includes(mode)
    ? { action: 'ask', reason: meaning }
    : handOver('The user must approve this command, and in this permission mode may not be asked.');
}
