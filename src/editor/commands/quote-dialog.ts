import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { Quote } from '../../compare/quote';
import { checkedSkills, quoteRows, skillInWords } from '../../compare/quote-text';
import { needsInWords } from '../../formats/needs/need';
import type { Errand } from '../../runner/errand';
import type { Host } from '../host';
import { inert } from '../messages';
import { answered, withProgress } from './progress';

const MOST_NOTES = 6;
/** More than these are listed only when asked for. */
const MOST_SKILLS = 4;

/** Shows the quote and returns the button pressed. Notes that do not fit go to the log. */
export function askAboutQuote<Button extends string>(
  log: vscode.LogOutputChannel,
  question: string,
  quote: Quote,
  ...buttons: Button[]
): Promise<Button> {
  const skills = checkedSkills(quote);
  const rows =
    skills.length > MOST_SKILLS
      ? []
      : skills.map((skill): [string, string] => [
          oneLine(skill.name),
          `${t`${skillInWords(skill)}.`} ${needsInWords(skill.needs)}`.trim(),
        ]);
  return askAboutRows(log, question, [...quoteRows(quote), ...rows], quote.notes, ...buttons);
}

export function askAboutRows<Button extends string>(
  log: vscode.LogOutputChannel,
  question: string,
  labelled: [label: string, value: string][],
  allNotes: string[],
  ...buttons: Button[]
): Promise<Button> {
  const rows = labelled.map(([label, value]) => inert(`${label}: ${value}`));
  for (const line of [...rows, ...allNotes]) log.info(line);
  const hidden = allNotes.length - MOST_NOTES;
  const notes = [
    ...allNotes.slice(0, MOST_NOTES),
    ...(hidden > 0 ? [t`${hidden} more in the Skill Assay log.`] : []),
  ];
  const detail = [rows.join('\n'), notes.map((note) => `• ${inert(note)}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
  return answered(
    vscode.window.showInformationMessage(inert(question), { modal: true, detail }, ...buttons),
  );
}

/** Quotes a few calls, asks unless told not to, and makes them under a notification that can cancel. */
export async function runErrand<T>(
  host: Host,
  title: string,
  plan: (signal: AbortSignal) => Promise<Errand<T>>,
  ask = true,
): Promise<T> {
  const { quote, free, run } = await withProgress(t`Preparing the quote…`, plan);
  host.log.info(`${title}: ${quote}`);
  if (ask && !free)
    await answered(
      vscode.window.showInformationMessage(title, { modal: true, detail: inert(quote) }, t`Run`),
    );
  return withProgress(title, (signal, onProgress) => {
    onProgress(inert(quote));
    return run({ signal, onProgress });
  });
}
