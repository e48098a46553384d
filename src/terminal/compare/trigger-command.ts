import { type Command, Option } from 'commander';
import { AssayError } from '../../base/errors';
import { usualBaselines } from '../../compare';
import { planTriggers, TRIGGER_TURNS, type TriggersRequest } from '../../triggers';
import { agentTerms, EFFORTS, modelName } from '../../workspace';
import { executeProject } from '../jobs/execute';
import {
  checked,
  collect,
  contextOf,
  DRY_RUN,
  FRESH,
  INPUT_COLUMN,
  NOTIFY,
  openLibrary,
  type RunOptions,
  SIMULATE,
  WAIT_FOR_RESET,
  withRunOptions,
} from '../options';
import type { CommandReply, ReplySink } from '../output';

type Options = RunOptions &
  Omit<TriggersRequest, 'skills' | 'baselines' | 'simulated'> & {
    baseline?: string[];
    simulate?: boolean;
  };

export function addTriggerCommand(assay: Command, answer: ReplySink): void {
  const command = assay
    .command('triggers')
    .description('test whether Claude loads a skill when it should, and only then')
    .argument('<skill...>', 'a path or a name; several are tested apart, and compared');
  withRunOptions(command)
    .option(
      '-b, --baseline <baseline>',
      'queries with should_trigger; repeatable (default: the set last used, or its own)',
      collect,
    )
    .option(...INPUT_COLUMN)
    .option('--with-library', "offer the library's other skills too")
    .option('--repeats <n>', 'runs of each query', Number, 1)
    .option(
      '--max-turns <n>',
      `in which it may be loaded (default: ${TRIGGER_TURNS})`,
      checked(agentTerms.shape.max_turns, Number),
    )
    .option('--name <name>', 'of the project')
    .option('--model <model>', '(default: sonnet)', checked(modelName))
    .addOption(new Option('--effort <level>', '(default: medium)').choices(EFFORTS))
    .option(...FRESH)
    .option(...DRY_RUN)
    .option(...WAIT_FOR_RESET)
    .option(...NOTIFY)
    .option(...SIMULATE)
    .action((skills: string[]) => answer(triggers(skills, command.optsWithGlobals())));
}

async function triggers(skills: string[], options: Options): Promise<CommandReply> {
  const [library, context] = [await openLibrary(options), contextOf(options)];
  const baselines = options.baseline ?? (await usualBaselines(library, skills, 'triggers'));
  if (baselines.length === 0) {
    const nextStep = 'To have a set written: assay baseline generate --skill <skill> --triggers';
    throw new AssayError(
      'BAD_USAGE',
      'This skill has no usual queries, so --baseline is needed.',
      nextStep,
    );
  }
  const request = { ...options, skills, baselines, simulated: options.simulate ?? false };
  return executeProject(context, options, ({ signal }) =>
    planTriggers(context, library, request, signal),
  );
}
