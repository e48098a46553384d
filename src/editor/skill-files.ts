import * as vscode from 'vscode';
import { t } from '../base/l10n';
import { estimateTokens, plural } from '../base/text';
import { isInstructionFile } from '../formats';
import { lintSkillText } from '../library';
import { STORED_SKILL_SCHEME } from './library/stored-skills';
import { isSkillFile, SKILL_FILES } from './start/places';
import { throttled } from './throttle';

const SOURCE = 'Skill Assay';
const MOST_CHARACTERS = 2 ** 20;

/** What a SKILL.md or a CLAUDE.md gets in the editor: lenses, problems and quick fixes. */
export function registerSkillFiles(): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('assay');
  const lintOpen = throttled(() => {
    for (const document of vscode.workspace.textDocuments.filter(isSkillFile)) {
      void diagnose(document).then((found) =>
        problems.set(document.uri, document.isClosed ? undefined : found),
      );
    }
  }, 300);
  const lintIfSkill = (document: vscode.TextDocument): void => {
    if (isSkillFile(document)) lintOpen();
  };
  lintOpen();
  return vscode.Disposable.from(
    problems,
    lintOpen,
    vscode.workspace.onDidOpenTextDocument(lintIfSkill),
    vscode.workspace.onDidChangeTextDocument(({ document }) => lintIfSkill(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => problems.delete(uri)),
    // A missing file may have been created meanwhile.
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && lintIfSkill(editor.document)),
    vscode.languages.registerCodeLensProvider(SKILL_FILES, { provideCodeLenses: lenses }),
    vscode.languages.registerCodeLensProvider(
      { scheme: STORED_SKILL_SCHEME },
      // The other commands take a file.
      {
        provideCodeLenses: (document) =>
          lenses(document).filter(({ command }) => command?.command === 'assay.checkEdit'),
      },
    ),
    vscode.languages.registerCodeActionsProvider(
      SKILL_FILES,
      { provideCodeActions: quickFixes },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

function lenses(document: vscode.TextDocument): vscode.CodeLens[] {
  const commands: vscode.Command[] = [
    { title: t`How good is it?`, command: 'assay.showSkill', arguments: [document.uri] },
    { title: t`Improve...`, command: 'assay.improve', arguments: [document.uri] },
    { title: t`Did my edit help?`, command: 'assay.checkEdit', arguments: [document.uri] },
    { title: t`Compare...`, command: 'assay.compareFile', arguments: [document.uri] },
    { title: t`Measure parts...`, command: 'assay.measureParts', arguments: [document.uri] },
    ...(isInstructionFile(document.fileName)
      ? [
          {
            title: t`Does it help on my commits?`,
            command: 'assay.testOnCommits',
            arguments: [document.uri],
          },
        ]
      : [{ title: t`Test triggers...`, command: 'assay.testTriggers', arguments: [document.uri] }]),
    { title: t`about ${plural(estimateTokens(document.getText()), 'token')}`, command: '' },
  ];
  return commands.map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
}

async function diagnose(document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
  const text = document.getText();
  const findings = await lintSkillText(document.fileName, text.slice(0, MOST_CHARACTERS));
  return findings.map(({ code, severity, message, line }) => {
    const level =
      severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
    const range = document.validateRange(new vscode.Range(line, 0, line, Number.MAX_SAFE_INTEGER));
    return Object.assign(new vscode.Diagnostic(range, message, level), { code, source: SOURCE });
  });
}

async function quickFixes(
  document: vscode.TextDocument,
  _: vscode.Range,
  { diagnostics }: vscode.CodeActionContext,
): Promise<vscode.CodeAction[]> {
  const ours = diagnostics.filter(({ source }) => source === SOURCE);
  if (ours.length === 0) return [];
  return (await lintSkillText(document.fileName, document.getText())).flatMap(
    ({ code, line, fix }) => {
      const diagnostic = ours.find((one) => one.code === code && one.range.start.line === line);
      if (!diagnostic || fix === undefined) return [];
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, document.lineAt(line).range, fix);
      const action = new vscode.CodeAction(
        t`Put the value in quotes`,
        vscode.CodeActionKind.QuickFix,
      );
      return [Object.assign(action, { edit, diagnostics: [diagnostic], isPreferred: true })];
    },
  );
}
