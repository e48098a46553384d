import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import {
  applyTargets,
  draftsOf,
  planApply,
  planProof,
  saveDraft,
  suggestedName,
} from '../../improve';
import { findEntry, planRestore, SKILLS } from '../../library';
import { DRAFT_EXTENSION, type SkillDraft, updateDraft } from '../../workspace';
import { repeatsOption } from '../compare/compare-options';
import { runPlan } from '../compare/projects';
import { askForText, askToConfirm, askToPick, nothingToDo } from '../dialogs';
import type { Host } from '../host';
import { type CommandTarget, saveEdits } from '../library/pick-entries';
import { inert, notify, showFailure } from '../messages';
import { contextFromSettings } from '../settings';
import { shortDate } from '../trees/list-tree';
import { closeReview, draftAt, reviewOf, settle, showReview } from './review';

/** The draft that was clicked, is open, or is picked. Its unsaved edits are saved first. */
async function draftFor(
  host: Host,
  { clicked }: CommandTarget,
  useOpen = true,
): Promise<SkillDraft> {
  const given =
    clicked instanceof vscode.Uri
      ? clicked
      : useOpen
        ? vscode.window.activeTextEditor?.document.uri
        : undefined;
  const draft = await draftAt(
    given?.path.endsWith(DRAFT_EXTENSION) ? given : await pickDraft(host),
  );
  await saveEdits(vscode.Uri.file(draft.file).fsPath);
  return draft;
}

async function pickDraft(host: Host): Promise<vscode.Uri> {
  const choices = [];
  for (const project of (await host.projects()).items) {
    for (const { number, method, created_at, file } of await draftsOf(project))
      choices.push({
        label: t`Draft ${number} of ${oneLine(project.config.name)}`,
        description: `${method} · ${shortDate(created_at)}`,
        file,
      });
  }
  if (choices.length === 0)
    throw nothingToDo(
      t`There are no drafts yet. Recompose a comparison, or trim a measured skill.`,
    );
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
  const [draft, context] = [await draftFor(host, target), contextFromSettings()];
  const request = { repeats: draft.project.config.repeats };
  await runPlan(host, context, ({ signal }) => planProof(context, draft, request, signal), {
    question: () => t`Test draft ${draft.number} against its sources?`,
    buttons: () => ({ [t`Repeats...`]: () => repeatsOption(request).change() }),
  });
}

export async function saveAsSkill(host: Host, target: CommandTarget): Promise<void> {
  const draft = await draftFor(host, target);
  const name = await askForText({
    title: t`Name of the new skill`,
    value: await suggestedName(draft),
  });
  const { meta } = await saveDraft(await host.library(), draft, name);
  notify('info', t`Saved ${meta.name} in the library.`, [
    t`Export...`,
    'assay.exportSkill',
    meta.id,
  ]);
}

export async function applyToFile(host: Host, target: CommandTarget): Promise<void> {
  const [draft, library] = [await draftFor(host, target), await host.library()];
  const choices = (await applyTargets(library, draft)).map((one) => ({
    ...one,
    label: oneLine(one.entry.name),
    description: vscode.workspace.asRelativePath(one.file),
  }));
  const chosen = await askToPick(choices, { title: t`Write the draft to` });
  const { entry, file, description } = chosen;
  if (vscode.workspace.textDocuments.some(({ isDirty, fileName }) => isDirty && fileName === file))
    throw new AssayError(
      'SOURCE_CHANGED',
      t`${description} has unsaved changes, so nothing was written.`,
    );
  const { changes, apply } = await planApply(library, draft, chosen);
  const others = changes
    .filter(({ path }) => path.startsWith('files/'))
    .map(
      ({ path, before }) =>
        `${before === undefined ? t`Adds` : t`Replaces`} ${inert(path.slice('files/'.length))}`,
    );
  if (others.length > 0)
    await askToConfirm(t`The draft comes with other files.`, others.join('\n'), t`Apply`);
  const { asset, previous } = await apply();
  // Planned now, so that it refuses if the file is edited before the click.
  const undo = await planRestore(
    library,
    SKILLS,
    await findEntry(library, 'skill', entry.id),
    previous,
  );
  void vscode.window
    .showInformationMessage(
      inert(t`Wrote ${description} as ${asset.meta.version}. ${previous} stays in its history.`),
      t`Undo`,
    )
    .then(async (answer) => {
      if (!answer) return;
      await undo.apply().then(host.refresh, (error: unknown) => showFailure(host.log, error));
    });
}
