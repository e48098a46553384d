import { AssayError } from '../../base/errors';
import { findSlot, mergeShards, planExtension, planRetry } from '../../compare';
import type { ReadOptions } from '../../library';
import type { GateRequest } from '../../reports';
import { Workspace } from '../../workspace';
import type { AssayCommand } from '../assay-command';
import { executeProject, withResumeHint } from '../jobs/execute';
import { run } from '../jobs/run-command';
import {
  collect,
  type CommonOptions,
  contextOf,
  EXPECTED_COLUMN,
  INPUT_COLUMN,
  openLibrary,
  REPEAT,
  type RunOptions,
  withExecOptions,
  withGateOptions,
} from '../options';
import type { CommandReply } from '../output';
import { gatedReply, loadStore } from './project-reply';

/** Adds the commands that extend or mend a project, or make one of several. */
export function addRerunCommands(assay: AssayCommand): void {
  const extending = assay
    .onProject('extend', 'add skills, cases or repeats to a finished project')
    .option('--skill <skill>', 'another skill to compare; repeatable', collect)
    .option(
      '-b, --baseline <baseline>',
      "add this baseline's cases that the project lacks; repeatable",
      collect,
    )
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .option('--repeats <n>', 'the total number of answers to each case', Number);
  withExecOptions(extending).handle(extend);

  const retrying = assay
    .onProject('retry', 'run one result again, or all that have no score')
    .argument('[skill]', 'the skill\'s name in the ranking, or "control" for no skill')
    .argument('[case]', "the case's id")
    .number(...REPEAT);
  withExecOptions(retrying).handle(retry);

  const merging = assay
    .subcommand(
      'merge',
      'join the shares of a comparison that was split with --shard into one project',
    )
    .argument('<folder...>', "a shard's project folder, or any folder with some below it")
    .option('--name <name>', 'a name for the new project');
  withGateOptions(merging).handle(merge);
}

interface ExtendOptions extends RunOptions, ReadOptions {
  skill?: string[];
  baseline?: string[];
  repeats?: number;
}

async function extend(project: string, options: ExtendOptions): Promise<CommandReply> {
  const [store, library] = [await loadStore(project, options), await openLibrary(options)];
  const context = contextOf(options);
  const request = { ...options, skills: options.skill ?? [], baselines: options.baseline ?? [] };
  return executeProject(context, options, ({ signal }) =>
    planExtension(context, library, store, request, signal),
  );
}

async function retry(
  project: string,
  variant: string | undefined,
  caseId: string | undefined,
  options: RunOptions & { repeat: number },
): Promise<CommandReply> {
  if (variant === undefined) return run(project, options);
  if (caseId === undefined)
    throw new AssayError('BAD_USAGE', 'To run one result again, name both its skill and its case.');
  const store = await loadStore(project, options);
  const only = findSlot(store.design, variant, caseId, options.repeat);
  const context = contextOf(options);
  return executeProject(context, options, ({ signal }) => planRetry(context, store, only, signal));
}

async function merge(
  folders: string[],
  options: CommonOptions & GateRequest & { name?: string },
): Promise<CommandReply> {
  const workspace = await Workspace.open(options.workspace);
  const { store, stop } = await mergeShards(workspace, folders, options.name);
  const reply = await gatedReply(options)(store);
  return stop ? { ...reply, error: withResumeHint(stop, store.project.config.id, options) } : reply;
}
