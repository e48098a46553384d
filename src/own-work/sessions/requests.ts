import { AssayError, systemCode } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { listOf, oneLine, plural } from '../../base/text';
import { groupBy, unique } from '../../base/values';
import { findEntry, type LibraryEntry } from '../../library/catalogue';
import type { Library } from '../../library/library';
import { type SkippedLines, type TranscriptFile, Transcripts } from '../transcripts/files';
import { readSession, type SessionTurn } from '../transcripts/session';
import { namesInTranscripts } from '../usage/of-skills';
import type { ReadingOptions } from '../usage/read';
import { readsAsCorrection } from './corrections';
import { maskFor } from './mask';

/** Something that the user asked of Claude. Its texts are not yet masked. */
export interface PastRequest extends Omit<SessionTurn, 'events'> {
  /** The transcripts of its session, and its position there. */
  files: readonly TranscriptFile[];
  position: number;
  /** The user's next message. */
  next: Pick<SessionTurn, 'text' | 'skills'> | undefined;
  isCorrected: boolean;
  /** The skills that were on offer, and not yet loaded. */
  offered: readonly string[];
}

/** The skill that cases are wanted for. It may be one that only the transcripts know. */
export interface WantedSkill {
  name: string;
  names: string[];
  entry: LibraryEntry | undefined;
}

export interface PastRequests {
  /** The newest first. */
  requests: PastRequest[];
  sessions: number;
  skipped: SkippedLines;
}

export async function wantedSkill(library: Library, reference: string): Promise<WantedSkill> {
  const entry = await findEntry(library, 'skill', reference).catch((error: unknown) => {
    if (!(error instanceof AssayError) || error.code !== 'NOT_FOUND') throw error;
    return undefined;
  });
  return {
    name: entry?.name ?? reference,
    names: entry ? namesInTranscripts(entry) : [reference],
    entry,
  };
}

/** Whether a turn used this skill, or with none named, any. */
export const usesSkill = ({ skills }: Pick<SessionTurn, 'skills'>, skill?: WantedSkill): boolean =>
  skills.some(({ name }) => skill?.names.includes(name) ?? true);

export async function readRequests(
  library: Library,
  { allProjects = false, signal, onProgress }: ReadingOptions,
): Promise<PastRequests> {
  const transcripts = await Transcripts.of(library, allProjects);
  const all = groupBy(transcripts.files, ({ session }) => session);
  const skipped = { damaged: 0, unknown: 0, files: 0 };
  /** By id, since a fork of a session repeats its requests. */
  const requests = new Map<string, PastRequest>();
  let sessions = 0;
  for (const [index, files] of all.entries()) {
    onProgress?.(t`${index + 1} of ${plural(all.length, 'session')}`);
    const session = await readSession(files, skipped, { signal }).catch((error: unknown) => {
      if (signal?.aborted || !systemCode(error)) throw error;
      skipped.files += 1;
    });
    if (!session?.cwd || !transcripts.covers(session.cwd)) continue;
    sessions += 1;
    const { turns } = session;
    let { offered } = session;
    for (const [position, turn] of turns.entries()) {
      const [id, next] = [hashOf(turn.id).slice(0, 8), turns[position + 1]];
      const isCorrected = next !== undefined && readsAsCorrection(next.text);
      if (turn.kind !== 'mid-turn' && !requests.get(id)?.next)
        requests.set(id, { ...turn, id, files, position, next, isCorrected, offered });
      for (const { name, by } of turn.skills)
        if (by !== 'subagent') offered = offered.filter((one) => one !== name);
    }
  }
  const newestFirst = [...requests.values()].sort((a, b) => b.at.localeCompare(a.at));
  return { requests: newestFirst, sessions, skipped };
}

/** A request as the user picks from it. */
export interface RequestChoice {
  request: PastRequest;
  /** The start of it, masked, and why it is on the list. */
  title: string;
  note: string;
  /** It is taken when the user does not pick. */
  isSuggested: boolean;
}

const MOST_CHOICES = 200;

export async function withTitles(listed: Omit<RequestChoice, 'title'>[]): Promise<RequestChoice[]> {
  const shown = listed.slice(0, MOST_CHOICES);
  const mask = await maskFor(shown.map(({ request }) => request.text));
  return shown.map((choice) => ({ ...choice, title: oneLine(mask(choice.request.text), 120) }));
}

/** The requests in which a skill was used. Those that went wrong come first, since they make the best cases. */
export async function choicesForCases(
  { requests, sessions }: PastRequests,
  skill: WantedSkill | undefined,
  count: number,
): Promise<RequestChoice[]> {
  const trouble = ({ isCorrected, isInterrupted }: PastRequest): number =>
    2 * +isCorrected + +isInterrupted;
  const used = requests
    .filter((one) => usesSkill(one, skill))
    .sort((a, b) => trouble(b) - trouble(a));
  if (used.length === 0) throw noneUsed(requests, sessions, skill);
  return withTitles(
    used.map((request, index) => ({
      request,
      isSuggested: index < count,
      note: [
        request.isCorrected && t`you corrected it`,
        request.isInterrupted && t`you interrupted it`,
        !skill && skillsOf([request]).join(', '),
      ]
        .filter(Boolean)
        .join(' · '),
    })),
  );
}

export const skillsOf = (requests: readonly Pick<SessionTurn, 'skills'>[]): string[] =>
  unique(requests.flatMap(({ skills }) => skills.map(({ name }) => name)));

function noneUsed(
  requests: PastRequest[],
  sessions: number,
  skill: WantedSkill | undefined,
): AssayError {
  const [others, read] = [skillsOf(requests), plural(sessions, 'session')];
  return new AssayError(
    'NOT_FOUND',
    skill
      ? t`"${skill.name}" was not used in the ${read} that were read.`
      : t`No skill was used in the ${read} that were read.`,
    others.length > 0 ? t`These were used: ${listOf(others, 8)}.` : '',
  );
}
