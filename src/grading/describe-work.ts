import { structuredPatch } from 'diff';
import { listOf, plural } from '../base/english';
import { estimateTokens, oneLine, startOf } from '../base/text';
import { isRecord, sum, unique } from '../base/values';
import type { RunnableCheck } from '../formats/checks/kinds';
import { SKILL_FOLDER } from '../formats/checks/on-work';
import { asImage, IMAGE_FILE } from '../formats/documents/images';
import { DOCUMENT_FILE } from '../formats/documents/text';
import type { GitRecord } from '../system/checkout/history';
import { changedPaths } from '../system/snapshot';
import { fileTargetOf, isTouched, textOrDocument, type Work } from './work';

const TOTAL_TOKENS = 12_000;
const CALL_TOKENS = 2500;
const GIT_TOKENS = 3000;
/** With more files than this, no share would be large enough to read. */
const MOST_FILES = 50;
const LINE_LENGTH = 2000;
const STAND_IN_LENGTH = 1500;
/** A bound on edits and not on time, so that the same work always reads the same. */
const MOST_EDITS = 2000;
/** What these fields hold is in the diffs, or is the agent's own words, which may quote its skill. */
const LEFT_OUT = [
  'content',
  'old_string',
  'new_string',
  'edits',
  'new_source',
  'prompt',
  'description',
];

const SKILL_PATH = new RegExp(
  String.raw`${SKILL_FOLDER}|[\w./:\\-]{0,200}\blab[/\\]+(skills|resources)[/\\]+[\w-]+|\.\./lab(?=/)`,
  'g',
);

interface Section {
  heading: string;
  lines: string[];
}

/**
 * An agent's tool calls and changes, for a judge, with no sign of whether it had a skill. A file that
 * an assertion among `checks` is about is shown whole, changed or not.
 */
export function describeWork(work: Work, checks: readonly RunnableCheck[] = []): string {
  const calls = describeCalls(work.calls);
  const git = work.git ? `# Git\n\n${describeGit(work.git)}\n\n` : '';
  const files = describeFiles(
    work,
    judgedFiles(checks),
    TOTAL_TOKENS - estimateTokens(calls + git),
  );
  return `# Tool calls\n\n${calls}\n\n${git}# Files\n\n${files}`;
}

/** The files that assertions are about. */
export const judgedFiles = (checks: readonly RunnableCheck[]): string[] =>
  checks.filter(({ type }) => type === 'assertion').flatMap(fileTargetOf);

const MOST_IMAGES = 6;
const MEDIA = /\.(mp[34]|wav)$/i;

/** Of the pictures, documents and recordings in the work: the images that go with its description, and what nobody will see. */
export function mediaIn(
  work: Work,
  checks: readonly RunnableCheck[],
): { images: string[]; unreadable: string[] } {
  const [images, unreadable] = [[] as string[], [] as string[]];
  for (const path of unique([...judgedFiles(checks), ...touchedIn(work)])) {
    const bytes = work.after.get(path);
    if (!bytes) continue;
    const isMedia = [DOCUMENT_FILE, IMAGE_FILE, MEDIA].some((kind) => kind.test(path));
    if (isMedia && images.length < MOST_IMAGES && asImage(path, bytes)) images.push(path);
    else if (
      isMedia &&
      !textOrDocument(work, bytes)
        ?.replace(/^\(page \d+\)$/gm, '')
        .trim()
    )
      unreadable.push(path);
  }
  return { images, unreadable };
}

