import * as vscode from 'vscode';
import { findEntry } from '../../library';
import type { Host } from '../host';
import { ON_PROJECT, ON_SKILL } from './command-groups';
import { isSkillFile } from '../start/places';

/** Given to a command in place of a row, so that it asks what it is to work on. */
export const NO_SUBJECT = Symbol('no subject');

/** What a command is about: what was clicked, or else what the active tab shows. */
export async function commandSubject(
  host: Host,
  command: string,
  clicked: unknown,
): Promise<unknown> {
  if (clicked !== undefined) return clicked === NO_SUBJECT ? undefined : clicked;
  if (ON_PROJECT.includes(command)) return { shownDir: host.dashboards.active };
  if (!ON_SKILL.includes(command)) return undefined;
  const document = vscode.window.activeTextEditor?.document;
  const skill = host.skillPage.active ?? (document && isSkillFile(document) && document.fileName);
  if (!skill) return undefined;
  const entry = await findEntry(await host.library(), 'skill', skill).catch(() => undefined);
  return entry ? { entry } : document?.uri;
}
