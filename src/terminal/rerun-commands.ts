import type { Command } from 'commander';
import { AssayError } from '../base/errors';
import { z } from '../base/zod';
import { findSlot } from '../compare/find-slot';
import { mergeShards } from '../compare/merge';
import { planRetry } from '../compare/retry';
import type { GateRequest } from '../reports/gates';
import { Workspace } from '../workspace/workspace';
import { executeProject, withResumeHint } from './execute';
import { gatedReply } from './gate';
import {
  checked,
  type CommonOptions,
  labOf,
  PROJECT,
  type RunOptions,
  withExecOptions,
  withGateOptions,
} from './options';
import type { Answer, Reply } from './output';
import { run } from './run-command';
import { loadLedger } from './project-reply';

/** Adds the commands that mend a project, or make one of several. */
export function addRerunCommands(assay: Command, answer: Answer): void {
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
): Promise<Reply> {
  if (variant === undefined) return run(project, options);
  if (caseId === undefined)
    throw new AssayError('BAD_USAGE', 'One result is named by its variant and its case.');
  const ledger = await loadLedger(project, options);
  const only = findSlot(ledger.design, variant, caseId, options.repeat);
  const lab = labOf(options);
  return executeProject(lab, options, ({ signal }) => planRetry(lab, ledger, only, signal));
}

async function merge(
  folders: string[],
  options: CommonOptions & GateRequest & { name?: string },
): Promise<Reply> {
  const { ledger, stop } = await mergeShards(
    await Workspace.open(options.workspace),
    folders,
    options.name,
  );
  const reply = await gatedReply(options)(ledger);
  return stop
    ? { ...reply, error: withResumeHint(stop, ledger.project.config.id, options) }
    : reply;
}
