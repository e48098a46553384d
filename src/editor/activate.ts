// First, since other modules hold texts in constants.
import './language';
import type { ExtensionContext } from 'vscode';
import { registerBaselineFiles } from './case-editor/baseline-files';
import { registerChangedFiles } from './changed-files';
import { registerCommands } from './commands';
import { registerDraftAnnotations } from './drafts/annotations';
import { Host } from './host';
import { registerPartMarks } from './improve/part-marks';
import { registerRuleMarks } from './improve/rule-marks';
import { offerInterrupted } from './jobs/interrupted';
import { registerStoredSkills } from './library/stored-skills';
import { registerSkillFiles } from './skill-files';
import { CommandTable } from './start/command-table';
import type { TreeFrames } from './start/tree-frame';
import { showStatus } from './status-bar';
import { registerTaskFiles } from './tasks/diff';
import { registerTesting } from './testing/register';
import { registerTrees } from './trees/register';
import { vault } from './vault';
import { registerVersionDocuments } from './version-documents';

/** Registers all that the extension does, and returns how to stop its runs. It starts no process, and writes nothing in the user's folders. */
export function activateEditor(
  context: ExtensionContext,
  commands: CommandTable,
  trees: TreeFrames,
): () => Promise<void> {
  vault.open(context.secrets);
  const host = new Host(context);
  registerCommands(host, commands);
  context.subscriptions.push(
    host,
    registerTrees(host, trees),
    registerVersionDocuments(host),
    registerChangedFiles(),
    registerTaskFiles(),
    registerBaselineFiles(host),
    registerStoredSkills(host),
    registerSkillFiles(),
    registerPartMarks(host),
    registerRuleMarks(host),
    registerDraftAnnotations(host),
    registerTesting(host, commands),
    offerInterrupted(host),
    showStatus(host),
  );
  return () => host.runs.stopAll();
}
