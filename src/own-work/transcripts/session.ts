import { startOf } from '../../base/text';
import { unique } from '../../base/values';
import {
  readLine,
  type RequestKind,
  skillCalledBy,
  type TranscriptEvent,
  type TranscriptLine,
} from './events';
import type { SkippedLines, TranscriptFile } from './files';
import { readLines } from './lines';

/** One message of the user's, and what followed it up to the next. */
export interface SessionTurn {
  id: string;
  at: string;
  kind: RequestKind;
  text: string;
  skills: { name: string; by: 'claude' | 'command' | 'subagent' }[];
  isInterrupted: boolean;
  /** Only of the turns that were asked for in full. A skill's text is no event, so it is never here. */
  events: TranscriptEvent[];
}

export interface PastSession {
  /** Where it began. */
  cwd: string;
  turns: SessionTurn[];
  offered: string[];
  /** The commits that the checkout is known to have been at, and when. */
  commits: { hash: string; at: string }[];
}

/** Well above all that is ever shown, so that no cut leaves half of a secret where it would be seen. */
const LONGEST_REQUEST = 50_000;

/** Reads a session from its transcripts: its own, and those of its subagents. */
export async function readSession(
  files: readonly TranscriptFile[],
  skipped: SkippedLines,
  { inFull, signal }: { inFull?: (turn: number) => boolean; signal?: AbortSignal | undefined } = {},
): Promise<PastSession> {
  const session: PastSession = { cwd: '', turns: [], offered: [], commits: [] };
  const { turns } = session;
  const times = new Map<TranscriptEvent, number>();
  for (const { path, isSubagent } of files.toSorted((a, b) => +a.isSubagent - +b.isSubagent)) {
    const asked = new Map<string, string | undefined>();
    /** The position of the turn that events belong to. A message in mid-turn begins no new work. */
    let current: number | undefined;
    let hasWorked = false;
    const add = (event: TranscriptEvent, { id, at }: TranscriptLine): void => {
      if (isSubagent)
        current ??= turns.findLastIndex((one) => one.at <= at && one.kind !== 'mid-turn');
      else if (event.type === 'request') {
        const { kind, skill } = event;
        if (kind !== 'mid-turn') current = turns.length;
        // A slice would keep the whole of a long text in memory.
        const text = structuredClone(startOf(event.text, LONGEST_REQUEST));
        const skills = skill ? [{ name: skill, by: 'command' as const }] : [];
        turns.push({ id, at, kind, text, skills, isInterrupted: false, events: [] });
      } else if (event.type === 'listing')
        session.offered = unique([...session.offered, ...event.names]);
      const hash = isSubagent ? undefined : commitIn(event);
      // The CLI notes the state of the checkout just after a request, before any work on it.
      if (hash)
        session.commits.push({
          hash,
          at: event.type === 'commit' && !hasWorked ? (turns.at(-1)?.at ?? at) : at,
        });
      hasWorked = event.type !== 'request' && (hasWorked || event.type === 'call');

      const turn = turns[current ?? -1];
      if (!turn) return;
      if (event.type === 'interrupt') turn.isInterrupted = true;
      if (event.type === 'call' && event.tool === 'Skill')
        asked.set(event.id, skillCalledBy(event));
      const name = event.type === 'result' && !event.isError && asked.get(event.id);
      if (name) turn.skills.push({ name, by: isSubagent ? 'subagent' : 'claude' });
      // What a subagent said went to Claude, and not to the user.
      if (inFull?.(current ?? -1) && !(isSubagent && event.type === 'said')) {
        turn.events.push(event);
        times.set(event, Date.parse(at));
      }
    };
    const onLine = (value: unknown): void => {
      const line = readLine(value);
      if (typeof line === 'string') skipped[line] += 1;
      else if (line) {
        session.cwd ||= line.cwd;
        for (const event of line.events) add(event, line);
      }
    };
    await readLines(path, 0, onLine, signal);
  }
  // A subagent's transcript is read last, but it may have changed a file before Claude opened that.
  if (files.some(({ isSubagent }) => isSubagent))
    for (const { events } of turns)
      events.sort((a, b) => (times.get(a) ?? 0) - (times.get(b) ?? 0));
  return session;
}

function commitIn(event: TranscriptEvent): string | undefined {
  if (event.type === 'commit') return event.hash;
  if (event.type !== 'result') return undefined;
  // The line with which `git commit` reports.
  return /^\[\S+(?: \(root-commit\))? ([\da-f]{7,64})\] /m.exec(event.text.slice(0, 2000))?.[1];
}
