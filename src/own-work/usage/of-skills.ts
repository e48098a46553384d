import { basename, dirname } from 'node:path';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { sum, unique } from '../../base/values';
import { isOwnSkill, type LibraryEntry } from '../../library/catalogue';
import { isSkillFile } from '../../library/skill-files';
import type { SkillUsage, UsageSummary } from '../../workspace/usage';

/** What transcripts may call a skill of the library. None for an agent or plain text, which Claude never loads as a skill. */
export function namesInTranscripts({ type, name, file, place, group }: LibraryEntry): string[] {
  if (type !== 'skill') return [];
  const ofFile =
    file && (isSkillFile(basename(file)) ? basename(dirname(file)) : basename(file, '.md'));
  const inSubfolder = file && /[/\\]commands[/\\](.+)\.md$/.exec(file)?.[1]?.replace(/[/\\]/g, ':');
  const names = unique(inSubfolder?.includes(':') ? [inSubfolder] : [name, ofFile ?? name]);
  return place === 'plugin' ? names.map((one) => `${group ?? ''}:${one}`) : names;
}

/** A skill that was renamed has the uses of both its names. */
export function usageOfEntry(
  summary: UsageSummary | undefined,
  entry: LibraryEntry,
): SkillUsage | undefined {
  const names = namesInTranscripts(entry);
  if (!summary || names[0] === undefined) return undefined;
  const rows = summary.skills.filter(({ name }) => names.includes(name));
  const total = (field: Exclude<keyof SkillUsage, 'name' | 'last_used_at'>): number =>
    sum(rows.map((row) => row[field]));
  return {
    name: rows[0]?.name ?? names[0],
    uses: total('uses'),
    by_claude: total('by_claude'),
    by_command: total('by_command'),
    sessions: total('sessions'),
    last_used_at:
      rows
        .flatMap(({ last_used_at }) => last_used_at ?? [])
        .sort()
        .at(-1) ?? null,
    interrupted: total('interrupted'),
    offered_in: total('offered_in'),
    listing_tokens: Math.max(0, ...rows.map(({ listing_tokens }) => listing_tokens)),
  };
}

/** Every skill that the transcripts name, and the user's own that they do not. The most used first, and then the dearest. */
export function usageRows(summary: UsageSummary, entries: readonly LibraryEntry[]): SkillUsage[] {
  const own = entries.filter(isOwnSkill).flatMap((entry) => usageOfEntry(summary, entry) ?? []);
  const rows = new Map([...own, ...summary.skills].map((row) => [row.name, row]));
  return [...rows.values()].sort(
    (a, b) =>
      b.uses - a.uses || b.listing_tokens - a.listing_tokens || a.name.localeCompare(b.name),
  );
}

/** What a reading covered, and what the skills that were never used cost. */
export function usageInWords({ all_projects, sessions, since, skills }: UsageSummary): string {
  if (since === null)
    return all_projects
      ? t`No session of Claude Code was found on this machine.`
      : t`No session of Claude Code was found for this project.`;
  const [count, day] = [plural(sessions, 'session'), since.slice(0, 10)];
  const unused = skills.filter(({ uses }) => uses === 0);
  const tokens = plural(sum(unused.map(({ listing_tokens }) => listing_tokens)), 'token');
  return [
    all_projects
      ? t`Usage is from ${count} in all projects since ${day}.`
      : t`Usage is from ${count} in this project since ${day}.`,
    unused.length > 0 &&
      t`Claude was told about ${plural(unused.length, 'skill')} that nobody used, which takes about ${tokens} in each session.`,
  ]
    .filter(Boolean)
    .join(' ');
}
