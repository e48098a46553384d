import * as vscode from 'vscode';
import type { OwnRubric } from '../../formats';
import type { Asset } from '../../workspace';
import { showFailure } from '../messages';
import { failureOf, loadPage } from '../webview-page';
import { applyEdit, contentOf, isDraft } from './document';
import type { CaseEditorRequest, CaseEditorUpdate, Reveal } from './protocol';

const VIEW_TYPE = 'assay.cases';

export interface CaseEditorHost {
  extensionUri: vscode.Uri;
  log: vscode.LogOutputChannel;
  /** Stores a reviewed draft in the library. */
  accept: (draft: vscode.Uri) => Promise<Asset>;
}

/** A form over a JSON document of cases: a stored baseline, or a draft that waits for review. */
export class CaseEditor implements vscode.CustomTextEditorProvider, vscode.Disposable {
  private readonly registration = vscode.window.registerCustomEditorProvider(VIEW_TYPE, this, {
    webviewOptions: { retainContextWhenHidden: true },
  });
  /** By document: what to show next, what redraws its page, and who waits for its review. */
  private readonly wanted = new Map<string, Reveal | undefined>();
  private readonly redraws = new Map<string, () => void>();
  private readonly reviews = new Map<string, (saved: Asset | undefined) => void>();

  constructor(private readonly host: CaseEditorHost) {}

  async open(uri: vscode.Uri, reveal?: Reveal): Promise<void> {
    this.wanted.set(uri.toString(), reveal);
    this.redraws.get(uri.toString())?.();
    await vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPE, { preview: false });
  }

  /** Shows a drafted rubric as an edit, which the user may save, mend or undo. */
  async propose(uri: vscode.Uri, rubric: OwnRubric): Promise<void> {
    await this.open(uri, 'rubric');
    const document = await vscode.workspace.openTextDocument(uri);
    const scoring = { ...contentOf(document).rubric?.scoring, rubric };
    await applyEdit(document, { action: 'score', scoring });
  }

  /** Resolves when the user saves the draft, or with nothing when they close it. */
  async review(draft: vscode.Uri): Promise<Asset | undefined> {
    const reviewed = new Promise<Asset | undefined>((resolve) =>
      this.reviews.set(draft.toString(), resolve),
    );
    await this.open(draft);
    return reviewed;
  }

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel): void {
    const key = document.uri.toString();
    let [edits, drawn] = [0, 0];
    const redraw = (): void => {
      void panel.webview.postMessage(pageOf(document, this.wanted.get(key), edits));
      this.wanted.delete(key);
      drawn = edits;
    };
    const redrawFor = (changed: vscode.TextDocument): void => {
      // A page that is not ready would miss what it was asked to show.
      if (changed === document && this.redraws.has(key)) redraw();
    };
    // One at a time, so that a save never overtakes the edit before it.
    let queue = Promise.resolve();
    const receive = (message: CaseEditorRequest): void => {
      if (message.type === 'ready') {
        edits = 0;
        this.redraws.set(key, redraw);
        redraw();
      } else if (message.type === 'draftRubric') {
        void vscode.commands.executeCommand('assay.draftRubric', document.uri);
      } else {
        queue = queue
          .then(() => {
            if (message.type === 'edit') edits += 1;
            return this.handle(document, panel, message);
          })
          .catch((error: unknown) => showFailure(this.host.log, error))
          .then(() => {
            // The page waits to hear of each edit, even one that failed or changed nothing.
            if (drawn !== edits) redraw();
          });
      }
    };
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage(receive),
      vscode.workspace.onDidChangeTextDocument((event) => redrawFor(event.document)),
      vscode.workspace.onDidSaveTextDocument(redrawFor),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.redraws.delete(key);
      this.reviews.get(key)?.(undefined);
      this.reviews.delete(key);
    });
    loadPage(panel.webview, this.host.extensionUri, 'cases');
  }

  private async handle(
    document: vscode.TextDocument,
    panel: vscode.WebviewPanel,
    message: CaseEditorRequest,
  ): Promise<void> {
    if (message.type === 'edit') await applyEdit(document, message.edit);
    if (message.type === 'showJson')
      await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
    if (
      message.type !== 'save' ||
      (document.isDirty && !(await document.save())) ||
      !isDraft(document)
    )
      return;
    const saved = await this.host.accept(document.uri);
    this.reviews.get(document.uri.toString())?.(saved);
    panel.dispose();
  }

  dispose(): void {
    this.registration.dispose();
  }
}

function pageOf(
  document: vscode.TextDocument,
  reveal: Reveal | undefined,
  edits: number,
): CaseEditorUpdate {
  try {
    return { ...contentOf(document), reveal, edits };
  } catch (error) {
    return failureOf(error);
  }
}
