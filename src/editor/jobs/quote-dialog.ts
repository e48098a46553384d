import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { skillInWords } from '../../compare';
import { needsInWords } from '../../formats';
import type { JobQuote } from '../../runner';
import { inert } from '../messages';
import { answered } from '../progress';

const MOST_NOTES = 6;
/** More than these are listed only when asked for. */
const MOST_SKILLS = 4;

/** Shows the quote and returns the button pressed. Notes that do not fit go to the log. */
export function askAboutQuote(
  log: vscode.LogOutputChannel,
  question: string,
  { rows, skills = [], notes: allNotes }: JobQuote,
  buttons: string[],
): Promise<string> {
  const lines = [
    ...rows.map(([label, value]) => `${label}: ${value}`),
    ...(skills.length > MOST_SKILLS ? [] : skills).map((skill) =>
      `${oneLine(skill.name)}: ${t`${skillInWords(skill)}.`} ${needsInWords(skill.needs)}`.trim(),
    ),
  ].map(inert);
  for (const line of [...lines, ...allNotes]) log.info(line);
  const hidden = allNotes.length - MOST_NOTES;
  const notes = [
    ...allNotes.slice(0, MOST_NOTES),
    ...(hidden > 0 ? [t`${hidden} more in the Skill Assay log.`] : []),
  ];
  const detail = [lines.join('\n'), notes.map((note) => `• ${inert(note)}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
  return answered(
    vscode.window.showInformationMessage(inert(question), { modal: true, detail }, ...buttons),
  );
}
