import { visit } from 'jsonc-parser';
import { isRecord } from '../../base/values';
import { decodeText } from '../decode';
import { parseJson } from '../json';
import { error, isError, type Parsed, type Problem, warning } from '../parsed';
import { EVENT_NAMES, type HookEvent, isEvent } from './events';
import { type Handler, readHandler } from './handler';
import { matcherProblems } from './matcher';
import { didYouMean } from './suggest';

export interface Hook {
  event: HookEvent;
  /** Empty when it matches everything. */
  matcher: string;
  handler: Handler;
}

const GROUP = '{"matcher": "...", "hooks": [...]}';

/** The hooks of a settings file or a plugin's `hooks.json`. No other setting is looked at. */
export function readHookFile(bytes: Buffer): Parsed<Hook[]> {
  const text = decodeText(bytes);
  if (text.problems.some(isError)) return { ...text, value: [] };
  const { value: document, problems } = parseJson(text.value);
  if (document === undefined) return { value: [], problems };
  if (!isRecord(document)) return { value: [], problems: [error('it is not a JSON object')] };
  if (document.hooks === undefined) {
    const stray = Object.keys(document).find(isEvent);
    return { value: [], problems: stray ? [error(`"${stray}" belongs inside "hooks"`)] : [] };
  }
  const hooks = readHooks(document.hooks);
  return { ...hooks, problems: [...text.problems, ...repeats(text.value), ...hooks.problems] };
}

/** The value of a `hooks` key. */
export function readHooks(events: unknown): Parsed<Hook[]> {
  const read: Parsed<Hook[]> = { value: [], problems: [] };
  const report = (where: string, problems: Problem[]): void =>
    void read.problems.push(
      ...problems.map((problem) => ({ ...problem, message: `${where}: ${problem.message}` })),
    );
  if (!isRecord(events))
    return { value: [], problems: [error('"hooks" must be an object, with events as its keys')] };

  for (const [event, groups] of Object.entries(events)) {
    if (!isEvent(event)) {
      read.problems.push(error(`"${event}" is no event${didYouMean(event, EVENT_NAMES)}`));
      continue;
    }
    if (!Array.isArray(groups)) {
      report(event, [error(`it must be a list of ${GROUP}`)]);
      continue;
    }
    for (const [index, group] of (groups as unknown[]).entries()) {
      const where = `${event}[${index}]`;
      const { matcher = '', hooks, ...others } = isRecord(group) ? group : {};
      if (!Array.isArray(hooks) || typeof matcher !== 'string') {
        report(where, [error(`it must look like ${GROUP}`)]);
        continue;
      }
      report(where, [...matcherProblems(event, matcher), ...Object.keys(others).flatMap(stray)]);
      for (const [position, raw] of (hooks as unknown[]).entries()) {
        const { value: handler, problems } = readHandler(raw);
        report(`${where}.hooks[${position}]`, problems);
        if (handler) read.value.push({ event, matcher, handler });
      }
    }
  }
  return read;
}

function stray(key: string): Problem[] {
  if (key === 'description') return [];
  return [warning(`"${key}" has no effect here${didYouMean(key, ['matcher'])}`)];
}

/** Pasting in a second hook often repeats its event, and JSON keeps only the last. */
function repeats(text: string): Problem[] {
  const seen = new Set<string>();
  const problems: Problem[] = [];
  visit(text, {
    onObjectProperty: (key, _offset, _length, _line, _column, pathOf) => {
      const path = [...pathOf(), key];
      if (path[0] !== 'hooks') return;
      if (seen.has(path.join('.')))
        problems.push(warning(`"${key}" is there twice, and only the last counts`));
      seen.add(path.join('.'));
    },
  });
  return problems;
}

/** A plugin's `hooks.json`, in strict JSON. */
export function writeHookFile(hooks: readonly Hook[]): Buffer {
  const events: Partial<Record<HookEvent, object[]>> = {};
  for (const { event, matcher, handler } of hooks)
    (events[event] ??= []).push({ ...(matcher && { matcher }), hooks: [handler] });
  return Buffer.from(`${JSON.stringify({ hooks: events }, null, 2)}\n`);
}
