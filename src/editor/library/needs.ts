import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import { skillInWords } from '../../compare';
import { needsInWords, type QuotedSkill, wantsOfSkill } from '../../formats';
import { currentSource, findEntry, type LibraryEntry, overruleNeeds, SKILLS } from '../../library';
import type { Host } from '../host';
import { notify } from '../messages';

/** Lets the user untick the needs that were guessed wrongly. False when nothing was changed. */
export async function reviewNeeds(host: Host, entry: LibraryEntry): Promise<boolean> {
  const { body, notNeeded = [] } = await currentSource(SKILLS, entry);
  const choices = wantsOfSkill(body).map(({ kind, detail }) => ({
    need: kind,
    label: term(kind).replace(/^./, (first) => first.toUpperCase()),
    description: t`because it says "${detail}"`,
    picked: !notNeeded.includes(kind),
  }));
  if (choices.length === 0) {
    notify(
      'info',
      t`Nothing in the text of ${entry.name} suggests that it needs anything special, so there is nothing to correct.`,
    );
    return false;
  }
  const kept = await vscode.window.showQuickPick(choices, {
    title: t`What does ${oneLine(entry.name)} need?`,
    placeHolder: t`These are guesses from its wording. Untick what it can do without.`,
    canPickMany: true,
  });
  if (!kept) return false;
  const overruled = choices.filter((choice) => !kept.includes(choice)).map(({ need }) => need);
  await overruleNeeds(await host.library(), entry, overruled);
  return true;
}

/** Lists a check's skills, each with its mode, cases, price and needs. True when the quote is no longer current. */
export async function browseQuote(host: Host, skills: readonly QuotedSkill[]): Promise<boolean> {
  const choices = skills.map((skill) => ({
    id: skill.id ?? '',
    label: oneLine(skill.name),
    description: skillInWords(skill),
    detail: needsInWords(skill.needs),
  }));
  const picked = await vscode.window.showQuickPick(choices, {
    title: t`Each skill in this check`,
    placeHolder: t`Pick a skill to correct what it seems to need, or press Escape to go back to the quote.`,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!picked) return false;
  return reviewNeeds(host, await findEntry(await host.library(), 'skill', picked.id));
}
