import { join } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { planComparison } from '../../compare';
import { libraryOf } from '../../library';
import { namesIn } from '../../system';
import { listProjects, type Project, Workspace } from '../../workspace';
import type { Host } from '../host';
import { contextFromSettings } from '../settings';
import { runPlan } from './projects';

export async function getStarted({ context }: Host): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand(
      'workbench.action.openWalkthrough',
      `${context.extension.id}#start`,
    );
  // In a window that has shown no welcome page, the first call only makes VS Code read the extensions' walkthroughs.
  await open();
  await open();
}

/** It has no project to be found by until its quote is made. */
let isUnderWay = false;

/** Runs the example on the simulator as a new project. It is free, so nothing is asked. */
export async function tryExample(host: Host): Promise<void> {
  const workspace = await host.exampleWorkspace();
  const { items: earlier } = await listProjects(workspace);
  const running = earlier.find(
    ({ dir, config }) => config.status === 'running' || host.runs.of(dir),
  );
  if (running) {
    host.dashboards.show(running.dir);
    return;
  }
  if (isUnderWay) return;

  isUnderWay = true;
  await runExample(host, workspace, earlier).finally(() => (isUnderWay = false));
}

async function runExample(host: Host, workspace: Workspace, earlier: Project[]): Promise<void> {
  const examples = host.context.asAbsolutePath('examples');
  let name = t`Example`;
  for (let n = 2; earlier.some(({ config }) => config.name === name); n++)
    name = `${t`Example`} (${n})`;
  const request = {
    name,
    skills: (await namesIn(join(examples, 'skills'))).map((one) => join(examples, 'skills', one)),
    baselines: [join(examples, 'cases.json')],
    repeats: 1,
    control: true,
    simulated: true,
  };
  const context = contextFromSettings();
  const library = libraryOf(workspace, examples, process.env);
  await runPlan(host, context, ({ signal }) => planComparison(context, library, request, signal));
}
