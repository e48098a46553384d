import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { z } from '../../base/zod';
import {
  type ApplyTarget,
  applyTargets,
  ConflictError,
  MERGE_SIDES,
  planApply,
  planUndo,
} from '../../improve';
import { isInside } from '../../system';
import { type MergeStep, mergeStepOf, type SkillDraft } from '../../workspace';
import { askToPick, dismissed } from '../dialogs';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { confirmWrites } from '../library/versions';
import { type NotificationButton, notify } from '../messages';
import { draftFileIn, pickDraft } from './commands';
import { closeDiffs, draftAt } from './review';

/** What a notification's button passes. */
const goingOn = z.object({
  file: z.string(),
  variant: z.string(),
  prefer: z.enum(MERGE_SIDES).optional(),
});

/** Applies a draft, or undoes that. From a file of conflicts, it goes on with the step that met them. */
export async function writeDraft(
  host: Host,
  target: CommandTarget,
  asked: MergeStep['action'],
): Promise<void> {
  const given = goingOn.safeParse(target.clicked).data;
  const uri = given
    ? vscode.Uri.file(given.file)
    : (draftFileIn(target) ?? (await pick(host, asked)));
  const begun = mergeStepOf(uri.fsPath);
  const step = asked === 'apply' || begun?.action === 'undo' ? begun : undefined;
  const action = step?.action ?? asked;
  const [draft, library] = [await draftAt(uri), await host.library()];
  const variant = (given ?? step)?.variant;
  const chosen = await choose(await applyTargets(library, draft, action, variant), action, variant);
  const { file, source } = chosen;
  const folder = vscode.Uri.file(dirname(draft.file)).fsPath;
  await saveEditsTo((path) => isInside(folder, path) || path === file);

  const again = { file: draft.file, variant: source.variant };
  const isMerge = (path: string): boolean =>
    isInside(folder, path) && mergeStepOf(path)?.action === action;
  const plan = { apply: planApply, undo: planUndo }[action];
  const { writes, notes, apply } = await plan(library, draft, chosen, given?.prefer).catch(
    async (error: unknown) => {
      // A merge that leaves nothing to write has ended too, and its copies are gone.
      await closeDiffs((path) => isMerge(path) && !existsSync(path));
      if (!(error instanceof ConflictError)) throw error;
      await showConflicts(draft, error, `assay.draft.${action}`, again);
      throw dismissed();
    },
  );
  // What is merged is what is on disk, so a file with unsaved edits is saved and merged again.
  if (await saveEditsTo((path) => writes.some((write) => write.target === path)))
    return writeDraft(host, { ...target, clicked: { ...given, ...again } }, action);
  if (writes.some((write) => write.target !== file)) {
    if (action === 'apply')
      await confirmWrites(t`The draft comes with other files.`, writes, t`Apply`);
    else await confirmWrites(t`The draft came with other files.`, writes, t`Undo`);
  }
  await closeDiffs(isMerge);
  const { asset, previous } = await apply();
  const [name, { version }] = [vscode.workspace.asRelativePath(file), asset.meta];
  const done =
    action === 'apply'
      ? t`Wrote ${name} as ${version}. The previous version, ${previous}, stays in its history.`
      : t`Took draft ${draft.number} back out of ${name}, which is now ${version}.`;
  const undo: NotificationButton = [t`Undo`, 'assay.draft.undo', again];
  notify('info', [done, ...notes].join(' '), ...(action === 'apply' ? [undo] : []));
}

function pick(host: Host, action: MergeStep['action']): Promise<vscode.Uri> {
  return action === 'apply'
    ? pickDraft(host)
    : pickDraft(host, ({ applied }) => applied.length > 0, t`No draft is applied to a skill.`);
}

async function choose(
  targets: [ApplyTarget, ...ApplyTarget[]],
  action: MergeStep['action'],
  variant: string | undefined,
): Promise<ApplyTarget> {
  const known = targets.find(({ source }) => source.variant === variant);
  if (known) return known;
  if (action === 'undo' && targets.length === 1 && !variant) return targets[0];
  const choices = targets.map((one) => ({
    ...one,
    label: oneLine(one.entry.name),
    description: vscode.workspace.asRelativePath(one.file),
  }));
  const title = action === 'apply' ? t`Write the draft to` : t`Take the draft back out of`;
  return askToPick(choices, { title });
}

/** Whether there were any. */
async function saveEditsTo(fits: (path: string) => boolean): Promise<boolean> {
  const edited = vscode.workspace.textDocuments.filter(
    ({ isDirty, fileName }) => isDirty && fits(fileName),
  );
  for (const document of edited) {
    if (!(await document.save()))
      throw new AssayError(
        'SOURCE_CHANGED',
        t`${vscode.workspace.asRelativePath(document.uri)} has unsaved changes, so nothing was written.`,
      );
  }
  return edited.length > 0;
}

/** Each file beside its merged copy, in which VS Code offers either side of a conflict, or both. */
async function showConflicts(
  { number }: SkillDraft,
  { conflicts, message }: ConflictError,
  command: string,
  again: z.infer<typeof goingOn>,
): Promise<void> {
  for (const { target, name, copy } of conflicts.toReversed()) {
    if (!copy) continue;
    const title = t`${oneLine(name, 40)} ↔ Merged with draft ${number}`;
    const sides = [target, copy].map((path) => vscode.Uri.file(path));
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { preview: false });
  }
  const how = conflicts.every(({ copy }) => copy)
    ? t`Resolve each conflict in the diff, or choose one side for all.`
    : t`Not all of it is text, so choose one side.`;
  notify(
    'warning',
    `${message} ${how}`,
    [t`Keep Mine`, command, { ...again, prefer: 'mine' }],
    [t`Take Incoming`, command, { ...again, prefer: 'theirs' }],
  );
}
