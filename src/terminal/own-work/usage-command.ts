import { catalogue } from '../../library';
import { readUsage, skippedInWords, usageInWords, usageRows } from '../../own-work';
import type { SkillUsage } from '../../workspace';
import type { AssayCommand } from '../assay-command';
import { paragraphs, table, withNotes } from '../layout';
import { type CommonOptions, openLibrary } from '../options';
import type { CommandReply } from '../output';
import { ALL_PROJECTS, whileReading } from './reading';

export function addUsageCommand(assay: AssayCommand): void {
  assay
    .subcommand(
      'usage',
      "count how often each skill was used, from Claude Code's transcripts; free",
    )
    .option(...ALL_PROJECTS)
    .handle(usage);
}

async function usage(options: CommonOptions & { all?: boolean }): Promise<CommandReply> {
  const library = await openLibrary(options);
  const { summary, skipped, bytesRead } = await whileReading((onProgress) =>
    readUsage(library, { allProjects: options.all, onProgress }),
  );
  const skills = usageRows(summary, (await catalogue(library, 'skill')).entries);
  const problems = skippedInWords(skipped);
  const hint = summary.sessions === 0 && !options.all ? ' Add --all to read every project.' : '';
  return {
    json: { ...summary, skills, skipped, bytes_read: bytesRead, problems },
    text: paragraphs(
      summary.sessions > 0 && skills.length > 0 && usageTable(skills),
      withNotes(usageInWords(summary) + hint, problems),
    ),
  };
}

function usageTable(skills: readonly SkillUsage[]): string {
  const ifUsed =
    (count: (row: SkillUsage) => number) =>
    (row: SkillUsage): string =>
      row.uses > 0 ? String(count(row)) : '';
  return table<SkillUsage>(
    [
      { title: 'Skill', cell: ({ name }) => name },
      { title: 'Uses', cell: ({ uses }) => String(uses), right: true },
      { title: 'By Claude', cell: ifUsed(({ by_claude }) => by_claude), right: true },
      { title: 'By command', cell: ifUsed(({ by_command }) => by_command), right: true },
      { title: 'Interrupted', cell: ifUsed(({ interrupted }) => interrupted), right: true },
      { title: 'Sessions', cell: ifUsed(({ sessions }) => sessions), right: true },
      {
        title: 'Tokens per session',
        cell: ({ listing_tokens }) => String(listing_tokens),
        right: true,
      },
      {
        title: 'Last used',
        cell: ({ last_used_at, offered_in }) =>
          last_used_at?.slice(0, 10) ??
          (offered_in > 0 ? 'NEVER, though available' : 'not available to Claude'),
      },
    ],
    skills,
  );
}
