import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { caseTitles } from '../../base/case-titles';
import { oneLine } from '../../base/text';
import { Pairings } from '../../compare';
import {
  BASELINES,
  catalogue,
  type Library,
  type LibraryEntry,
  readIfText,
  resolveSource,
} from '../../library';
import { portablePath } from '../../system';
import { baselineUri } from '../case-editor/baseline-files';

/** One skill on one baseline. */
export interface Suite {
  /** The same before and after the library has recorded the baseline. */
  key: string;
  label: string;
  skill: LibraryEntry;
  /** An id or a path, and its entry if the library has one. */
  reference: string;
  entry: LibraryEntry | undefined;
  uri: vscode.Uri;
}

export interface CaseOutline {
  id: string;
  label: string;
  category: string;
  line: number | undefined;
}

/** Each skill that has any cases, with its suites. */
export async function suitesIn(library: Library): Promise<Map<LibraryEntry, Suite[]>> {
  const [{ entries }, pairings] = await Promise.all([
    catalogue(library, 'skill'),
    Pairings.of(library),
  ]);
  const found = new Map<LibraryEntry, Suite[]>();
  for (const skill of entries.filter(({ archived }) => !archived)) {
    const suites = [...pairings.used([skill]).flat(), ...(await pairings.own(skill))].map(
      (reference): Suite => {
        const entry = pairings.baselines.find(
          ({ id, file }) => id === reference || file === reference,
        );
        const file = entry ? entry.file : reference;
        return {
          key: file ?? reference,
          label: oneLine(entry?.name ?? portablePath(dirname(skill.file ?? ''), reference)),
          skill,
          reference: entry?.id ?? reference,
          entry,
          uri: entry && !file ? baselineUri(entry) : vscode.Uri.file(file ?? ''),
        };
      },
    );
    if (suites.length > 0)
      found.set(skill, [...new Map(suites.map((suite) => [suite.key, suite])).values()]);
  }
  return found;
}

export async function casesOf(library: Library, { reference, uri }: Suite): Promise<CaseOutline[]> {
  const { cases } = (await resolveSource(library, BASELINES, reference)).body;
  const text = uri.scheme === 'file' ? await readIfText(uri.fsPath) : undefined;
  const lines = text?.split('\n') ?? [];
  // Every format keeps the cases in their order, so each is looked for from the one before.
  let from = 0;
  const titles = caseTitles(cases);
  return cases.map(({ id, category, input }, index) => {
    const opening = input
      .trim()
      .split(/[\n"'\\]/, 1)
      .join('')
      .slice(0, 40);
    let line = from;
    while (line < lines.length && !lines[line]?.includes(opening)) line++;
    const isFound = opening !== '' && line < lines.length;
    if (isFound) from = line + 1;
    return {
      id,
      label: oneLine(titles[index] ?? id, 80),
      category,
      line: isFound ? line : undefined,
    };
  });
}
