import { listOf, plural } from '../base/english';
import { Minimatch } from '../base/lazy/minimatch';
import { oneLine } from '../base/text';
import { unique } from '../base/values';
import { describeCall, quoted } from '../formats/checks/describe';
import type { CallPattern, TextCheck, WorkCheck } from '../formats/checks/kinds';
import { boundsOf } from '../formats/checks/on-work';
import { compileRegex } from '../formats/checks/patterns';
import { type CheckFinding, runTextCheck, withinTime } from './text-checks';
import { addedPaths, textOrDocument, type Work } from './work';

type Of<Type> = Extract<WorkCheck, { type: Type }>;
type Call = Work['calls'][number];

const GLOB = /[*?{]/;
const GLOB_OPTIONS = { dot: true, nocomment: true, nonegate: true, platform: 'linux' } as const;

/** Throws CHECK_TOO_SLOW when a pattern cannot finish on this work. */
export function runWorkCheck(check: WorkCheck, work: Work): CheckFinding {
  switch (check.type) {
    case 'file_exists':
      return fileExists(check, work);
    case 'dir_exists':
      return presence(check, matching(check, foldersIn(work)), 'folder');
    case 'file_contains':
      return fileContains(check, work);
    case 'tool_used':
      return toolUsed(check, work);
    case 'tool_order':
      return toolOrder(check, work);
  }
}

/** A check on the text, run on what its target names. A file that cannot be read fails it, negated or not. */
export function runOnTarget(check: TextCheck, answer: string, work: Work): CheckFinding {
  const { target } = check;
  if (target === 'trace') return runTextCheck(check, traceOf(work, answer));
  if (target === 'mock_calls') return runTextCheck(check, standInCallsOf(work));
  if (target === 'files') return runTextCheck(check, addedPaths(work).join('\n'));
  if (typeof target !== 'object') return runTextCheck(check, work.messages?.at(-1) ?? answer);
  const text = textsAt([target.path], work)[0]?.[1];
  return text === undefined ? noTextFile(target.path) : runTextCheck(check, text);
}

function noTextFile(path: string): CheckFinding {
  return { passed: false, reason: `There is no text file ${oneLine(path)}.` };
}

/** A message a line, shaped as the CLI prints them, since patterns are written for that. */
function traceOf({ calls }: Work, answer: string): string {
  const uses = calls.map(({ tool, input }) => ({ type: 'tool_use', name: tool, input }));
  return [...uses, { type: 'text', text: answer }]
    .map((block) => ({ type: 'assistant', message: { role: 'assistant', content: [block] } }))
    .map((message) => JSON.stringify(message))
    .join('\n');
}

function standInCallsOf({ calls }: Work): string {
  return calls
    .flatMap(({ tool, input, standIn }) =>
      standIn ? JSON.stringify({ tool, input, ...standIn }) : [],
    )
    .join('\n');
}

function matching(check: WorkCheck & { path: string }, paths: readonly string[]): string[] {
  // Brackets may be a folder's real name, as in app/[id]/page.tsx.
  if (paths.includes(check.path) || !GLOB.test(check.path))
    return paths.filter((path) => path === check.path);
  const glob = new Minimatch(check.path, GLOB_OPTIONS);
  return withinTime(check, () => paths.filter((path) => glob.match(path))).sort();
}

function foldersIn({ after }: Work): string[] {
  const above = (path: string): string[] =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  return unique([...after.keys()].flatMap(above));
}

const named = (paths: readonly string[]): string => listOf(paths.map((path) => oneLine(path, 80)));

function presence({ negate }: { negate: boolean }, found: string[], noun: string): CheckFinding {
  const exists = found.length > 0;
  return {
    passed: exists !== negate,
    reason: exists ? `Found ${named(found)}.` : `No such ${noun}.`,
  };
}

function fileExists(check: Of<'file_exists'>, work: Work): CheckFinding {
  // A bare glob would otherwise be met by the case's own files, before any work is done.
  const { pattern, created = GLOB.test(check.path) && pattern === undefined } = check;
  const paths = matching(check, created ? addedPaths(work) : [...work.after.keys()]);
  const noun = created ? 'new file' : 'file';
  if (pattern === undefined || paths.length === 0) return presence(check, paths, noun);
  const holding = textsAt(paths, work).flatMap(([path, text]) => (holds(check, text) ? path : []));
  return presence(check, holding, `${noun} matches the pattern`);
}

function fileContains(check: Of<'file_contains'>, work: Work): CheckFinding {
  const texts = textsAt(matching(check, [...work.after.keys()]), work);
  // Deleting a file is no way to pass a negated check.
  if (texts.length === 0) return noTextFile(check.path);
  const found = texts.find(([, text]) => holds(check, text));
  const reason = found
    ? `Found in ${named([found[0]])}.`
    : `Not found in ${named(texts.map(([path]) => path))}: ${quoted(check.value ?? check.pattern)}.`;
  return { passed: (found !== undefined) !== check.negate, reason };
}

function textsAt(paths: readonly string[], work: Work): [path: string, text: string][] {
  return paths.flatMap((path): [string, string][] => {
    const bytes = work.after.get(path);
    const text = bytes && textOrDocument(work, bytes);
    return text === undefined ? [] : [[path, text]];
  });
}

function holds(check: Of<'file_exists' | 'file_contains'>, text: string): boolean {
  const { pattern, path } = check;
  const value = check.type === 'file_contains' ? check.value : undefined;
  const shared = { ...check, negate: false, target: { source: 'file', path } } as const;
  const asText: TextCheck =
    pattern === undefined
      ? { ...shared, type: 'contains', value: value ?? '' }
      : { ...shared, type: 'regex', pattern };
  return runTextCheck(asText, text).passed;
}

/** The CLI has had both names for the tool that starts a subagent. */
const toolName = (name: string): string => (name === 'Task' ? 'Agent' : name);

/** So that one pattern fits a path on every system. */
const withSlashes = (key: string, value: unknown): unknown =>
  key.endsWith('path') && typeof value === 'string' ? value.replaceAll('\\', '/') : value;

function callsLike(wanted: CallPattern, check: WorkCheck, calls: Work['calls']): Call[] {
  const pattern = compileRegex(wanted.input_match ?? '', '');
  const ofTool = calls.filter(({ tool }) => toolName(tool) === toolName(wanted.tool));
  return withinTime(check, () =>
    ofTool.filter(({ input }) => JSON.stringify(input ?? {}, withSlashes).search(pattern) >= 0),
  );
}

function toolUsed(check: Of<'tool_used'>, { calls }: Work): CheckFinding {
  const [min, max] = boundsOf(check);
  const tried = callsLike(check, check, calls);
  const denied = tried.filter((call) => call.denied).length;
  // Being stopped from a forbidden call is no merit of the agent's.
  const isBan = (max === 0) !== check.negate;
  const count = isBan ? tried.length : tried.length - denied;
  return {
    passed: (count >= min && count <= max) !== check.negate,
    reason: `${plural(tried.length - denied, 'call')} ran${denied > 0 ? `; ${denied} denied` : ''}.`,
  };
}

function toolOrder(check: Of<'tool_order'>, { calls }: Work): CheckFinding {
  const ran = calls.filter(({ denied }) => !denied);
  const firstOf = (wanted: CallPattern): number => {
    const [first] = callsLike(wanted, check, ran);
    return first ? ran.indexOf(first) : -1;
  };
  const [before, after] = [firstOf(check.before), firstOf(check.after)];
  if (before < 0 || after < 0) {
    const lacking = before < 0 ? check.before : check.after;
    return { passed: false, reason: `${describeCall(lacking)} never ran.` };
  }
  const passed = before < after;
  return { passed, reason: `${describeCall(passed ? check.before : check.after)} came first.` };
}
