import * as vscode from 'vscode';
import type { Host } from './host';

/** Given to a command in place of a row, so that it asks what it is to work on. */
export const NO_SUBJECT = Symbol('no subject');

/** The manifest shows these in the palette beside a skill's file or page, and those beside a dashboard. */
const ON_SKILL = ['assay.improve', 'assay.showSkill', 'assay.checkEdit', 'assay.testTriggers', 'assay.measureParts', 'assay.exportSkill', 'assay.casesFromSessions', 'assay.compareVersions', 'assay.restoreVersion'];
const ON_PROJECT = ['assay.extendProject', 'assay.takeNextStep', 'assay.writeHarderCases', 'assay.rescore', 'assay.auditJudge', 'assay.probeJudge', 'assay.headToHead', 'assay.analyze', 'assay.checkRules', 'assay.recompose', 'assay.iterate', 'assay.compareProjects', 'assay.cloneProject', 'assay.renameProject', 'assay.deleteProject', 'assay.exportProject', 'assay.exportReport'];

/** What a command is about: what was clicked, or else what the active tab shows. */
export async function subjectOf(host: Host, command: string, clicked: unknown): Promise<unknown> {
  if (clicked !== undefined) return clicked === NO_SUBJECT ? undefined : clicked;
  if (ON_PROJECT.includes(command)) return host.dashboards.active;
  if (!ON_SKILL.includes(command)) return undefined;
  const document = vscode.window.activeTextEditor?.document;
  const skill = host.skillPage.active ?? (document && isSkillFile(document) && document.fileName);
  if (!skill) return undefined;
  const entry = await findEntry(await host.library(), 'skill', skill).catch(() => undefined);
  return entry ? { entry } : document?.uri;
}
