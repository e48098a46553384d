import { open, stat } from 'node:fs/promises';
import { hashOf } from '../../base/hash';
import { estimateTokens } from '../../base/text';
import type { SkillUse, TranscriptCounts } from '../../workspace/usage';
import { listedTexts, readLine, skillCalledBy, type TranscriptLine } from '../transcripts/events';
import { readLines } from '../transcripts/lines';

const NOTHING: TranscriptCounts = {
  ...{ offset: 0, tail: '', size: 0, modified: 0, cwd: '', first_at: '', last_at: '' },
  ...{ uses: [], settled: 0, asked: [], offered: [], damaged: 0, unknown: 0 },
};
const TAIL_BYTES = 512;

/** Counts the uses of skills in a transcript. What `earlier` has counted is not read again, unless it has been rewritten. */
export async function countIn(
  path: string,
  earlier: TranscriptCounts | undefined,
  signal?: AbortSignal,
): Promise<{ counts: TranscriptCounts; bytesRead: number }> {
  const { size, mtimeMs: modified } = await stat(path);
  if (earlier?.size === size && earlier.modified === modified)
    return { counts: earlier, bytesRead: 0 };

  const hasGrown = earlier?.tail === (await tailOf(path, earlier?.offset ?? 0));
  const counts = structuredClone(hasGrown ? earlier : NOTHING);
  const onLine = (value: unknown): void => {
    const line = readLine(value);
    if (typeof line === 'string') counts[line] += 1;
    else if (line) addLine(counts, line);
  };
  const offset = await readLines(path, counts.offset, onLine, signal);
  return {
    counts: { ...counts, offset, size, modified, tail: await tailOf(path, offset) },
    bytesRead: offset - counts.offset,
  };
}

async function tailOf(path: string, end: number): Promise<string> {
  const [file, bytes] = [await open(path), Buffer.alloc(Math.min(end, TAIL_BYTES))];
  await file.read(bytes, 0, bytes.length, end - bytes.length).finally(() => file.close());
  return hashOf(bytes.toString('latin1')).slice(0, 16);
}

function addLine(counts: TranscriptCounts, { id, at, cwd, events }: TranscriptLine): void {
  counts.cwd ||= cwd;
  counts.first_at ||= at;
  counts.last_at = at;
  const use = (name: string | undefined, by: SkillUse['by']): void => {
    if (name) counts.uses.push({ id, name, at, by, interrupted: false });
  };
  for (const event of events) {
    if (event.type === 'request' && event.kind !== 'mid-turn') {
      [counts.settled, counts.asked] = [counts.uses.length, []];
      use(event.skill, 'command');
    } else if (event.type === 'call') {
      const name = skillCalledBy(event);
      if (name) counts.asked.push([event.id, name]);
    } else if (event.type === 'result' && !event.isError) {
      use(counts.asked.find(([call]) => call === event.id)?.[1], 'claude');
    } else if (event.type === 'interrupt') {
      for (const one of counts.uses.slice(counts.settled)) one.interrupted = true;
    } else if (event.type === 'listing') {
      const offered = new Map(counts.offered);
      for (const [name, text] of listedTexts(event)) offered.set(name, estimateTokens(text));
      counts.offered = [...offered];
    }
  }
}
