import { AssayError } from '../../base/errors';
import { usualBaselines } from '../../compare';
import { planTriggers, TRIGGER_TURNS, type TriggersRequest } from '../../triggers';
import { agentTerms } from '../../workspace';
import type { AssayCommand } from '../assay-command';
import { executeProject } from '../jobs/execute';
import {
  collect,
  contextOf,
  DRY_RUN,
  EFFORT,
  FRESH,
  INPUT_COLUMN,
  MODEL,
  NOTIFY,
  openLibrary,
  type RunOptions,
  SIMULATE,
  WAIT_FOR_RESET,
  withRunOptions,
} from '../options';
import type { CommandReply } from '../output';

type Options = RunOptions &
  Omit<TriggersRequest, 'skills' | 'baselines' | 'simulated'> & {
    baseline?: string[];
    simulate?: boolean;
  };

export function addTriggerCommand(assay: AssayCommand): void {
  const command = assay
    .subcommand('triggers', 'test whether Claude loads a skill when it should, and only then')
    .argument('<skill...>', "a skill's path or name; several are tested one by one, and compared");
  withRunOptions(command)
    .option(
      '-b, --baseline <baseline>',
      "a set of queries, each marked with should_trigger; repeatable (default: the set last used, or the skill's own)",
      collect,
    )
    .option(...INPUT_COLUMN)
    .option('--with-library', "offer the library's other skills too")
    .option('--repeats <n>', 'how many times to run each query', Number, 1)
    .number(
      '--max-turns <n>',
      `how many turns Claude has to load the skill (default: ${TRIGGER_TURNS})`,
      agentTerms.shape.max_turns,
    )
    .option('--name <name>', 'a name for the project')
    .option(...MODEL)
    .choice(...EFFORT)
    .option(...FRESH)
    .option(...DRY_RUN)
    .option(...WAIT_FOR_RESET)
    .option(...NOTIFY)
    .option(...SIMULATE)
    .handle(triggers);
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
