import { systemCode } from '../../base/errors';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { groupBy, sum, unique } from '../../base/values';
import type { Library } from '../../library/library';
import {
  readTranscriptCounts,
  type SkillUsage,
  type TranscriptCounts,
  type UsageSummary,
  writeUsage,
} from '../../workspace/usage';
import { type SkippedLines, Transcripts } from '../transcripts/files';
import { countIn } from './count';

export interface ReadingOptions {
  allProjects?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((message: string) => void) | undefined;
}

export interface UsageReading {
  summary: UsageSummary;
  skipped: SkippedLines;
  /** Only what was new since the last reading. */
  bytesRead: number;
}

type Counted = TranscriptCounts & { session: string };

/** Counts how skills were used in Claude Code's transcripts, and keeps the counts in the workspace. */
export async function readUsage(
  library: Library,
  { allProjects = false, signal, onProgress }: ReadingOptions,
): Promise<UsageReading> {
  const transcripts = await Transcripts.of(library, allProjects);
  const known = await readTranscriptCounts(library.workspace);
  const { files, everyFile } = transcripts;
  const counted: Counted[] = [];
  let [bytesRead, unopened] = [0, 0];
  for (const [index, { path, name, session }] of files.entries()) {
    signal?.throwIfAborted();
    onProgress?.(t`${index + 1} of ${plural(files.length, 'transcript')}`);
    try {
      const read = await countIn(path, known.get(name), signal);
      known.set(name, read.counts);
      bytesRead += read.bytesRead;
      // One of which no line could be read may be of this project, so its skipped lines count.
      const { cwd } = read.counts;
      if (!cwd || transcripts.covers(cwd)) counted.push({ ...read.counts, session });
    } catch (error) {
      if (signal?.aborted || !systemCode(error)) throw error;
      unopened += 1;
    }
  }

  const held = counted.filter(({ first_at }) => first_at);
  const summary = {
    read_at: new Date().toISOString(),
    all_projects: allProjects,
    sessions: sessionsAmong(held),
    since: held.map(({ first_at }) => first_at).sort()[0] ?? null,
    skills: usageIn(held),
  };
  // Claude Code deletes old transcripts, and their counts go with them.
  const present = new Set(everyFile.map(({ name }) => name));
  await writeUsage(
    library.workspace,
    summary,
    [...known].filter(([name]) => present.has(name)),
  );
  const skipped = {
    damaged: sum(counted.map(({ damaged, offset, size }) => damaged + Number(offset < size))),
    unknown: sum(counted.map(({ unknown }) => unknown)),
    files: unopened,
  };
  return { summary, skipped, bytesRead };
}

const sessionsAmong = (items: readonly { session: string }[]): number =>
  unique(items.map(({ session }) => session)).length;

function usageIn(counted: readonly Counted[]): SkillUsage[] {
  const oldestFirst = counted.toSorted((a, b) => a.last_at.localeCompare(b.last_at));
  const byName = <T extends { name: string }>(items: T[]): Map<string, T[]> =>
    new Map(groupBy(items, ({ name }) => name).map((same) => [same[0]?.name ?? '', same]));
  const all = oldestFirst.flatMap(({ uses, session }) => uses.map((use) => ({ ...use, session })));
  // A fork of a session repeats its lines.
  const used = byName(
    groupBy(all, ({ id, name }) => id + name).flatMap((same) => same.slice(0, 1)),
  );
  const offered = byName(
    oldestFirst.flatMap(({ offered: listed, session }) =>
      listed.map(([name, tokens]) => ({ name, tokens, session })),
    ),
  );
  return unique([...used.keys(), ...offered.keys()]).map((name) => {
    const [uses, offers] = [used.get(name) ?? [], offered.get(name) ?? []];
    const byCommand = uses.filter(({ by }) => by === 'command').length;
    return {
      name,
      uses: uses.length,
      by_claude: uses.length - byCommand,
      by_command: byCommand,
      sessions: sessionsAmong(uses),
      last_used_at:
        uses
          .map(({ at }) => at)
          .sort()
          .at(-1) ?? null,
      interrupted: uses.filter(({ interrupted }) => interrupted).length,
      offered_in: sessionsAmong(offers),
      listing_tokens: offers.at(-1)?.tokens ?? 0,
    };
  });
}
