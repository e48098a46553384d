import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { z } from '../base/zod';
import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import { unique } from '../base/values';
import type { ModeRequest } from '../compare/agent/terms';
import { catalogue, findEntry, isOwnSkill, type Entry } from '../library/catalogue';
import { caseCount } from '../library/generate';
import type { Library } from '../library/library';
import { resolveSource } from '../library/resolve';
import { shelve } from '../library/shelve';
import { isSkillFile } from '../library/skill-files';
import { SKILLS } from '../library/skills';
import { CHECK_CASES, planCheck } from '../reports/check';
import { leaderboard } from '../reports/leaderboard';
import type { BoardFilter } from '../reports/report';
import { planStaleReruns } from '../reports/rerun-stale';
import { standingsOf } from '../reports/standings';
import { type Survey, surveyWithCli } from '../reports/survey';
import { isInside, namesIn, statOf } from '../system/files';
import { executeBatch } from './execute';
import {
  checked,
  FRESH,
  labOf,
  openLibrary,
  SKIP_EXEC,
  withExecOptions,
  withModelOptions,
  type RunOptions,
} from './options';
import type { Answer, Reply } from './output';
import { boardsText, standingsText } from './overview-text';

interface CheckOptions extends RunOptions, ModeRequest {
  cases: number;
  list?: boolean;
  fresh?: boolean;
  skipExec?: boolean;
}

/** Adds the commands that look across all projects. */
export function addOverviewCommands(assay: Command, answer: Answer): void {
  const checking = assay
    .command('check')
    .description('run each skill against no skill, and say which are worth keeping')
    .argument('[skill...]', 'skills, or folders of them (default: all of your own)')
    .option('--list', 'only show how they stand')
    .option(
      '--cases <n>',
      'to generate for a skill that has none',
      checked(caseCount, Number),
      CHECK_CASES,
    )
    .option(...SKIP_EXEC)
    .option(...FRESH);
  withModelOptions(withExecOptions(checking), 'auto').action((skills: string[]) =>
    answer(check(skills, checking.optsWithGlobals())),
  );

  const ranking = assay
    .command('leaderboard')
    .description('rank the skills of all projects, like with like')
    .option('--name <text>', 'only skills with this in their name')
    .option('--tag <tag>', 'only skills with this tag')
    .option('--purpose <purpose>', 'only skills of this purpose')
    .option('-b, --baseline <baseline>', 'only on this baseline')
    .option('--days <n>', 'only from the last so many days', checked(z.number().positive(), Number))
    .addOption(new Option('--freshness <state>', 'only such records').choices(['fresh', 'stale']))
    .option('--rerun-stale', 'first measure the stale ones again')
    .option(...SKIP_EXEC);
  withExecOptions(ranking).action(() => answer(showBoards(ranking.optsWithGlobals())));
}

export async function standingsReply(
  survey: Survey,
  isChosen: (entry: Entry) => boolean,
  more: string[] = [],
): Promise<Reply> {
  const skills = await standingsOf(survey, survey.skills.filter(isChosen));
  const problems = unique([...more, ...survey.problems]);
  return { json: { skills, problems }, text: withNotes(standingsText(skills), problems) };
}

const withNotes = (text: string, problems: string[]): string =>
  [text, problems.map((problem) => `Note: ${oneLine(problem, 500)}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');

/** A file that the library has not met yet is recorded, since a standing belongs to an item. */
async function entryFor(library: Library, reference: string): Promise<Entry> {
  return findEntry(library, 'skill', reference).catch(async (error: unknown) => {
    if (!(await statOf(reference))) throw error;
    const { asset } = await shelve(
      library,
      SKILLS,
      await resolveSource(library, SKILLS, reference),
    );
    return findEntry(library, 'skill', asset.meta.id);
  });
}

/** A folder that is no skill itself stands for all the user's own skills below it. */
async function idsFor(library: Library, reference: string): Promise<string[]> {
  const isFolder = (await statOf(reference))?.isDirectory();
  if (isFolder && !(await namesIn(reference)).some(isSkillFile)) {
    const { entries } = await catalogue(library, 'skill');
    const below = entries.filter(({ file }) => file && isInside(resolve(reference), file));
    const own = below.filter(isOwnSkill);
    if (below.length > 0) return (own.length > 0 ? own : below).map(({ id }) => id);
  }
  const namesakes = (await catalogue(library, 'skill')).entries.filter(
    (entry) => entry.name === reference && isOwnSkill(entry),
  );
  return (namesakes.length > 1 ? namesakes : [await entryFor(library, reference)]).map(
    ({ id }) => id,
  );
}

async function check(references: string[], options: CheckOptions): Promise<Reply> {
  const [library, lab] = [await openLibrary(options), labOf(options)];
  const named: string[] = [];
  for (const reference of references) named.push(...(await idsFor(library, reference)));
  const isChosen = (entry: Entry): boolean =>
    named.length > 0 ? named.includes(entry.id) : isOwnSkill(entry);
  const reply = async (problems: string[]): Promise<Reply> =>
    standingsReply(await surveyWithCli(lab, library), isChosen, problems);
  if (options.list) return reply([]);
  const before = await surveyWithCli(lab, library);
  const skills = before.skills.filter(isChosen);
  if (skills.length === 0)
    throw new AssayError(
      'NOT_FOUND',
      before.skills.length === 0
        ? 'There is no skill in this folder, in ~/.claude or in the library.'
        : 'None of these skills is checked unasked: they are installed, archived, or test fixtures.',
      'Name one by its path, or by its name in "assay skill list".',
    );
  const request = { ...options, skills };
  return executeBatch(
    lab,
    options,
    ({ skipExec, signal }) =>
      planCheck(lab, before, { ...request, skipExec: skipExec || options.skipExec }, signal),
    reply,
  );
}

async function showBoards(
  options: RunOptions & BoardFilter & { rerunStale?: boolean; skipExec?: boolean },
): Promise<Reply> {
  const [library, lab] = [await openLibrary(options), labOf(options)];
  const reply = async (more: string[]): Promise<Reply> => {
    const now = await surveyWithCli(lab, library);
    const [boards, problems] = [leaderboard(now, options), [...more, ...now.problems]];
    return { json: { boards, problems }, text: withNotes(boardsText(boards), problems) };
  };
  if (!options.rerunStale) return reply([]);
  const before = await surveyWithCli(lab, library);
  return executeBatch(
    lab,
    options,
    ({ skipExec, signal }) =>
      planStaleReruns(lab, before, { ...options, skipExec: skipExec || options.skipExec }, signal),
    reply,
  );
}
