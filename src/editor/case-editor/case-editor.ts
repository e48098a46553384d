import * as vscode from 'vscode';
import type { OwnRubric } from '../../formats';
import type { Asset } from '../../workspace';
import { isTrustedOrWarn, showFailure } from '../messages';
import { failureOf, loadPage } from '../webview-page';
import { discardDrafts } from './discard';
import { applyEdits, contentOf, isDraft } from './document';
import type { CaseEditorEdit, CaseEditorRequest, CaseEditorUpdate, Reveal } from './protocol';

const VIEW_TYPE = 'assay.cases';

export interface CaseEditorHost {
  extensionUri: vscode.Uri;
  log: vscode.LogOutputChannel;
  /** Stores a reviewed draft in the library. */
  accept: (draft: vscode.Uri) => Promise<Asset>;
  refresh: () => void;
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
  private readonly finished = new vscode.EventEmitter<vscode.Uri>();
  private readonly returned = new vscode.EventEmitter<vscode.TextDocument>();
  /** The user has pressed Save or closed the tab, so what they type next is another piece of work. */
  readonly onDidFinish = this.finished.event;
  /** The user has come back to a tab, which may have been restored. */
  readonly onDidReturn = this.returned.event;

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
    await applyEdits(document, [{ action: 'score', scoring }]);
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
    /** How many of the page's edits the document has, and those that wait to go in. */
    let edits = 0;
    let waiting: CaseEditorEdit[] = [];
    let isApplying = false;
    const redraw = (): void => {
      // A page that is not ready would miss what it was asked to show.
      if (isApplying || !this.redraws.has(key)) return;
      void panel.webview.postMessage(pageOf(document, this.wanted.get(key), edits));
      this.wanted.delete(key);
    };
    const redrawFor = (changed: vscode.TextDocument): void => {
      if (changed === document) redraw();
    };
    // Each keystroke is an edit, so those that arrive during one change all go into the next.
    const applyWaiting = async (): Promise<void> => {
      const batch = waiting;
      if (batch.length === 0) return;
      [waiting, isApplying] = [[], true];
      try {
        await applyEdits(document, batch);
      } finally {
        // The page waits to hear of each edit, even one that failed or changed nothing.
        [edits, isApplying] = [edits + batch.length, false];
        redraw();
      }
    };
    // One at a time, so that a save never overtakes the edit before it.
    let queue = Promise.resolve();
    const inTurn = (work: () => Promise<void>): void => {
      queue = queue.then(work).catch((error: unknown) => showFailure(this.host.log, error));
    };
    const receive = (message: CaseEditorRequest): void => {
      if (message.type === 'ready') {
        edits = 0;
        this.redraws.set(key, redraw);
        redraw();
      } else if (message.type === 'draftRubric') {
        void vscode.commands.executeCommand('assay.draftRubric', document.uri);
      } else if (message.type === 'edit') {
        waiting.push(message.edit);
        inTurn(applyWaiting);
      } else inTurn(() => this.handle(document, panel, message));
    };
    if (!this.wanted.has(key)) this.returned.fire(document);
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage(receive),
      panel.onDidChangeViewState(() => {
        if (panel.active) this.returned.fire(document);
      }),
      vscode.workspace.onDidChangeTextDocument((event) => redrawFor(event.document)),
      vscode.workspace.onDidSaveTextDocument(redrawFor),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.redraws.delete(key);
      this.finished.fire(document.uri);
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
    if (message.type === 'showJson')
      await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
    if (message.type === 'discard' && isDraft(document) && isTrustedOrWarn())
      await discardDrafts([document.uri]).finally(this.host.refresh);
    if (message.type !== 'save' || (document.isDirty && !(await document.save()))) return;
    this.finished.fire(document.uri);
    if (!isDraft(document)) return;
    const saved = await this.host.accept(document.uri);
    this.reviews.get(document.uri.toString())?.(saved);
    panel.dispose();
  }

  dispose(): void {
    vscode.Disposable.from(this.registration, this.finished, this.returned).dispose();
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
