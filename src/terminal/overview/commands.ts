import { resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { unique } from '../../base/values';
import { z } from '../../base/zod';
import type { ModeRequest } from '../../compare';
import {
  caseCount,
  catalogue,
  entryOfSkill,
  isInstructions,
  isOwnSkill,
  isSkillFile,
  type Library,
  type LibraryEntry,
} from '../../library';
import {
  type BoardFilter,
  CHECK_CASES,
  leaderboard,
  planCheck,
  planStaleReruns,
  standingsOf,
  type Survey,
  surveyWithCli,
} from '../../reports';
import { isInside, namesIn, statOf } from '../../system';
import type { AssayCommand } from '../assay-command';
import { executeBatch } from '../jobs/execute';
import { paragraphs, problemLines } from '../layout';
import {
  contextOf,
  FRESH,
  openLibrary,
  type RunOptions,
  SKIP_EXEC,
  withExecOptions,
  withModelOptions,
} from '../options';
import type { CommandReply } from '../output';
import { boardsText, standingsText } from './text';

interface CheckOptions extends RunOptions, ModeRequest {
  cases: number;
  list?: boolean;
  fresh?: boolean;
  skipExec?: boolean;
}

/** Adds the commands that look across all projects. */
export function addOverviewCommands(assay: AssayCommand): void {
  const checking = assay
    .subcommand('check', 'run each skill against no skill, and say which are worth keeping')
    .argument('[skill...]', 'skills, or folders of them (default: all of your own)')
    .option('--list', 'only show the results so far, at no cost')
    .number(
      '--cases <n>',
      'how many cases to write for a skill that has none',
      caseCount,
      CHECK_CASES,
    )
    .option(...SKIP_EXEC)
    .option(...FRESH);
  withModelOptions(withExecOptions(checking), 'auto').handle(check);

  const ranking = assay
    .subcommand(
      'leaderboard',
      'rank the skills of all projects, grouped by the cases and models that they ran on',
    )
    .option('--name <text>', 'only skills with this in their name')
    .option('--tag <tag>', 'only skills with this tag')
    .option('--purpose <purpose>', 'only skills of this purpose')
    .option('-b, --baseline <baseline>', 'only on this baseline')
    .number('--days <n>', 'only from the last so many days', z.number().positive())
    .choice(
      '--freshness <state>',
      'only results that are up to date (fresh), or whose skill, cases or model have changed (stale)',
      ['fresh', 'stale'],
    )
    .option('--rerun-stale', 'first measure again whatever has changed since it was tested')
    .option(...SKIP_EXEC);
  withExecOptions(ranking).handle(showBoards);
}

export async function standingsReply(
  survey: Survey,
  isChosen: (entry: LibraryEntry) => boolean,
  more: string[] = [],
): Promise<CommandReply> {
  const skills = await standingsOf(survey, survey.skills.filter(isChosen));
  const problems = unique([...more, ...survey.problems]);
  return { json: { skills, problems }, text: withProblems(standingsText(skills), problems) };
}

const withProblems = (text: string, problems: string[]): string =>
  paragraphs(text, problemLines('Note', problems).join('\n'));

/** A folder that is no skill itself stands for all the user's own skills below it. */
async function idsFor(library: Library, reference: string): Promise<string[]> {
  const isFolder = (await statOf(reference))?.isDirectory();
  if (isFolder && !(await namesIn(reference)).some(isSkillFile)) {
    const { entries } = await catalogue(library, 'skill');
    const below = entries.filter(
      (entry) => entry.file && isInside(resolve(reference), entry.file) && !isInstructions(entry),
    );
    const own = below.filter(isOwnSkill);
    if (below.length > 0) return (own.length > 0 ? own : below).map(({ id }) => id);
  }
  const namesakes = (await catalogue(library, 'skill')).entries.filter(
    (entry) => entry.name === reference && isOwnSkill(entry),
  );
  return (namesakes.length > 1 ? namesakes : [await entryOfSkill(library, reference)]).map(
    ({ id }) => id,
  );
}

async function check(references: string[], options: CheckOptions): Promise<CommandReply> {
  const [library, context] = [await openLibrary(options), contextOf(options)];
  const named: string[] = [];
  for (const reference of references) named.push(...(await idsFor(library, reference)));
  const isChosen = (entry: LibraryEntry): boolean =>
    named.length > 0 ? named.includes(entry.id) : isOwnSkill(entry);
  const reply = async (problems: string[]): Promise<CommandReply> =>
    standingsReply(await surveyWithCli(context, library), isChosen, problems);
  if (options.list) return reply([]);
  const before = await surveyWithCli(context, library);
  const skills = before.skills.filter(isChosen);
  if (skills.length === 0)
    throw new AssayError(
      'NOT_FOUND',
      before.skills.length === 0
        ? 'There is no skill in this folder, in ~/.claude or in the library.'
        : "None of these skills is checked unless you name it: they are installed, archived, test fixtures, or a project's instructions.",
      'Name one by its path, or by its name in "assay skill list".',
    );
  const request = { ...options, skills };
  return executeBatch(
    context,
    options,
    ({ skipExec, signal }) =>
      planCheck(context, before, { ...request, skipExec: skipExec || options.skipExec }, signal),
    reply,
  );
}

async function showBoards(
  options: RunOptions & BoardFilter & { rerunStale?: boolean; skipExec?: boolean },
): Promise<CommandReply> {
  const [library, context] = [await openLibrary(options), contextOf(options)];
  const reply = async (more: string[]): Promise<CommandReply> => {
    const now = await surveyWithCli(context, library);
    const [boards, problems] = [leaderboard(now, options), [...more, ...now.problems]];
    return { json: { boards, problems }, text: withProblems(boardsText(boards), problems) };
  };
  if (!options.rerunStale) return reply([]);
  const before = await surveyWithCli(context, library);
  return executeBatch(
    context,
    options,
    ({ skipExec, signal }) =>
      planStaleReruns(
        context,
        before,
        { ...options, skipExec: skipExec || options.skipExec },
        signal,
      ),
    reply,
  );
}
