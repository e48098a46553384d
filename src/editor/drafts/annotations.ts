import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { conflictsIn, type DraftTest, originsOf, problemsOf, statusOf } from '../../improve';
import {
  DRAFT_EXTENSION,
  isDraftText,
  type MergeStep,
  mergeStepOf,
  readAnalysis,
} from '../../workspace';
import type { Host } from '../host';
import { throttled } from '../throttle';
import { draftAt, type DraftReview, reviewOf } from './review';

/** A change below this line may be off the screen when the diff opens. */
const IN_SIGHT = 12;
const HOW_TO_REVIEW = t`Accept only marks a change as read. Apply, above, writes every change that you have not rejected`;

const isDraft = ({ uri }: vscode.TextDocument): boolean =>
  uri.scheme === 'file' && isDraftText(uri.fsPath);
const reviewIn = ({ uri }: vscode.TextDocument): Promise<DraftReview | undefined> =>
  draftAt(uri)
    .then(reviewOf)
    .catch(() => undefined);

/** What a draft gets in its diff: its status, Accept and Reject, each changed line's origin, and the kept passages that it lacks. */
export function registerDraftAnnotations(host: Host): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const problems = vscode.languages.createDiagnosticCollection('assay-draft');
  const origin = vscode.window.createTextEditorDecorationType({
    after: {
      color: new vscode.ThemeColor('editorCodeLens.foreground'),
      margin: '0 0 0 2em',
      fontStyle: 'italic',
    },
  });
  const accepted = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.foldBackground'),
  });
  // By project. Lenses are asked for at every key, and tests change only with the files.
  const tests = new Map<string, Promise<DraftTest[]>>();
  const testsIn = (dir: string): Promise<DraftTest[]> => {
    const found = tests.get(dir) ?? host.reader.calls.draftTests(dir);
    tests.set(dir, found);
    return found;
  };
  const draw = async (editor: vscode.TextEditor): Promise<void> => {
    const review = await reviewIn(editor.document);
    if (!review) return;
    editor.setDecorations(origin, await originMarks(review));
    editor.setDecorations(
      accepted,
      review.accepted.flatMap(({ draft: { from, to } }) =>
        to > from ? new vscode.Range(from, 0, to - 1, 0) : [],
      ),
    );
    problems.set(review.right.uri, await diagnose(review));
  };
  const redraw = throttled(() => {
    changed.fire();
    for (const editor of vscode.window.visibleTextEditors)
      if (isDraft(editor.document)) void draw(editor);
  }, 150);
  redraw();
  return vscode.Disposable.from(
    changed,
    problems,
    origin,
    accepted,
    redraw,
    host.onDidChangeFiles(() => {
      tests.clear();
      changed.fire();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => redraw()),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document.fileName.endsWith(DRAFT_EXTENSION) && redraw(),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => problems.delete(uri)),
    vscode.languages.registerCodeLensProvider('assay-draft', {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document) => {
        const step = mergeStepOf(document.fileName);
        if (step) return mergeLenses(document, step);
        const review = isDraft(document) ? await reviewIn(document) : undefined;
        return review ? lenses(review, await testsIn(review.draft.project.dir)) : [];
      },
    }),
  );
}

function lensesOn(
  document: vscode.TextDocument,
): (line: number, title: string, command?: string, argument?: unknown) => vscode.CodeLens {
  return (line, title, command = '', argument = document.uri) =>
    new vscode.CodeLens(document.lineAt(Math.min(line, document.lineCount - 1)).range, {
      // Names come from users' files, and a lens draws `$(name)` as an icon.
      title: title.replaceAll('$(', '\\$('),
      command,
      arguments: [argument],
    });
}

async function lenses(
  { draft, right, hunks, changes, accepted, sources }: DraftReview,
  tests: readonly DraftTest[],
): Promise<vscode.CodeLens[]> {
  const [{ uri }, lens] = [right, lensesOn(right)];
  const { status, applied } = await statusOf(draft, right.getText(), tests);
  const all = t`${plural(changes.length, 'change')} against ${oneLine(sources[0].label, 40)}`;
  const standing = accepted.length > 0 ? t`${all}, ${accepted.length} accepted` : all;
  return [
    // The actions come first: a row of lenses does not wrap.
    lens(0, t`Test`, 'assay.draft.test'),
    lens(0, t`Save as a new skill`, 'assay.draft.save'),
    lens(0, t`Apply`, 'assay.draft.apply'),
    ...(applied.length > 0 ? [lens(0, t`Undo Apply`, 'assay.draft.undo')] : []),
    ...((hunks[0]?.draft.from ?? 0) > IN_SIGHT
      ? [lens(0, t`Go to the first change`, 'workbench.action.compareEditor.nextChange')]
      : []),
    lens(0, standing, sources.length > 1 ? 'assay.draft.switchSource' : ''),
    lens(0, status),
    ...hunks.flatMap((hunk) => {
      const removal = hunk.draft.text === '' ? t` removal` : '';
      return [
        lens(hunk.draft.from, t`Accept${removal}`, 'assay.draft.accept', { uri, hunk }),
        lens(hunk.draft.from, t`Reject${removal}`, 'assay.draft.reject', { uri, hunk }),
        ...(hunk === hunks[0] ? [lens(hunk.draft.from, HOW_TO_REVIEW)] : []),
      ];
    }),
    ...accepted.flatMap((hunk) => {
      const gone = oneLine(hunk.source.text, 60);
      const what = !gone
        ? t`Accepted`
        : hunk.draft.text === ''
          ? t`Accepted the removal of "${gone}"`
          : t`Accepted in place of "${gone}"`;
      return [
        lens(hunk.draft.from, what),
        lens(hunk.draft.from, t`Undo Accept`, 'assay.draft.unaccept', { uri, hunk }),
      ];
    }),
  ];
}

/** Each conflict has VS Code's own lenses. These say how many are left, and then go on. */
function mergeLenses(document: vscode.TextDocument, { action }: MergeStep): vscode.CodeLens[] {
  const [lens, left] = [lensesOn(document), conflictsIn(document.getText())];
  if (left > 0) return [lens(0, t`${plural(left, 'conflict')} to resolve`)];
  const goOn = action === 'apply' ? t`Finish Applying` : t`Finish Undoing`;
  return [lens(0, t`No conflict is left`), lens(0, goOn, `assay.draft.${action}`)];
}

async function originMarks({
  draft,
  right,
  sources,
}: DraftReview): Promise<vscode.DecorationOptions[]> {
  const analysis = await readAnalysis(draft.project.dir).catch(() => undefined);
  const claimed = (analysis?.advantage_segments ?? []).map(({ id, variant, content, type }) => ({
    id,
    variant,
    text: content,
    title: type,
  }));
  const kept = draft.record.kept.map((passage) => ({
    ...passage,
    title: t`kept ${passage.title}`,
  }));
  return originsOf(right.getText(), sources, [...kept, ...claimed]).flatMap((contentText, line) =>
    contentText
      ? {
          range: right.lineAt(line).range,
          // The end of a line that wraps may leave no room for it.
          hoverMessage: new vscode.MarkdownString().appendText(`← ${contentText}`),
          renderOptions: { after: { contentText: `← ${contentText}` } },
        }
      : [],
  );
}

async function diagnose({ draft, right }: DraftReview): Promise<vscode.Diagnostic[]> {
  const { Warning } = vscode.DiagnosticSeverity;
  return (await problemsOf(draft, right.getText())).map((message) =>
    Object.assign(new vscode.Diagnostic(right.lineAt(0).range, message, Warning), {
      source: 'Skill Assay',
    }),
  );
}
