import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import {
  draftsOf,
  type DraftSummary,
  freeName,
  planProof,
  saveDraft,
  suggestedName,
} from '../../improve';
import { DRAFT_EXTENSION, type SkillDraft, updateDraft } from '../../workspace';
import { repeatsOption } from '../compare/compare-options';
import { runPlan } from '../compare/projects';
import { askForText, askToPick, nothingToDo } from '../dialogs';
import type { Host } from '../host';
import { type CommandTarget, saveEdits } from '../library/pick-entries';
import { notify } from '../messages';
import { contextFromSettings } from '../settings';
import { shortDate } from '../trees/list-tree';
import { closeReview, draftAt, reopen, reviewOf, settle, showReview } from './review';

/** The file of a draft's folder that was clicked, or else is open. */
export function draftFileIn(
  { clicked }: Pick<CommandTarget, 'clicked'>,
  useOpen = true,
): vscode.Uri | undefined {
  const open = useOpen ? vscode.window.activeTextEditor?.document.uri : undefined;
  const given = clicked instanceof vscode.Uri ? clicked : open;
  return given?.path.endsWith(DRAFT_EXTENSION) ? given : undefined;
}

/** The draft that was clicked, is open, or is picked. Its unsaved edits are saved first. */
async function draftFor(host: Host, target: CommandTarget, useOpen = true): Promise<SkillDraft> {
  const draft = await draftAt(draftFileIn(target, useOpen) ?? (await pickDraft(host)));
  await saveEdits(vscode.Uri.file(draft.file).fsPath);
  return draft;
}

export async function pickDraft(
  host: Host,
  fits: (draft: DraftSummary) => boolean = () => true,
  none = t`There are no drafts yet. A draft is a proposed new version of a skill. Run "Improve This Skill..." to get one.`,
): Promise<vscode.Uri> {
  const choices = [];
  for (const project of (await host.projects()).items) {
    for (const { number, method, created_at, file, status } of (await draftsOf(project)).filter(
      fits,
    ))
      choices.push({
        label: t`Draft ${number} of ${oneLine(project.config.name)}`,
        description: `${term(method)} · ${shortDate(created_at)}`,
        detail: status,
        file,
      });
  }
  if (choices.length === 0) throw nothingToDo(none);
  return vscode.Uri.file((await askToPick(choices, { title: t`Which draft?` })).file);
}

export async function openDraft(host: Host, target: CommandTarget): Promise<void> {
  await showReview(await draftFor(host, target, false));
}

/** A lens can outlive its change, so the change is looked for again. */
export async function settleChange({ clicked }: CommandTarget, accept: boolean): Promise<void> {
  if (!isRecord(clicked) || !(clicked.uri instanceof vscode.Uri)) return;
  const review = await reviewOf(await draftAt(clicked.uri));
  const hunk = review.hunks.find((one) => isDeepStrictEqual(one, clicked.hunk));
  if (hunk) await settle(review, hunk, accept);
}

export async function unaccept(_: Host, { clicked }: CommandTarget): Promise<void> {
  if (!isRecord(clicked) || !(clicked.uri instanceof vscode.Uri)) return;
  const review = await reviewOf(await draftAt(clicked.uri));
  const hunk = review.accepted.find((one) => isDeepStrictEqual(one, clicked.hunk));
  if (hunk) await reopen(review, hunk);
}

export async function switchSource(host: Host, target: CommandTarget): Promise<void> {
  const draft = await draftFor(host, target);
  const choices = (await reviewOf(draft)).sources.map(({ variant, label }, index) => ({
    variant,
    label: oneLine(label),
    description: index === 0 ? t`shown now` : '',
  }));
  const { variant } = await askToPick(choices, { title: t`Show the draft against` });
  await updateDraft(draft, { against: variant });
  await closeReview(draft);
  await showReview(draft);
}

export async function testDraft(host: Host, target: CommandTarget): Promise<void> {
  await quoteTest(host, await draftFor(host, target));
}

export async function quoteTest(
  host: Host,
  draft: SkillDraft,
  repeats = draft.project.config.repeats,
): Promise<void> {
  await saveEdits(vscode.Uri.file(draft.file).fsPath);
  const [context, request] = [contextFromSettings(), { repeats }];
  await runPlan(host, context, ({ signal }) => planProof(context, draft, request, signal), {
    question: () => t`Test draft ${draft.number} against the skills that it was made from?`,
    buttons: () => ({ [t`Repeats...`]: () => repeatsOption(request).change() }),
  });
}

export async function saveAsSkill(host: Host, target: CommandTarget): Promise<void> {
  const draft = await draftFor(host, target);
  const library = await host.library();
  const name = await askForText({
    title: t`Name of the new skill`,
    value: await suggestedName(draft),
    validateInput: (text) =>
      freeName(library, text).then(
        () => undefined,
        (error: unknown) => toAssayError(error).advice,
      ),
  });
  const { meta } = await saveDraft(library, draft, name);
  notify('info', t`Saved ${meta.name} in the library.`, [
    t`Export...`,
    'assay.exportSkill',
    meta.id,
  ]);
}
