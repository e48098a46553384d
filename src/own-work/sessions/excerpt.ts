import { posix } from 'node:path';
import pMap from 'p-map';
import { startOf } from '../../base/text';
import { sum } from '../../base/values';
import type { Library } from '../../library/library';
import { gitFile } from '../../system/git';
import { pathPattern } from '../../system/windows-paths';
import { readSession, type SessionTurn } from '../transcripts/session';
import { maskFor } from './mask';
import { repositoryThen, type RepositoryThen } from './repository-then';
import { type PastRequest, skillsOf } from './requests';
import { workIn } from './turn-work';

/** A file that Claude opened. One that is `lost` is neither in the repository nor whole in the transcript. */
export interface SeenFile {
  path: string;
  state: 'committed' | 'recorded' | 'lost';
  content: string;
}

interface Exchange {
  user: string;
  claude: string;
}

/** All that is taken from a session to make one case, masked. The user sees it before it is sent or stored. */
export interface SessionExcerpt {
  id: string;
  day: string;
  skills: string[];
  before: Exchange[];
  asked: Exchange;
  after: Exchange[];
  isInterrupted: boolean;
  answers: string[];
  repo: { path: string; commit: string } | undefined;
  files: SeenFile[];
  changed: string[];
  commands: string[];
  /** With no reply when that is too long. */
  mcpCalls: {
    server: string;
    tool: string;
    input: string;
    reply: string | undefined;
    isError: boolean;
  }[];
}

const [TURNS_BEFORE, TURNS_AFTER] = [3, 3];
const LONGEST = {
  request: 20_000,
  message: 2000,
  command: 200,
  attached: 20_000,
  allAttached: 60_000,
};
const MOST_LISTED = 40;
/** A case must not hold the text of a skill, the user's own settings, or what its repository brings by itself. */
const NEVER_A_FIXTURE =
  /(^|[/\\])(\.claude|\.agents|\.ssh|\.aws|\.git|\.venv|node_modules)[/\\]|(^|[/\\])(SKILL\.md|\.env[\w.-]*|[\w.-]+\.env)$/i;

export function excerptsOf(
  library: Library,
  requests: readonly PastRequest[],
  signal?: AbortSignal,
): Promise<SessionExcerpt[]> {
  return pMap(requests, (request) => excerptOf(library, request, signal), { concurrency: 1 });
}

export async function excerptOf(
  library: Library,
  { id, at, files: transcripts, position, isInterrupted, skills }: PastRequest,
  signal?: AbortSignal,
): Promise<SessionExcerpt> {
  const [first, last] = [Math.max(0, position - TURNS_BEFORE), position + TURNS_AFTER];
  const inFull = (turn: number): boolean => turn >= first && turn <= last;
  const session = await readSession(
    transcripts,
    { damaged: 0, unknown: 0, files: 0 },
    { inFull, signal },
  );
  const then = await repositoryThen(library, session, position);
  const [before, [turn], after] = [
    session.turns.slice(first, position),
    session.turns.slice(position),
    session.turns.slice(position + 1, last + 1),
  ];
  const work = workIn(turn?.events ?? []);
  const exchangeOf = (one: SessionTurn | undefined): Exchange => ({
    user: one?.text ?? '',
    claude: workIn(one?.events ?? []).said.join('\n\n'),
  });

  const root = then?.repository.root ?? session.cwd;
  const inProject = pathPattern(root, {
    before: String.raw`(?<![\w.:/-])`,
    after: String.raw`([/\\]+|(?![\w.-]))`,
  });
  const relative = (text: string): string =>
    root === '/' ? text : text.replace(inProject, (_, slash: string) => (slash ? '' : '.'));
  const isOfSkill = (path: string): boolean =>
    NEVER_A_FIXTURE.test(path) ||
    skills.some(({ name }) => path.includes(`skills/${name.replace(/.*:/, '')}/`));
  const files: SeenFile[] = [];
  // A file that was read in part may be read whole in a later turn.
  const { found } = workIn([turn, ...after].flatMap((one) => one?.events ?? []));
  const opened = [...work.found.keys()]
    .slice(0, MOST_LISTED)
    .map((given) => ({ path: relative(given).replaceAll('\\', '/'), text: found.get(given) }))
    .filter(({ path }) => !isOfSkill(path));
  for (const { path, text } of opened) {
    const taken = [...opened, ...files].map((one) => one.path);
    const inFolder = isOutside(path) ? await placeFor(posix.basename(path), taken, then) : path;
    files.push(await seenFile(inFolder, text, then));
  }

  const whole: SessionExcerpt = {
    ...{ id, day: at.slice(0, 10), skills: skillsOf([{ skills }]), isInterrupted, files },
    ...{ before: before.map(exchangeOf), asked: exchangeOf(turn), after: after.map(exchangeOf) },
    answers: work.answers.map(([question, answer]) => `${question} ${answer}`),
    repo: undefined,
    changed: work.changed.slice(0, MOST_LISTED),
    commands: work.commands.slice(0, MOST_LISTED),
    mcpCalls: work.mcpCalls
      .slice(0, MOST_LISTED)
      .map((call) => ({ ...call, input: JSON.stringify(call.input) })),
  };
  const texts: string[] = [];
  mapTexts(whole, (text) => (texts.push(text), text));
  const mask = await maskFor(texts);
  const masked = mapTexts(whole, (text) => mask(relative(text)));
  return { ...shortened(masked), repo: then && { path: then.path, commit: then.commit } };
}

