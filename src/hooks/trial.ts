import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { isRecord, unique } from '../base/values';
import { EVENT_NAMES, EVENTS, type HookEvent, isEvent, isToolEvent } from '../formats/hooks/events';
import { explain, type Explanation, type HookExit } from '../formats/hooks/explain';
import { matches, TOOLS } from '../formats/hooks/matcher';
import type { Hook } from '../formats/hooks/read';
import { SAMPLE_CODE, sampleEvent } from '../formats/hooks/sample';
import { didYouMean } from '../formats/hooks/suggest';
import { isInside } from '../system/files';
import { makeScratch } from '../system/scratch';
import type { HookSet } from '../workspace/hook-set';
import { fire, installedHooks } from './fire';
import { installHooks } from './install';
import { hookLines, hooksIn } from './set';

type Fields = Record<string, unknown>;

/** The event to feed to a set. */
export interface HookSample {
  event: HookEvent;
  /** Set for the events of a tool. */
  tool: string | undefined;
  given: Fields;
}

export interface HookTrial extends Pick<HookSample, 'event' | 'tool'> {
  /** What the hooks read on stdin. */
  input: Fields;
  hooks: ({ line: string } & ({ skipped: string } | (Explanation & { exit: HookExit })))[];
}

export function eventNamed(name: string): HookEvent {
  if (isEvent(name)) return name;
  throw new AssayError('BAD_USAGE', t`"${name}" is no event${didYouMean(name, EVENT_NAMES)}.`);
}

export const eventsOf = (set: HookSet): HookEvent[] =>
  unique(hooksIn(set).map(({ event }) => event));

/** What the user left open is chosen so that the set's first hook matches. */
export function sampleFor(
  set: HookSet,
  wanted: { event?: string | undefined; tool?: string | undefined; given?: Fields | undefined },
): HookSample {
  const { given = {} } = wanted;
  const stated = (key: string): string | undefined =>
    typeof given[key] === 'string' ? given[key] : undefined;
  const named = wanted.tool ?? stated('tool_name');
  const events = eventsOf(set);
  const usual = (named && events.find(isToolEvent)) ?? events[0];
  const event = eventNamed(wanted.event ?? stated('hook_event_name') ?? usual ?? '');
  const hooks = hooksIn(set).filter((hook) => hook.event === event);
  if (hooks.length === 0) {
    const nextStep = t`Its events are ${events.join(', ')}.`;
    throw new AssayError('BAD_USAGE', t`"${set.name}" has no hook for ${event}.`, nextStep);
  }
  if (!isToolEvent(event)) return { event, tool: undefined, given };
  const matcher = hooks[0]?.matcher ?? '';
  const tools = [...('file_path' in given ? ['Write'] : []), ...TOOLS, ...matcher.split('|')];
  const tool = named ?? tools.find((tool_name) => matches(event, matcher, { tool_name })) ?? 'Bash';
  return { event, tool, given };
}

/** The lines of the hooks that a trial of this event may run. */
export function linesFor(set: HookSet, event: HookEvent): string[] {
  const hooks = hooksIn(set);
  return hookLines(set).filter((_, index) => hooks[index]?.event === event);
}

/** Feeds the sample to the hooks that match it, in a scratch folder. The caller has got consent. */
export async function tryHooks(
  set: HookSet,
  { event, tool, given }: HookSample,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<HookTrial> {
  const scratch = await makeScratch();
  try {
    const dir = await realpath(scratch.dir);
    const [work, transcript] = [join(dir, 'project'), join(dir, 'transcript.jsonl')];
    await Promise.all([mkdir(work), writeFile(transcript, '')]);
    const input = sampleEvent(event, { work, transcript }, tool, given);
    await placeFile(work, input);
    // No model wrote any of this, so the user's consent covers a bare run.
    const place = { dir, work, env, unsandboxed: true };
    const installed = await installHooks(set, place);
    const lines = linesFor(set, event);
    const hooks: HookTrial['hooks'] = [];
    const own = (await installedHooks(installed)).filter((hook) => hook.event === event);
    for (const [index, hook] of own.entries()) {
      const { handler } = hook;
      const line = lines[index] ?? '';
      if (!matches(event, hook.matcher, input))
        hooks.push({ line, skipped: mismatch(hook, input) });
      else if (handler.type !== 'command')
        hooks.push({ line, skipped: t`It matches, but needs a model.` });
      else {
        const exit = await fire({ ...hook, handler }, input, { installed, place }, signal);
        const explained = explain(event, handler, exit);
        if (handler.if)
          explained.warnings.push(t`Its "if" was not applied here: Claude Code may skip it.`);
        hooks.push({ line, exit, ...explained });
      }
    }
    return { event, tool, input, hooks };
  } finally {
    await scratch.remove();
  }
}

function mismatch({ event }: Hook, input: Fields): string {
  const field = EVENTS[event].matches ?? '';
  return t`Its matcher does not match the ${field} ${JSON.stringify(input[field] ?? '')}.`;
}

/** Claude Code gives a whole path, and the file is there unless it is about to be written. */
async function placeFile(work: string, { tool_input: input, ...event }: Fields): Promise<void> {
  if (!isRecord(input) || typeof input.file_path !== 'string') return;
  const file = resolve(work, input.file_path);
  input.file_path = file;
  if (isRecord(event.tool_response) && 'filePath' in event.tool_response)
    event.tool_response.filePath = file;
  const isNew = event.tool_name === 'Write' && event.hook_event_name !== 'PostToolUse';
  if (isNew || file === work || !isInside(work, file)) return;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, typeof input.content === 'string' ? input.content : SAMPLE_CODE);
}
