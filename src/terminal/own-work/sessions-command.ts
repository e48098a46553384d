import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { printable } from '../../base/text';
import { unique } from '../../base/values';
import {
  choicesForCases,
  choicesForTriggers,
  draftTriggerSet,
  excerptsInWords,
  excerptsOf,
  notRebuiltInWords,
  type PastRequest,
  planSessionCases,
  readRequests,
  type RequestChoice,
  skippedInWords,
  triggerSetInWords,
  triggerSetOf,
  wantedSkill,
} from '../../own-work';
import { isUsersDoing } from '../../runner';
import { agrees, answerTo } from '../consent';
import { runShortJob } from '../jobs/execute';
import { table, withNotes } from '../layout';
import { keptDraft, reviewDraft } from '../library/baseline-commands';
import type { LibraryCommands } from '../library/commands';
import type { RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { whileReading } from './reading';

interface SessionsOptions extends RunOptions {
  all?: boolean;
  list?: boolean;
  pick?: string;
  count: number;
  triggers?: boolean;
  seen?: string;
  name?: string;
}

export async function fromSessions(
  commands: LibraryCommands,
  reference: string | undefined,
  options: SessionsOptions,
): Promise<CommandReply> {
  const [{ library }, { all: allProjects, name }] = [commands, options];
  const skill = reference === undefined ? undefined : await wantedSkill(library, reference);
  if (options.triggers && !skill)
    throw new AssayError(
      'BAD_USAGE',
      'Queries for a trigger test are made for one skill.',
      'Name it: assay baseline from-sessions <skill> --triggers',
    );
  const forTriggers = options.triggers ? skill : undefined;
  const past = await whileReading((onProgress) =>
    readRequests(library, { allProjects, onProgress }),
  );
  if (past.sessions === 0 && !allProjects)
    throw new AssayError(
      'NOT_FOUND',
      [
        'No session of Claude Code was found for this project.',
        ...skippedInWords(past.skipped),
      ].join(' '),
      'Add --all to read every project.',
    );
  const problems = skippedInWords(past.skipped);
  const choices = await (forTriggers
    ? choicesForTriggers(past, forTriggers)
    : choicesForCases(past, skill, options.count));
  if (options.list)
    return {
      json: { requests: choices.map(asJson), problems },
      text: withNotes(choiceTable(choices), problems),
    };
  if (problems.length > 0) say(withNotes('', problems));
  const picked = await pick(choices, options.pick);

  if (forTriggers) {
    const cases = await triggerSetOf(past, picked, forTriggers);
    const refusal = await show(
      triggerSetInWords(cases),
      'Keep these requests in the workspace?',
      options,
    );
    return (
      refusal ??
      reviewDraft(
        commands,
        { cases, path: await draftTriggerSet(library, cases, forTriggers, name) },
        options.yes,
      )
    );
  }
  const excerpts = await excerptsOf(library, picked);
  const refusal = await show(
    excerptsInWords(excerpts),
    'Send all of the above to the model?',
    options,
  );
  if (refusal) return refusal;
  const { value, stop, cause } = await runShortJob(options, 'baseline_gen', (context, signal) =>
    planSessionCases(context, library, { excerpts, skill, allProjects, name }, signal),
  );
  if (value.skipped.length > 0) say(withNotes('', notRebuiltInWords(value.skipped)));
  if (stop && value.cases.length === 0) throw stop;
  if (stop && isUsersDoing(stop))
    throw new AssayError(
      stop.code,
      stop.message,
      `${keptDraft(value.path)} ${stop.nextStep}`.trim(),
    );
  const { json, text } = await reviewDraft(commands, value, options.yes);
  return { json: { ...json, skipped: value.skipped }, text, error: cause };
}

function asJson({ request, title, isSuggested }: RequestChoice): object {
  const { id, at, skills, isCorrected: corrected, isInterrupted: interrupted } = request;
  return {
    id,
    at,
    request: title,
    skills: unique(skills.map(({ name }) => name)),
    corrected,
    interrupted,
    suggested: isSuggested,
  };
}

function choiceTable(choices: readonly RequestChoice[]): string {
  return table<RequestChoice>(
    [
      {
        title: '#',
        cell: (one) => `${one.isSuggested ? '*' : ''}${choices.indexOf(one) + 1}`,
        right: true,
      },
      { title: 'Id', cell: ({ request }) => request.id },
      { title: 'Day', cell: ({ request }) => request.at.slice(0, 10) },
      { title: 'Request', cell: ({ title }) => title },
      { title: 'Note', cell: ({ note }) => note },
    ],
    choices,
  );
}

async function pick(
  choices: readonly RequestChoice[],
  given: string | undefined,
): Promise<PastRequest[]> {
  if (given === undefined) say(`${choiceTable(choices)}\n`);
  const words = (
    given ??
    (await answerTo('Which of them? Give their numbers, or press Enter for those with a star:'))
  ).match(/[^\s,]+/g);
  const picked =
    words?.map((word) => {
      const found = choices.find(({ request }, index) =>
        [request.id, String(index + 1)].includes(word),
      );
      if (found) return found;
      throw new AssayError(
        'NOT_FOUND',
        `There is no request "${word}" on the list.`,
        'See them with --list.',
      );
    }) ?? choices.filter(({ isSuggested }) => isSuggested);
  if (picked.length === 0)
    throw new AssayError(
      'BAD_USAGE',
      'No request was picked.',
      'Name some by number or id, as in --pick 1,3.',
    );
  return unique(picked).map(({ request }) => request);
}

/**
 * Prints text from the user's sessions, and gives the reply to end with unless they agree to its use.
 * No flag can agree beforehand: the code for --seen is known only from having printed the text.
 */
async function show(
  text: string,
  question: string,
  { seen }: SessionsOptions,
): Promise<CommandReply | undefined> {
  const code = hashOf(text).slice(0, 10);
  if (seen === code) return undefined;
  say(
    `${printable(text)}\n\nSecrets and your home folder are masked where they were recognised. Look for any that were not.`,
  );
  if (await agrees(question)) return undefined;
  const error = process.stdin.isTTY
    ? new AssayError('CANCELLED', 'Nothing was sent or saved.')
    : new AssayError(
        'CONFIRMATION_NEEDED',
        seen === undefined
          ? 'Nothing from your sessions is sent or saved before you have seen it, even with --yes.'
          : 'This is not the text that you saw, so nothing was sent or saved.',
        `Read the text above, and then run the same command with --seen ${code}`,
      );
  return { json: { preview: text, seen: code }, text: '', error };
}