/** Every text within, so that a new field cannot go unmasked. */
function mapTexts<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value), (_, one: unknown) =>
    typeof one === 'string' ? change(one) : one,
  ) as T;
}

const isOutside = (path: string): boolean =>
  posix.isAbsolute(path) || /^\w:|(^|\/)\.\.\//.test(path);

const committedText = async (path: string, then: RepositoryThen | undefined): Promise<string> =>
  then ? String(await gitFile(then.repository.root, then.commit, path)) : '';

/** The case's folder is all that its agent can read, so a file from outside goes there, but not over another. */
async function placeFor(
  path: string,
  taken: readonly string[],
  then: RepositoryThen | undefined,
): Promise<string> {
  const isTaken = taken.includes(path) || (await committedText(path, then)) !== '';
  return isTaken ? placeFor(`elsewhere/${path}`, taken, then) : path;
}

async function seenFile(
  path: string,
  text: string | undefined,
  then: RepositoryThen | undefined,
): Promise<SeenFile> {
  const committed = await committedText(path, then);
  const plain = (content: string): string => content.replaceAll('\r\n', '\n').trim();
  if (committed && (text === undefined || plain(text) === plain(committed)))
    return { path, state: 'committed', content: '' };
  return { path, state: text === undefined ? 'lost' : 'recorded', content: text ?? '' };
}

function shortened(excerpt: SessionExcerpt): SessionExcerpt {
  const cut = (text: string, length = LONGEST.message): string =>
    text.length > length ? `${startOf(text, length)} […]` : text;
  const brief = ({ user, claude }: Exchange): Exchange => ({
    user: cut(user),
    // Claude sums up at the end.
    claude:
      claude.length > LONGEST.message
        ? `[…] ${claude.slice(-LONGEST.message).replace(/^\p{Cs}/u, '')}`
        : claude,
  });
  const attached: number[] = [];
  /** A part of a file or of a reply would make another task, so each goes whole or not at all. */
  const fits = ({ length }: string): boolean =>
    length <= LONGEST.attached &&
    sum(attached) + length <= LONGEST.allAttached &&
    attached.push(length) > 0;
  return {
    ...excerpt,
    before: excerpt.before.map(brief),
    asked: { ...brief(excerpt.asked), user: cut(excerpt.asked.user, LONGEST.request) },
    after: excerpt.after.map(brief),
    answers: excerpt.answers.map((answer) => cut(answer)),
    commands: excerpt.commands.map((command) => cut(command, LONGEST.command)),
    mcpCalls: excerpt.mcpCalls.map((call) => ({
      ...call,
      input: cut(call.input),
      reply: fits(call.reply ?? '') ? call.reply : undefined,
    })),
    files: excerpt.files.map((file) =>
      fits(file.content) ? file : { ...file, state: 'lost', content: '' },
    ),
  };
}
