import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { catalogue, isInstructions, type Library } from '../../library';
import { statOf } from '../../system';
import {
  assertCanStartIn,
  newTask,
  readRequirement,
  readTaskFile,
  type TaskRequest,
} from '../../tasks';
import { answered, askForText, askToPick, notBlank } from '../dialogs';
import type { Host } from '../host';
import { type CommandTarget, entriesIn, saveEdits } from '../library/pick-entries';
import { inert } from '../messages';
import { entrySummary } from '../trees/library-rows';
import { carryOut } from './carry-out';

/** From a Markdown file, a task's JSON file, or a requirement that the user types. */
export async function startTask(host: Host, { clicked }: CommandTarget): Promise<void> {
  const library = await host.library();
  const file = clicked instanceof vscode.Uri ? clicked : await taskFileIfNoRepository(library);
  const request = await requestOf(library, file);
  await assertCanStartIn(request.projectPath, process.env);
  const [row] = entriesIn([clicked]);
  request.skill ??= row?.id ?? (request.file ? undefined : await pickSkill(library));
  await carryOut(host, await newTask(library, request, process.env));
}

/** Says at once that this folder can have no task. A task's file may name another folder, so that is offered. */
async function taskFileIfNoRepository({ folder }: Library): Promise<vscode.Uri | undefined> {
  try {
    await assertCanStartIn(folder, process.env);
    return undefined;
  } catch (error) {
    const open = t`Open a Task File...`;
    await answered(vscode.window.showWarningMessage(inert(toAssayError(error).advice), open));
    const options = { defaultUri: vscode.Uri.file(folder), filters: { JSON: ['json'] } };
    return answered(vscode.window.showOpenDialog(options).then((uris) => uris?.[0]));
  }
}

async function requestOf(library: Library, file: vscode.Uri | undefined): Promise<TaskRequest> {
  const given = file?.fsPath ?? (await askForRequirement());
  const path = resolve(library.folder, given);
  await saveEdits(path);
  if (/\.json$/i.test(path) && (await statOf(path))) return readTaskFile(path);
  const projectPath =
    (file && vscode.workspace.getWorkspaceFolder(file)?.uri.fsPath) ?? library.folder;
  return { prd: await readRequirement(given, library.folder), projectPath };
}

function askForRequirement(): Promise<string> {
  const open = vscode.window.activeTextEditor?.document;
  const isOffered = open?.languageId === 'markdown' && open.uri.scheme === 'file';
  return askForText({
    title: t`What do you want done?`,
    prompt: t`Describe the change, or give the path of a Markdown file that describes it.`,
    value: isOffered ? open.fileName : '',
    ignoreFocusOut: true,
    validateInput: notBlank,
  });
}

async function pickSkill(library: Library): Promise<string | undefined> {
  const skills = (await catalogue(library, 'skill')).entries
    .filter((entry) => !entry.archived && !isInstructions(entry))
    .map((entry) => ({
      id: entry.id,
      label: oneLine(entry.name),
      description: entrySummary(entry),
    }));
  if (skills.length === 0) return undefined;
  const choices = [...skills, { id: undefined, label: t`no skill` }];
  const options = { title: t`Which skill does the work?`, ignoreFocusOut: true };
  return (await askToPick(choices, options)).id;
}
