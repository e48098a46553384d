import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import type { Host } from '../host';

/** The palette shows only a few commands with nothing selected. This has each that can ask for its own subject. */
const GROUPS: [title: string, commands: string][] = [
  [t`Check, compare and improve`, 'checkSkills compare improve showSkill showOverview showLeaderboard openDashboard rerunStale tryExample getStarted'],
  [t`Runs`, 'pause resume stop'],
  [t`Skills`, 'checkEdit testTriggers measureParts chat resumeChat readUsage importSkill exportSkill tryHook'],
  [t`Cases`, 'generateBaseline extendBaseline casesFromSessions casesFromCommits writeHarderCases importBaseline importClipboard newBaseline draftRubric exportBaseline'],
  [t`Improving step by step`, 'analyze checkRules recompose iterate finishIteration draft.open draft.undo'],
  [t`Projects`, 'extendProject takeNextStep exportReport findProject compareProjects cloneProject renameProject deleteProject exportProject importProject mergeShards'],
  [t`The judge`, 'auditJudge probeJudge headToHead rescore'],
  [t`Library`, 'find filter compareVersions restoreVersion locateFile editDetails editTags suggestTags archive unarchive delete refresh'],
  [t`Tasks`, 'task.start task.resume task.stop task.diff task.saveAsCase task.delete'],
  [t`Setting up`, 'doctor checkCli profiles setWebhook forgetAllowedCommands showLog'],
];

/** A translated title comes with its original. */
type Title = string | { value: string; original: string };

export async function showAllCommands({ context }: Host): Promise<void> {
  const { contributes } = context.extension.packageJSON as {
    contributes: { commands: { command: string; title: Title }[] };
  };
  const choiceOf = (name: string): vscode.QuickPickItem & { id?: string } => {
    const id = `assay.${name}`;
    const title = contributes.commands.find(({ command }) => command === id)?.title ?? id;
    if (typeof title === 'string') return { id, label: title };
    const { value, original } = title;
    return { id, label: value, description: value === original ? '' : original };
  };
  const choices = GROUPS.flatMap(([title, names]): ReturnType<typeof choiceOf>[] => [
    heading(title),
    ...names.split(' ').map(choiceOf),
  ]);
  const { id } = await askToPick(choices, {
    title: t`All Skill Assay commands`,
    matchOnDescription: true,
  });
  // The empty subject has it ask for one, and not take the open tab's.
  if (id) void vscode.commands.executeCommand(id, NO_SUBJECT);
}
