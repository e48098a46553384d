import type { Command } from 'commander';
import { planExtension } from '../../compare';
import type { ReadOptions } from '../../library';
import { executeProject } from '../jobs/execute';
import {
  collect,
  contextOf,
  EXPECTED_COLUMN,
  INPUT_COLUMN,
  openLibrary,
  PROJECT,
  type RunOptions,
  withExecOptions,
} from '../options';
import type { CommandReply, ReplySink } from '../output';
import { loadStore } from './project-reply';

interface ExtendOptions extends RunOptions, ReadOptions {
  skill?: string[];
  baseline?: string[];
  repeats?: number;
}

export function addExtendCommand(assay: Command, answer: ReplySink): void {
  const command = assay
    .command('extend')
    .description('add skills, cases or repeats to a finished project, as another look')
    .argument(...PROJECT)
    .option('--skill <skill>', 'one more to compare; repeatable', collect)
    .option(
      '-b, --baseline <baseline>',
      'adds the cases that the project lacks; repeatable',
      collect,
    )
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .option('--repeats <n>', 'answers to each case, in all', Number);
  withExecOptions(command).action((project: string) =>
    answer(extend(project, command.optsWithGlobals())),
  );
}

async function extend(project: string, options: ExtendOptions): Promise<CommandReply> {
  const [store, library] = [await loadStore(project, options), await openLibrary(options)];
  const {
    skill: skills = [],
    baseline: baselines = [],
    repeats,
    inputColumn,
    expectedColumn,
  } = options;
  const [context, request] = [
    contextOf(options),
    { skills, baselines, repeats, inputColumn, expectedColumn },
  ];
  return executeProject(context, options, ({ signal }) =>
    planExtension(context, library, store, request, signal),
  );
}
