// First, since other modules hold texts in constants.
import './editor/language';
import type { ExtensionContext } from 'vscode';
import { registerBaselineFiles } from './editor/case-editor/baseline-files';
import { registerChangedFiles } from './editor/changed-files';
import { registerCommands } from './editor/commands';
import { registerDraftAnnotations } from './editor/drafts/annotations';
import { Host } from './editor/host';
import { registerPartMarks } from './editor/improve/part-marks';
import { registerRuleMarks } from './editor/improve/rule-marks';
import { offerInterrupted } from './editor/jobs/interrupted';
import { registerStoredSkills } from './editor/library/stored-skills';
import { registerSkillFiles } from './editor/skill-files';
import { showStatus } from './editor/status-bar';
import { registerTaskFiles } from './editor/tasks/diff';
import { registerTesting } from './editor/testing/register';
import { registerTrees } from './editor/trees/register';
import { vault } from './editor/vault';
import { registerVersionDocuments } from './editor/version-documents';

let host: Host | undefined;

/** Starts no process and writes nothing in the user's folders. */
export function activate(context: ExtensionContext): void {
  vault.open(context.secrets);
  host = new Host(context);
  context.subscriptions.push(
    host,
    registerCommands(host),
    registerTrees(host),
    registerVersionDocuments(host),
    registerChangedFiles(),
    registerTaskFiles(),
    registerBaselineFiles(host),
    registerStoredSkills(host),
    registerSkillFiles(),
    registerPartMarks(host),
    registerRuleMarks(host),
    registerDraftAnnotations(host),
    registerTesting(host),
    offerInterrupted(host),
    showStatus(host),
  );
}

export async function deactivate(): Promise<void> {
  await host?.runs.stopAll();
}
