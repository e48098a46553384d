import type { Command } from 'commander';
import { planExtension } from '../compare/extend';
import type { ReadOptions } from '../library/source';
import { executeProject } from './execute';
import {
  collect,
  EXPECTED_COLUMN,
  INPUT_COLUMN,
  labOf,
  openLibrary,
  PROJECT,
  type RunOptions,
  withExecOptions,
} from './options';
import type { Answer, Reply } from './output';
import { loadLedger } from './project-reply';

interface ExtendOptions extends RunOptions, ReadOptions {
  skill?: string[];
  baseline?: string[];
  repeats?: number;
}

export function addExtendCommand(assay: Command, answer: Answer): void {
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

async function extend(project: string, options: ExtendOptions): Promise<Reply> {
  const [ledger, library] = [await loadLedger(project, options), await openLibrary(options)];
  const {
    skill: skills = [],
    baseline: baselines = [],
    repeats,
    inputColumn,
    expectedColumn,
  } = options;
  const [lab, request] = [
    labOf(options),
    { skills, baselines, repeats, inputColumn, expectedColumn },
  ];
  return executeProject(lab, options, ({ signal }) =>
    planExtension(lab, library, ledger, request, signal),
  );
}
