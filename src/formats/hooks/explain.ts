import { isError } from '../parsed';
import { type HookControl, readControl } from './control';
import { EVENTS, type HookEvent } from './events';
import type { CommandHandler } from './handler';

export interface HookExit {
  /** Null when a signal ended it. */
  code: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

export interface Explanation {
  /** `error` is a failure of the hook, after which Claude Code carries on. */
  effect: 'passes' | 'blocks' | 'feeds_back' | 'allows' | 'asks' | 'stops' | 'error';
  /** What Claude Code would do. */
  sentence: string;
  /** The text that goes with the effect: a reason, feedback or context. */
  message: string;
  /** What the hook's author probably did not mean. */
  warnings: string[];
}

type Outcome = Omit<Explanation, 'warnings'>;

const GOES_ON = 'Claude Code carries on';
const NOT_FOUND = /no such file|can't open|cannot open/i;
/** Here a block sends Claude back to work, so Claude Code never blocks for a broken hook. */
const RETRYING: readonly HookEvent[] = ['Stop', 'SubagentStop', 'TaskCompleted', 'TeammateIdle'];

const outcome = (effect: Outcome['effect'], sentence: string, message = ''): Outcome => ({
  effect,
  sentence,
  message: message.trim(),
});

/** What Claude Code does after a command hook has ended like this. */
export function explain(event: HookEvent, handler: CommandHandler, exit: HookExit): Explanation {
  const { value: control, problems } = readControl(event, exit.timedOut ? '' : exit.stdout);
  const inControl = problems.map(({ message }) => message);
  const warnings = [...inControl, ...mistakes(event, exit, control)];
  if (handler.async || handler.asyncRewake) {
    const wakes = handler.asyncRewake && exit.code === 2;
    if (exit.code === 2 && !wakes) warnings.push('An async hook cannot block.');
    return wakes
      ? { ...outcome('feeds_back', 'Claude is woken, and told this.', exit.stderr), warnings }
      : { ...outcome('passes', `${GOES_ON}, without waiting for the hook.`), warnings };
  }

  const failed = exit.timedOut || (exit.code !== 2 && (exit.code !== 0 || problems.some(isError)));
  const strict = handler.onFailure === 'block' && !RETRYING.includes(event);
  if (failed && EVENTS[event].block && (strict || event.startsWith('Worktree')))
    return { ...objection(event, exit.stderr), warnings: inControl };
  if (exit.code === 2 && !exit.timedOut) return { ...afterExit2(event, exit, control), warnings };
  if (control) return { ...(decisionIn(event, control) ?? passing(control)), warnings };
  if (failed) return { ...broken(exit), warnings };
  return EVENTS[event].context && exit.stdout.trim()
    ? { ...outcome('passes', `${GOES_ON}, with this in Claude's context.`, exit.stdout), warnings }
    : { ...passing({}), warnings };
}

function broken({ timedOut, stderr }: HookExit): Outcome {
  const what = timedOut ? 'drops what the hook printed' : 'shows the user a hook error';
  return outcome('error', `Nothing is blocked: Claude Code ${what}, and carries on.`, stderr);
}

function objection(event: HookEvent, reason = ''): Outcome {
  const { block } = EVENTS[event];
  return block
    ? outcome('blocks', block, reason)
    : outcome('feeds_back', 'The tool has already run, and Claude is told this.', reason);
}

/** Interpreters exit with 2 for a missing script, so some events take this for a broken hook. */
function looksMissing(event: HookEvent, { stdout, stderr }: HookExit): boolean {
  const lenient =
    event === 'UserPromptSubmit' || (RETRYING.includes(event) && event !== 'TeammateIdle');
  return lenient && stdout.trim() === '' && NOT_FOUND.test(stderr);
}

function afterExit2(event: HookEvent, exit: HookExit, control: HookControl | undefined): Outcome {
  const { exit2 } = EVENTS[event];
  const decided = control && decisionIn(event, control);
  if (decided && (exit2 === 'ignored' || !['allows', 'asks'].includes(decided.effect)))
    return decided;
  if (exit2 === 'ignored') return outcome('passes', `${GOES_ON}: ${event} ignores exit code 2.`);
  if (exit2 === 'tells_user')
    return outcome('error', `${GOES_ON}. Only the user is shown this.`, exit.stderr);
  return looksMissing(event, exit) ? broken(exit) : objection(event, exit.stderr);
}

function decisionIn(event: HookEvent, control: HookControl): Outcome | undefined {
  if (event === 'StopFailure') return undefined;
  if (control.continue === false)
    return outcome('stops', 'Claude stops altogether.', control.stopReason);
  const { hookSpecificOutput: own, decision, reason } = control;
  if (event === 'PreToolUse') {
    const why = own?.permissionDecisionReason ?? reason;
    const said = own?.permissionDecision ?? decision;
    if (said === 'deny' || said === 'block') return objection(event, why);
    if (said === 'ask') return outcome('asks', 'The user is asked whether the tool may run.', why);
    if (said === 'defer') return outcome('asks', 'The call waits for the run to be resumed.');
    if (said) return outcome('allows', 'The tool runs unasked, unless a rule forbids it.', why);
  }
  if (event === 'PermissionRequest' && own?.decision) {
    return own.decision.behavior === 'deny'
      ? objection(event, own.decision.message)
      : outcome('allows', 'The permission is granted.');
  }
  return decision === 'block' && EVENTS[event].decision ? objection(event, reason) : undefined;
}

function passing({ hookSpecificOutput: own, systemMessage }: HookControl): Outcome {
  const extras = [
    own?.updatedInput && `The tool's input becomes ${JSON.stringify(own.updatedInput)}`,
    own?.additionalContext && `Added to Claude's context: ${own.additionalContext}`,
    own?.retry && 'Claude is told that it may try again.',
    systemMessage && `Shown to the user: ${systemMessage}`,
  ];
  return outcome('passes', `${GOES_ON}.`, extras.filter(Boolean).join('\n'));
}

function mistakes(event: HookEvent, exit: HookExit, control: HookControl | undefined): string[] {
  const { code, stdout, stderr } = exit;
  const { exit2, decision } = EVENTS[event];
  const heard = exit2 === 'blocks' || exit2 === 'feeds_back';
  if (exit.timedOut) return ['It ran out of time. Make it faster, or raise its "timeout".'];
  if (code === 126) return ['The command could not be run. Is it executable, with a #! line?'];
  if (code === 127) return ['The command was not found, so the hook checks nothing.'];

  const found: (string | false | undefined)[] = [
    control?.decision === 'block' && !decision && `${event} takes no "decision".`,
    control?.hookSpecificOutput?.permissionDecision &&
      event !== 'PreToolUse' &&
      'Only PreToolUse takes a "permissionDecision".',
  ];
  if (code === 2) {
    found.push(
      event === 'PermissionRequest'
        ? 'To deny it, exit 0 with hookSpecificOutput.decision.behavior set to "deny".'
        : !heard && `${event} cannot be blocked.`,
      heard && control && 'Exit code 2 objects whatever the JSON says. To let JSON decide, exit 0.',
      heard &&
        !control &&
        !stderr.trim() &&
        (stdout.trim()
          ? 'The diagnosis is on stdout, where nobody reads it. Print it to stderr (>&2).'
          : 'It gives no reason. Print one to stderr.'),
      looksMissing(event, exit) &&
        'Stderr tells of a missing file, so Claude Code takes the hook itself for missing. Print something to stdout too.',
    );
  } else if (code !== 0 && !control && heard) {
    const aim = exit2 === 'blocks' ? 'block' : 'reach Claude';
    found.push(
      `Exit code ${code ?? 'none'} does not ${aim}. For that, exit 2 with the reason on stderr.`,
    );
  } else if (code === 0 && exit2 === 'feeds_back' && !control && (stdout + stderr).trim()) {
    found.push('Claude sees none of this output. To tell it something, use stderr and exit 2.');
  }
  return found.filter((one) => typeof one === 'string');
}
