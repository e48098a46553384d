import * as vscode from 'vscode';
import type { Span } from '../../formats';
import { sourcePathOf } from '../../library';
import type { Project } from '../../workspace';
import { Host } from '../host';
import { throttled } from '../throttle';

const PROSE = /\.(md|txt)$/i;
const MOST_CHARACTERS = 2 ** 20;

/** The theme colour of a mark's label, and the files in `media/` for its first line's gutter and the others'. */
export interface MarkLook {
  colour: string;
  icon: string;
  bar: string;
}

export const MARK_LOOKS = {
  good: { colour: 'charts.green', icon: 'helps', bar: 'helps-bar' },
  bad: { colour: 'editorError.foreground', icon: 'hurts', bar: 'hurts-bar' },
  unclear: { colour: 'editorCodeLens.foreground', icon: 'unclear', bar: 'unclear-bar' },
  stale: { colour: 'disabledForeground', icon: 'stale', bar: 'unclear-bar' },
} satisfies Record<string, MarkLook>;

/** A finding about a stretch of a skill. */
export interface LineMark {
  look: MarkLook;
  span: Span;
  label: string;
  hover: vscode.MarkdownString;
}

/** Draws findings on a skill's own lines: an icon in the gutter, a label after the line, and a hover. */
export function registerLineMarks(
  host: Host,
  looks: readonly MarkLook[],
  marksIn: (text: string, projects: Project[], sourcePath?: string) => Promise<LineMark[]>,
): vscode.Disposable {
  const styles = looks.map((look) => ({
    look,
    label: vscode.window.createTextEditorDecorationType({
      after: {
        color: new vscode.ThemeColor(look.colour),
        margin: '0 0 0 2em',
        fontStyle: 'italic',
      },
    }),
    icon: gutterStyle(host, look.icon),
    rest: gutterStyle(host, look.bar),
  }));
  let projects: Promise<Project[]> | undefined;

  const draw = async (editor: vscode.TextEditor): Promise<void> => {
    const { document } = editor;
    const { version, uri } = document;
    projects ??= host.projects().then(({ items }) => items);
    const listed = projects;
    const library = uri.scheme === 'file' && (await host.library());
    const text = document.getText().slice(0, MOST_CHARACTERS);
    const marks = await marksIn(
      text,
      await listed,
      library ? sourcePathOf(library, uri.fsPath) : undefined,
    );
    if (document.version !== version) return;
    for (const { look, label, icon, rest } of styles) {
      const own = marks
        .filter((mark) => mark.look === look)
        .map((mark) => {
          const { start, end } = mark.span;
          const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
          const first = range.intersection(document.lineAt(range.start).range) ?? range;
          return { mark, range, first };
        });
      editor.setDecorations(
        label,
        own.map(({ mark, first }) => ({
          range: first,
          renderOptions: { after: { contentText: mark.label } },
        })),
      );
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
    // A folder that is no workspace of ours has no marks, and its trees say why.
    for (const editor of vscode.window.visibleTextEditors)
      if (PROSE.test(editor.document.uri.path)) draw(editor).catch(() => undefined);
  }, 200);
  redraw();
  return vscode.Disposable.from(
    redraw,
    ...styles.flatMap(({ label, icon, rest }) => [label, icon, rest]),
    host.onDidChangeFiles(() => {
      projects = undefined;
      redraw();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => redraw()),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => PROSE.test(document.uri.path) && redraw(),
    ),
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
