import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { originsOf, problemsOf } from '../../improve';
import { DRAFT_EXTENSION, isDraftText, readAnalysis } from '../../workspace';
import { throttled } from '../throttle';
import { draftAt, type DraftReview, reviewOf } from './review';

const isDraft = ({ uri }: vscode.TextDocument): boolean =>
  uri.scheme === 'file' && isDraftText(uri.fsPath);
const reviewIn = ({ uri }: vscode.TextDocument): Promise<DraftReview | undefined> =>
  draftAt(uri)
    .then(reviewOf)
    .catch(() => undefined);

/** What a draft gets in its diff: Accept and Reject, each line's origin, and the kept passages that it lacks. */
export function registerDraftAnnotations(): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const problems = vscode.languages.createDiagnosticCollection('assay-draft');
  const origin = vscode.window.createTextEditorDecorationType({
    after: {
      color: new vscode.ThemeColor('editorCodeLens.foreground'),
      margin: '0 0 0 2em',
      fontStyle: 'italic',
    },
  });
  const draw = async (editor: vscode.TextEditor): Promise<void> => {
    const review = await reviewIn(editor.document);
    if (!review) return;
    editor.setDecorations(origin, await originMarks(review));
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
    redraw,
    vscode.window.onDidChangeVisibleTextEditors(() => redraw()),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document.fileName.endsWith(DRAFT_EXTENSION) && redraw(),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => problems.delete(uri)),
    vscode.languages.registerCodeLensProvider('assay-draft', {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document) => {
        const review = isDraft(document) ? await reviewIn(document) : undefined;
        return review ? lenses(review) : [];
      },
    }),
  );
}

function lenses({ right, hunks, sources }: DraftReview): vscode.CodeLens[] {
  const { uri } = right;
  const lens = (
    line: number,
    title: string,
    command: string,
    argument: unknown = uri,
  ): vscode.CodeLens =>
    new vscode.CodeLens(right.lineAt(Math.min(line, right.lineCount - 1)).range, {
      title,
      command,
      arguments: [argument],
    });
  const standing = t`${plural(hunks.length, 'change')} against ${oneLine(sources[0].label, 40)}`;
  return [
    lens(0, standing, sources.length > 1 ? 'assay.draft.switchSource' : ''),
    lens(0, t`Test against its sources`, 'assay.draft.test'),
    lens(0, t`Save as a new skill`, 'assay.draft.save'),
    lens(0, t`Apply`, 'assay.draft.apply'),
    ...hunks.flatMap((hunk) => {
      const removal = hunk.draft.text === '' ? t` removal` : '';
      return [
        lens(hunk.draft.from, t`Accept${removal}`, 'assay.draft.accept', { uri, hunk }),
        lens(hunk.draft.from, t`Reject${removal}`, 'assay.draft.reject', { uri, hunk }),
      ];
    }),
  ];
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
