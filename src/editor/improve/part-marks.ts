import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { plural, signed } from '../../base/text';
import { effectInWords, type Mark, marksOn } from '../../improve';
import { sourcePathOf } from '../../library';
import type { Project } from '../../workspace';
import type { Host } from '../host';
import { throttled } from '../throttle';

const LOOKS = {
  helps: 'charts.green',
  hurts: 'editorError.foreground',
  unclear: 'editorCodeLens.foreground',
  stale: 'disabledForeground',
};
type Look = keyof typeof LOOKS;
const PROSE = /\.(md|txt)$/i;
const MOST_CHARACTERS = 2 ** 20;

/** Shows what each measured part is worth, on the skill's own lines. */
export function registerPartMarks(host: Host): vscode.Disposable {
  const styles = Object.entries(LOOKS).map(([look, colour]) => ({
    look: look as Look,
    label: vscode.window.createTextEditorDecorationType({
      after: { color: new vscode.ThemeColor(colour), margin: '0 0 0 2em', fontStyle: 'italic' },
    }),
    icon: gutterStyle(host, `${look}.svg`),
    rest: gutterStyle(host, `${look === 'stale' ? 'unclear' : look}-bar.svg`),
  }));
  let projects: Promise<Project[]> | undefined;

  const draw = async (editor: vscode.TextEditor): Promise<void> => {
    const { document } = editor;
    const { version, uri } = document;
    projects ??= host.projects().then(({ items }) => items);
    const library = uri.scheme === 'file' && (await host.library());
    const text = document.getText().slice(0, MOST_CHARACTERS);
    const marks = await marksOn(
      text,
      await projects,
      library ? sourcePathOf(library, uri.fsPath) : undefined,
    );
    if (document.version !== version) return;
    for (const { look, label, icon, rest } of styles) {
      const own = marks
        .filter(({ stale, segment }) => look === (stale ? 'stale' : segment.finding))
        .map((mark) => ({
          mark,
          range: new vscode.Range(
            document.positionAt(mark.span.start),
            document.positionAt(mark.span.end),
          ),
        }));
      editor.setDecorations(
        label,
        own.map(({ mark, range }) => ({
          range: range.intersection(document.lineAt(range.start).range) ?? range,
          renderOptions: { after: { contentText: labelOf(mark) } },
        })),
      );
      editor.setDecorations(
        icon,
        own.map(({ mark, range }) => ({
          range: document.lineAt(range.start).range.intersection(range) ?? range,
          hoverMessage: hoverOf(mark),
        })),
      );
      editor.setDecorations(
        rest,
        own
          .filter(({ range }) => !range.isSingleLine)
          .map(({ mark, range }) => ({
            range: range.with(new vscode.Position(range.start.line + 1, 0)),
            hoverMessage: hoverOf(mark),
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

function gutterStyle({ context }: Host, file: string): vscode.TextEditorDecorationType {
  const gutterIconPath = vscode.Uri.joinPath(context.extensionUri, 'media', file);
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath,
    gutterIconSize: 'contain',
  });
}

function labelOf({ segment, stale, project }: Mark): string {
  const words = [
    effectInWords(segment),
    plural(segment.tokens, 'token'),
    project.config.simulated && t`simulated`,
    stale && t`stale`,
  ];
  return words.filter(Boolean).join(' · ');
}

function hoverOf({ segment, stale, project }: Mark): vscode.MarkdownString {
  const hover = new vscode.MarkdownString();
  hover.isTrusted = { enabledCommands: ['assay.openDashboard', 'assay.measureParts'] };
  const link = (title: string, command: string, argument: unknown): string =>
    `[${title}](command:${command}?${encodeURIComponent(JSON.stringify([argument])).replace(/[()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)})`;
  hover.appendMarkdown(
    t`**Part ${segment.number}: ${segment.note}.** ${effectInWords(segment)} points.\n\n`,
  );
  if (stale) hover.appendMarkdown(t`The skill has been edited since this was measured.\n\n`);
  for (const { name, effect } of segment.dimensions)
    hover
      .appendMarkdown('- ')
      .appendText(`${name.replace(/\s+/g, ' ')} ${signed(effect)}`)
      .appendMarkdown('\n');
  const links = [
    link(t`Chart and Trim`, 'assay.openDashboard', project.dir),
    segment.divisible &&
      !stale &&
      link(t`Open up this part`, 'assay.measureParts', { dir: project.dir, part: segment.number }),
  ];
  return hover.appendMarkdown(`\n${links.filter(Boolean).join(' · ')}`);
}
