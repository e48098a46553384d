import { dollars, oneLine, plural } from '../../base/text';
import { groupBy } from '../../base/values';
import { describeProject, ResultStore } from '../../compare';
import { quotedForShell } from '../../formats';
import {
  casesForRules,
  type CheckedRule,
  findingName,
  planRulesCheck,
  type RuleOffer,
  type RulesReport,
  storedRules,
  trimUnneeded,
} from '../../improve';
import { loadStore } from '../compare/project-reply';
import { titleOf } from '../compare/report-text';
import { runShortJob, workspaceFlag } from '../jobs/execute';
import { paragraphs, table, withNotes } from '../layout';
import { generate } from '../library/baseline-commands';
import { LibraryCommands } from '../library/commands';
import { type CommonOptions, openLibrary, type RunOptions } from '../options';
import type { CommandReply } from '../output';
import { draftReply } from './draft-commands';
import { linesText } from './text';

export interface RulesOptions extends RunOptions {
  skill?: string;
  show?: boolean;
  trim?: boolean;
  writeCases?: boolean;
}

/** Checks a skill's rules, or acts on what an earlier check found. */
export async function rules(reference: string, options: RulesOptions): Promise<CommandReply> {
  const store = await loadStore(reference, options);
  if (options.trim)
    return draftReply(await trimUnneeded(store.project, await storedRules(store, options.skill)));
  if (options.writeCases) return writeCasesFor(store, options);
  const { value: report, stop: error } = options.show
    ? { value: await storedRules(store, options.skill), stop: undefined }
    : await runShortJob(options, 'analysis', (context, signal) =>
        planRulesCheck(context, store, options.skill, signal),
      );
  const project = describeProject(store.project);
  const offers = report.offers.map((offer) => ({
    ...offer,
    command: commandFor(offer, project.id, report, options),
  }));
  const next = offers.map(({ sentence, command }) => `${sentence}\n  ${command}`);
  const { calls, cost_usd } = report.usage;
  const spent = `Following a rule is not the same as a better answer, so none of this enters a score. ${plural(calls, 'call')}, ${dollars(cost_usd)}${project.simulated ? ' simulated' : ''}.`;
  return {
    json: { project, ...report, offers },
    text: paragraphs(
      `${titleOf(project)}\nThe rules of ${oneLine(report.skill.label)}`,
      report.checked_cases > 0 && ruleTable(report.rules),
      withNotes(report.sentence, report.problems),
      ...next,
      spent,
    ),
    error,
  };
}

async function writeCasesFor(store: ResultStore, options: RulesOptions): Promise<CommandReply> {
  const report = await storedRules(store, options.skill);
  const request = casesForRules(store.project, report);
  const commands = new LibraryCommands(await openLibrary(options), 'baseline');
  const reply = await generate(commands, undefined, { ...options, ...request });
  const project = `${shortId(store.project.config.id)}${workspaceFlag(options)}`;
  const next = `To answer the new cases: assay extend ${project} -b ${shortId(request.extend ?? '')}\nThen, to check only the new answers: assay rules ${project} --skill ${quotedForShell(report.skill.variant)}`;
  return { ...reply, text: paragraphs(reply.text, next) };
}

const shortId = (id: string): string => quotedForShell(oneLine(id).slice(0, 8));

function commandFor(
  { kind }: RuleOffer,
  id: string,
  { skill }: RulesReport,
  options: CommonOptions,
): string {
  const [project, variant] = [shortId(id), quotedForShell(skill.variant)];
  const command = {
    cases: `rules ${project} --skill ${variant} --write-cases`,
    reword: `iterate ${project} --base ${variant} --reword`,
    trim: `rules ${project} --skill ${variant} --trim`,
  }[kind];
  return `assay ${command}${workspaceFlag(options)}`;
}

function ruleTable(all: readonly CheckedRule[]): string {
  const outOf = (count: number | null, cases: number): string =>
    count === null || cases === 0 ? '' : `${count} of ${cases}`;
  const listing = table<CheckedRule>(
    [
      { title: '#', cell: ({ number }) => String(number), right: true },
      { title: 'Lines', cell: ({ lines }) => linesText(lines) },
      { title: 'Finding', cell: ({ finding }) => findingName(finding) },
      { title: 'Followed', cell: (rule) => outOf(rule.followed_with, rule.cases), right: true },
      {
        title: 'With no skill',
        cell: (rule) => outOf(rule.followed_without, rule.cases),
        right: true,
      },
      { title: 'Rule', cell: ({ text, when }) => (when ? `${text} (${when})` : text), widest: 90 },
    ],
    all,
  );
  const meanings = groupBy(all, ({ note }) => note).map((same) => {
    const numbers = same.map(({ number }) => number).join(', ');
    const [first] = same;
    return first ? `${findingName(first.finding)} (${numbers}): ${first.note}` : '';
  });
  return paragraphs(listing, meanings.join('\n'));
}
