import type { Command } from 'commander';
import { AssayError } from '../../base/errors';
import { z } from '../../base/zod';
import { findSlot, mergeShards, planRetry } from '../../compare';
import type { GateRequest } from '../../reports';
import { Workspace } from '../../workspace';
import { executeProject, withResumeHint } from '../jobs/execute';
import { run } from '../jobs/run-command';
import {
  checked,
  type CommonOptions,
  contextOf,
  PROJECT,
  type RunOptions,
  withExecOptions,
  withGateOptions,
} from '../options';
import type { CommandReply, ReplySink } from '../output';
import { gatedReply } from './gate';
import { loadStore } from './project-reply';

/** Adds the commands that mend a project, or make one of several. */
export function addRerunCommands(assay: Command, answer: ReplySink): void {
  const retrying = assay
    .command('retry')
    .description('run one result again, or all that have no score')
    .argument(...PROJECT)
    .argument('[variant]', 'its label, or "control"')
    .argument('[case]', 'its id')
    .option('--repeat <n>', 'which answer to the case', checked(z.int().min(1), Number), 1);
  withExecOptions(retrying).action(() => answer(retry(retrying.args, retrying.optsWithGlobals())));

  const merging = assay
    .command('merge')
    .description('join the shards of a comparison into one project')
    .argument('<folder...>', "a shard's project folder, or any folder with some below it")
    .option('--name <name>', 'of the new project');
  withGateOptions(merging).action((folders: string[]) =>
    answer(merge(folders, merging.optsWithGlobals())),
  );
}

async function retry(
  [project = '', variant, caseId]: string[],
  options: RunOptions & { repeat: number },
): Promise<CommandReply> {
  if (variant === undefined) return run(project, options);
  if (caseId === undefined)
    throw new AssayError('BAD_USAGE', 'One result is named by its variant and its case.');
  const store = await loadStore(project, options);
  const only = findSlot(store.design, variant, caseId, options.repeat);
  const context = contextOf(options);
  return executeProject(context, options, ({ signal }) => planRetry(context, store, only, signal));
}

async function merge(
  folders: string[],
  options: CommonOptions & GateRequest & { name?: string },
): Promise<CommandReply> {
  const { store, stop } = await mergeShards(
    await Workspace.open(options.workspace),
    folders,
    options.name,
  );
  const reply = await gatedReply(options)(store);
  return stop ? { ...reply, error: withResumeHint(stop, store.project.config.id, options) } : reply;
}
