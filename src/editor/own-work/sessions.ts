import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { DEFAULT_COUNT } from '../../library';
import {
  choicesForCases,
  choicesForTriggers,
  draftTriggerSet,
  excerptsInWords,
  excerptsOf,
  namesInTranscripts,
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
import { answered, askToPick, dismissed, nothingToDo } from '../dialogs';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { type CommandTarget, entriesFor } from '../library/pick-entries';
import { notify } from '../messages';
import { showText } from '../show-text';
import { readingTranscripts } from './transcripts';

export async function casesFromSessions(host: Host, target: CommandTarget): Promise<void> {
  const [entry] = await entriesFor(host, target, {
    title: t`Make cases from your sessions with`,
    kind: 'skill',
    fits: (one) => !one.archived && namesInTranscripts(one).length > 0,
  });
  if (namesInTranscripts(entry).length === 0)
    throw nothingToDo(
      t`Claude does not load "${entry.name}" as a skill, so no session records its use.`,
    );
  const { triggers, allProjects } = await askWhatToMake();
  const { library, skill, past, choices } = await readingTranscripts(
    host,
    async (library, controls) => {
      const skill = await wantedSkill(library, entry.id);
      const past = await readRequests(library, { allProjects, ...controls });
      const choices = await (triggers
        ? choicesForTriggers(past, skill)
        : choicesForCases(past, skill, DEFAULT_COUNT));
      return { library, skill, past, choices };
    },
  );
  for (const note of skippedInWords(past.skipped)) notify('info', note);

  if (triggers) {
    const picked = await tick(choices, t`For which requests should ${skill.name} have loaded?`);
    const cases = await triggerSetOf(past, picked, skill);
    await showFirst(
      triggerSetInWords(cases),
      t`Keep these requests in the workspace?`,
      t`Keep Them`,
    );
    return review(host, await draftTriggerSet(library, cases, skill));
  }
  const picked = await tick(choices, t`Which requests should become cases?`);
  const excerpts = await readingTranscripts(host, (_, { signal }) =>
    excerptsOf(library, picked, signal),
  );
  await showFirst(
    excerptsInWords(excerpts),
    t`Send this text to the model?`,
    t`Go On to the Quote`,
  );
  const { value, stop } = await runShortJob(host, (context, signal) =>
    planSessionCases(context, library, { excerpts, skill, allProjects }, signal),
  );
  if (stop && value.cases.length === 0) throw stop;
  const notes = [
    ...notRebuiltInWords(value.skipped),
    ...(stop && stop.code !== 'CANCELLED'
      ? [t`Not all the cases were written. ${stop.advice}`]
      : []),
  ];
  for (const note of notes) host.log.info(note);
  if (notes.length > 0) notify('warning', notes.join(' '), [t`Show Log`, 'assay.showLog']);
  return review(host, value.path);
}

async function review(host: Host, draft: string): Promise<void> {
  await host.caseEditor.review(vscode.Uri.file(draft));
}

function askWhatToMake(): Promise<{ triggers: boolean; allProjects: boolean }> {
  const kinds = [
    { label: t`Cases`, detail: t`From requests in which the skill was used`, triggers: false },
    {
      label: t`Trigger queries`,
      detail: t`From requests for which the skill should have loaded, to test whether it does. This is free.`,
      triggers: true,
    },
  ];
  const choices = [false, true].flatMap((allProjects) =>
    kinds.map((kind) => ({
      ...kind,
      allProjects,
      description: allProjects ? t`all projects` : t`this project`,
    })),
  );
  return askToPick(choices, { title: t`What should be made from your sessions?` });
}

async function tick(choices: RequestChoice[], title: string): Promise<PastRequest[]> {
  const items = choices.map(({ request, title: text, note, isSuggested }) => ({
    request,
    // A quick pick would draw $(name) as an icon.
    label: text.replaceAll('$(', '\\$('),
    description: [request.at.slice(0, 10), note].filter(Boolean).join(' · '),
    picked: isSuggested,
  }));
  const options = {
    title,
    canPickMany: true,
    matchOnDescription: true,
    ignoreFocusOut: true,
  } as const;
  const picked = await answered(vscode.window.showQuickPick(items, options));
  if (picked.length === 0) throw dismissed();
  return picked.map(({ request }) => request);
}

/** Opens text from the user's sessions, and ends the command unless they agree to its use. */
async function showFirst(text: string, question: string, agree: string): Promise<void> {
  const warning = t`Secrets and your home folder are masked where they were recognised. Look for any that were not.`;
  // A dialog would cover the text, and a notification would fade while it is read. The picker covers only the blank lines.
  // The editor wraps Markdown, so no secret lies out of sight at the end of a long line.
  await showText(t`From your sessions.md`, `${'\n'.repeat(4)}${warning}\n\n${text}`);
  const choices = [{ label: t`Cancel` }, { label: agree }];
  const { label } = await askToPick(choices, {
    title: question,
    placeHolder: t`Read the text below first`,
    ignoreFocusOut: true,
  });
  if (label !== agree) throw dismissed();
}
