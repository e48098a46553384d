import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import {
  acceptedAmong,
  type FrozenSkill,
  type Hunk,
  hunksBetween,
  sourceIn,
  sourcesOf,
  type Stretch,
  withHunks,
} from '../../improve';
import {
  beginReview,
  openProject,
  placeOfDraft,
  readDraft,
  reviewedFile,
  type SkillDraft,
} from '../../workspace';

/** A draft under review. All of it is in files, so a reload loses nothing. */
export interface DraftReview {
  draft: SkillDraft;
  /** The one that the diff is against comes first. */
  sources: [FrozenSkill, ...FrozenSkill[]];
  left: vscode.TextDocument;
  right: vscode.TextDocument;
  /** The changes that are still to review. */
  hunks: Hunk[];
  /** All of the draft's changes to the source, and those of them that have been accepted. */
  changes: Hunk[];
  accepted: Hunk[];
}

/** The draft that a file of either side belongs to. */
export async function draftAt({ fsPath }: vscode.Uri): Promise<SkillDraft> {
  const { projectDir, number } = placeOfDraft(fsPath);
  return readDraft(await openProject(projectDir), number);
}

export async function reviewOf(draft: SkillDraft): Promise<DraftReview> {
  const all = await sourcesOf(draft.project);
  const against = sourceIn(all, draft.record.against);
  if (vscode.workspace.isTrusted) await beginReview(draft, against.content);
  const [left, right] = await Promise.all([
    vscode.workspace.openTextDocument(reviewedFile(draft)),
    vscode.workspace.openTextDocument(draft.file),
  ]);
  const sources: DraftReview['sources'] = [against, ...all.filter((source) => source !== against)];
  const hunks = hunksBetween(left.getText(), right.getText());
  const changes = hunksBetween(against.content, right.getText());
  return { draft, sources, left, right, hunks, changes, accepted: acceptedAmong(changes, hunks) };
}

/** The diff is inline because of the draft's language, so no setting of the user's is touched. */
export async function showReview(draft: SkillDraft): Promise<void> {
  const { left, right, sources } = await reviewOf(draft);
  const simulated = draft.project.config.simulated ? t` (simulated)` : '';
  const title = t`${oneLine(sources[0].label, 30)} ↔ Draft ${draft.number}${simulated}`;
  await vscode.commands.executeCommand('vscode.diff', left.uri, right.uri, title, {
    preview: false,
    // Or else it opens at the first change, past the actions on its first line.
    selection: new vscode.Range(0, 0, 0, 0),
  });
}

export function closeReview({ file }: SkillDraft): Promise<void> {
  return closeDiffs((path) => path === vscode.Uri.file(file).fsPath);
}

/** Closes the diffs whose right side is such a file. */
export async function closeDiffs(fits: (path: string) => boolean): Promise<void> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputTextDiff && fits(input.modified.fsPath));
  await vscode.window.tabGroups.close(tabs);
}

/** Either way the change leaves the diff: accepting gives it to the source's side, and rejecting takes it from the draft. */
export async function settle(
  { left, right }: DraftReview,
  { source, draft }: Hunk,
  accept: boolean,
): Promise<void> {
  const [document, { from, to }, { text }]: [vscode.TextDocument, Stretch, Stretch] = accept
    ? [left, source, draft]
    : [right, draft, source];
  await replaceLines(document, { from, to, text });
}

/** Brings an accepted change back into the diff. */
export function reopen({ left, sources, accepted }: DraftReview, hunk: Hunk): Promise<void> {
  const text = withHunks(
    sources[0].content,
    accepted.filter((other) => other !== hunk),
  );
  return replaceLines(left, { from: 0, to: left.lineCount, text });
}

async function replaceLines(
  document: vscode.TextDocument,
  { from, to, text }: Stretch,
): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, document.validateRange(new vscode.Range(from, 0, to, 0)), text);
  await vscode.workspace.applyEdit(edit);
  await document.save();
}