function touchedIn(work: Work): string[] {
  return changedPaths(work.before, work.after)
    .filter((path) => !/(^|\/)\.git\//.test(path))
    .sort((a, b) => rankOf(work, a) - rankOf(work, b));
}

function describeCalls(calls: Work['calls']): string {
  const lines = calls.filter((call) => !revealsSkill(call)).map(lineOf);
  if (lines.length === 0) return '[None to show.]';
  if (tokensIn(lines) <= CALL_TOKENS) return lines.join('\n');
  // The last calls show how the work was checked.
  const first = fitting(lines, CALL_TOKENS / 2);
  const last = fitting(lines.toReversed(), CALL_TOKENS / 2).toReversed();
  const cut = plural(lines.length - first.length - last.length, 'call');
  return [...first, `[${cut} cut for length.]`, ...last].join('\n');
}

/** The text without the paths and the names by which the CLI knows a skill under test. */
export function masked(text: string): string {
  return text.replace(SKILL_PATH, '/lib').replace(/\blab:(?=[a-z0-9])[\w-]+/g, 'helper');
}

function revealsSkill({ tool, input }: Work['calls'][number]): boolean {
  const text = JSON.stringify(input ?? {});
  // An agent may have to look the Skill tool up before it can call it.
  return tool === 'Skill' || tool === 'ToolSearch' || masked(text) !== text;
}

function lineOf({ tool, input, denied, standIn }: Work['calls'][number]): string {
  // What is sent to a service is a result, and its reply is what the answer must agree with.
  if (standIn) {
    const reply = oneLine(JSON.stringify(standIn.reply), STAND_IN_LENGTH);
    return `${oneLine(`${tool} ${JSON.stringify(input)}`, STAND_IN_LENGTH)}\n[A stand-in for the real service replied: ${reply}]`;
  }
  const shown = isRecord(input)
    ? Object.fromEntries(Object.entries(input).filter(([key]) => !LEFT_OUT.includes(key)))
    : (input ?? {});
  return oneLine(`${denied ? 'DENIED ' : ''}${tool} ${JSON.stringify(shown)}`, 300);
}

/** A commit changes no file, and would otherwise be the agent's word alone. */
function describeGit({ start, added, dropped, refs, status }: GitRecord): string {
  const parts = Object.entries({
    'The last commits before the agent began': start,
    'The commits that it made, the oldest first': added,
    'Earlier commits that no branch or tag leads to any more': dropped,
    'Branches and tags at the end': refs,
    'The branch at the end, and what is not committed': status,
  }).map(([title, text]) => ({
    title,
    lines: text
      ? plain(text)
          .split('\n')
          .map((line) => masked(clipped(`> ${line}`)))
      : [],
  }));
  const share = fairShare(
    parts.map(({ lines }) => tokensIn(lines)),
    GIT_TOKENS,
  );
  return parts
    .map(({ title, lines }) => {
      const shown = fitting(lines, share);
      const cut = lines.length > shown.length ? [cutNote(lines.length - shown.length)] : [];
      return [`[${title}:${lines.length === 0 ? ' none.' : ''}]`, ...shown, ...cut].join('\n');
    })
    .join('\n\n');
}

function describeFiles(work: Work, targets: readonly string[], tokens: number): string {
  const touched = touchedIn(work);
  const paths = unique([...targets, ...touched]);
  const sections = paths
    .slice(0, MOST_FILES)
    .map((path) => sectionOf(work, path, targets.includes(path)));
  const others = paths.slice(MOST_FILES).map((path) => oneLine(path, 80));
  const notes = [
    ...(touched.length === 0 ? ['[No file was added, changed or deleted.]'] : []),
    ...(others.length > 0 ? [`[Also touched, and cut for length: ${listOf(others, 30)}.]`] : []),
  ];
  const frame = tokensIn([...notes, ...sections.map(({ heading }) => `${heading}${cutNote(999)}`)]);
  const share = fairShare(
    sections.map(({ lines }) => tokensIn(lines)),
    tokens - frame,
  );
  const texts = sections.map(({ heading, lines }) => {
    const shown = fitting(lines, share);
    const cut = lines.length - shown.length;
    return [heading, ...shown, ...(cut > 0 ? [cutNote(cut)] : [])].join('\n');
  });
  return [...texts, ...notes].join('\n\n');
}

const cutNote = (lines: number): string => `[${plural(lines, 'more line')} cut for length.]`;

/** A line of a file always starts with its mark, so none can pass for a heading or a note. */
const OUR_LINES =
  /^## \w+: (?<path>.*)$|^\[Also touched, and cut for length: (?<others>.*)\.\]$|^\[.* cut for length\.\]$/gm;

/** The files that a description holds only in part, or not at all. */
export function cutFilesIn(description: string): string[] {
  const cut = new Set<string>();
  let current: string | undefined;
  for (const { groups: { path, others } = {} } of description.matchAll(OUR_LINES)) {
    if (path) current = path;
    else if (others) for (const name of others.split(/, | and (?!.* and )/)) cut.add(name);
    else if (current) cut.add(current);
  }
  return [...cut];
}

/** The case's own files first, then the shallow ones, so that a cache or a package tree is what gets cut. */
function rankOf({ before }: Work, path: string): number {
  return before.has(path) ? 0 : path.split('/').length;
}

function sectionOf(work: Work, path: string, isWhole: boolean): Section {
  const [old, now] = [work.before.get(path), work.after.get(path)];
  const kept = isTouched(work, path) ? 'Changed' : 'Unchanged';
  const state = old ? (now ? kept : 'Deleted') : now ? 'Added' : 'Missing';
  const heading = `## ${state}: ${oneLine(path)}`;
  const [from, to] = [old, now].map((bytes) => (bytes ? textOrDocument(work, bytes) : ''));
  if (from === undefined || to === undefined)
    return {
      heading: `${heading} (binary, ${plural((now ?? old)?.length ?? 0, 'byte')})`,
      lines: [],
    };
  const lines = diffOf(plain(from), plain(to), isWhole).map(clipped).map(masked);
  const isDocument = now && work.documents?.has(now);
  return {
    heading: isDocument ? `${heading}\n[The text of this document, without its layout.]` : heading,
    lines,
  };
}

/** Any other line break would let a file start a line without its mark, and pose as us. */
const plain = (text: string): string => text.replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, '\n');

function diffOf(from: string, to: string, isWhole: boolean): string[] {
  const marked = (mark: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line);
  if (from === to) return isWhole ? marked(' ', to) : ['[No line differs in its text.]'];
  const options = { context: isWhole ? to.length : 3, maxEditLength: MOST_EDITS };
  const patch = from && to ? structuredPatch('', '', from, to, '', '', options) : undefined;
  // The new text goes first, since the end is what gets cut.
  if (!patch) return [...marked('+', to), ...marked('-', from)];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ]);
}

function clipped(line: string): string {
  if (line.length <= LINE_LENGTH) return line;
  return `${startOf(line, LINE_LENGTH)}\n[The rest of that line is cut for length.]`;
}

const tokensIn = (lines: readonly string[]): number =>
  sum(lines.map((line) => estimateTokens(`${line}\n`)));

/** The most that any one may take: small ones go in whole, and the others split what is left. */
function fairShare(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** The first lines, as many as fit. */
function fitting(lines: readonly string[], tokens: number): string[] {
  let left = tokens;
  const end = lines.findIndex((line) => (left -= tokensIn([line])) < 0);
  return lines.slice(0, end < 0 ? undefined : end);
}
