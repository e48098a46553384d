import * as vscode from 'vscode';
import { oneLine } from '../../base/text';
import { groupBy } from '../../base/values';
import type { Span } from '../../formats';
import { sourcePathOf } from '../../library';
import type { Project } from '../../workspace';
import { Host } from '../host';
import { throttled } from '../throttle';

const PROSE = /\.(md|txt)$/i;
const MOST_CHARACTERS = 2 ** 20;

/** The files in `media/` for a mark's first line's gutter and the others'. */
export interface MarkLook {
  icon: string;
  bar: string;
}

export const MARK_LOOKS = {
  good: { icon: 'helps', bar: 'helps-bar' },
  bad: { icon: 'hurts', bar: 'hurts-bar' },
  unclear: { icon: 'unclear', bar: 'unclear-bar' },
  stale: { icon: 'stale', bar: 'unclear-bar' },
} satisfies Record<string, MarkLook>;

/** A finding about a stretch of a skill. */
export interface LineMark {
  look: MarkLook;
  span: Span;
  /** Blank for a further stretch of the same finding. */
  label: string;
  /** In place of the label, on a line that has several. */
  brief: string;
  /** What a click on the label opens. */
  opens: [command: string, dir: string];
  hover: vscode.MarkdownString;
}

/**
 * Draws findings on a skill's own lines: an icon in the gutter, a hover, and a label.
 * The label is a lens, since text after a line does not wrap, and runs under the minimap.
 */
export function registerLineMarks(
  host: Host,
  looks: readonly MarkLook[],
  marksIn: (text: string, projects: Project[], sourcePath?: string) => Promise<LineMark[]>,
): vscode.Disposable {
  const styles = looks.map((look) => ({
    look,
    icon: gutterStyle(host, look.icon),
    rest: gutterStyle(host, look.bar),
  }));
  let projects: Promise<Project[]> | undefined;

  const changed = new vscode.EventEmitter<void>();

  // A folder that is no workspace of ours has no marks, and its trees say why.
  const marksOf = (document: vscode.TextDocument): Promise<LineMark[]> =>
    readMarks(document).catch(() => []);
  const readMarks = async (document: vscode.TextDocument): Promise<LineMark[]> => {
    const { uri } = document;
    const listed = (projects ??= host.projects().then(({ items }) => items));
    const [all, library] = await Promise.all([listed, uri.scheme === 'file' && host.library()]);
    const text = document.getText().slice(0, MOST_CHARACTERS);
    return marksIn(text, all, library ? sourcePathOf(library, uri.fsPath) : undefined);
  };

  const draw = async (editor: vscode.TextEditor): Promise<void> => {
    const { document } = editor;
    const { version } = document;
    const marks = await marksOf(document);
    if (document.version !== version) return;
    for (const { look, icon, rest } of styles) {
      const own = marks
        .filter((mark) => mark.look === look)
        .map((mark) => {
          const { start, end } = mark.span;
          const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
          const first = range.intersection(document.lineAt(range.start).range) ?? range;
          return { mark, range, first };
        });
      editor.setDecorations(
        icon,
        own.map(({ mark, first }) => ({ range: first, hoverMessage: mark.hover })),
      );
      editor.setDecorations(
        rest,
        own
          .filter(({ range }) => !range.isSingleLine)
          .map(({ mark, range }) => ({
            range: range.with(new vscode.Position(range.start.line + 1, 0)),
            hoverMessage: mark.hover,
          })),
      );
    }
  };

  const redraw = throttled(() => {
    for (const editor of vscode.window.visibleTextEditors)
      if (PROSE.test(editor.document.uri.path)) void draw(editor);
  }, 200);
  redraw();
  return vscode.Disposable.from(
    redraw,
    changed,
    vscode.languages.registerCodeLensProvider(
      { pattern: '**/*.{[mM][dD],[tT][xX][tT]}' },
      {
        onDidChangeCodeLenses: changed.event,
        provideCodeLenses: async (document) => labelsOf(document, await marksOf(document)),
      },
    ),
    ...styles.flatMap(({ icon, rest }) => [icon, rest]),
    host.onDidChangeFiles(() => {
      projects = undefined;
      changed.fire();
      redraw();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => redraw()),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => PROSE.test(document.uri.path) && redraw(),
    ),
  );
}

function labelsOf(document: vscode.TextDocument, marks: LineMark[]): vscode.CodeLens[] {
  const placed = marks
    .filter(({ label }) => label)
    .map((mark) => ({ mark, at: document.positionAt(mark.span.start) }));
  return groupBy(placed, ({ at }) => at.line).flatMap((onLine) =>
    onLine.map(({ mark: { label, brief, opens, span }, at }) => {
      const opening = document.getText(new vscode.Range(at, document.positionAt(span.end)));
      // A lens draws `$(name)` as an icon.
      const words = oneLine(opening, 16).replaceAll('$(', '\\$(');
      const [command, dir] = opens;
      return new vscode.CodeLens(new vscode.Range(at, at), {
        title: onLine.length > 1 ? `“${words}” ${brief}` : label,
        tooltip: label,
        command,
        arguments: [dir],
      });
    }),
  );
}

function gutterStyle({ context }: Host, name: string): vscode.TextEditorDecorationType {
  const gutterIconPath = vscode.Uri.joinPath(context.extensionUri, 'media', `${name}.svg`);
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath,
    gutterIconSize: 'contain',
  });
}

/** A link for a hover, which must list the command as enabled. */
export function commandLink(title: string, command: string, argument: unknown): string {
  const query = encodeURIComponent(JSON.stringify([argument])).replace(
    /[()]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `[${title}](command:${command}?${query})`;
}
