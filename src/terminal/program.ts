import { version } from '../../package.json';
import { modelName } from '../workspace';
import { AssayCommand, checked, type ReplySink } from './assay-command';
import { addAuditCommands } from './audit/commands';
import { addChatCommand } from './chat/command';
import { compare, rescore } from './compare/project-commands';
import { addProjectCommands } from './compare/project-program';
import { addReportCommand } from './compare/report-command';
import { addRerunCommands } from './compare/rerun-commands';
import { addTriggerCommand } from './compare/trigger-command';
import { addImproveCommand } from './improve/improve-command';
import { addDraftingCommands } from './improve/program';
import { run } from './jobs/run-command';
import { addLibraryCommands } from './library/program';
import {
  collect,
  JUDGE_EFFORT,
  JUDGE_SAMPLES,
  parseShard,
  RUBRIC,
  withComparisonOptions,
  withExecOptions,
  withGateOptions,
} from './options';
import { addOverviewCommands } from './overview/commands';
import { addUsageCommand } from './own-work/usage-command';
import { addDoctorCommand } from './setup/doctor-command';
import { addHookCommands } from './setup/hook-commands';
import { addProfileCommands } from './setup/profile-program';
import { addTaskCommand } from './task/program';

/** How `assay --help` lists the commands. */
const GROUPS = {
  'Start here:': ['check', 'compare', 'improve'],
  'Read and apply the results:': ['report', 'result', 'draft', 'leaderboard', 'usage'],
  'Go on with a run:': ['run', 'extend', 'retry', 'merge'],
  'Improve a skill step by step:': [
    'analyze',
    'rules',
    'triggers',
    'parts',
    'trim',
    'recompose',
    'iterate',
  ],
  'Check the judge:': ['audit', 'grade', 'override', 'head-to-head', 'rescore'],
  'Keep skills, cases and projects:': ['skill', 'baseline', 'project', 'search'],
  'Put a skill to work:': ['chat', 'task'],
  'Set up:': ['doctor', 'profile', 'hook'],
};

/** Every command and flag of `assay`. */
export function program(cli: string, answer: ReplySink): AssayCommand {
  const assay = new AssayCommand('assay', answer)
    .description('Check, compare and improve Claude skills. Paid work shows its price first.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .configureHelp({ showGlobalOptions: true })
    .option('--workspace <dir>', 'where the library and the projects are kept', 'workspace')
    .option('--claude <path>', 'the Claude Code CLI', cli)
    .option('--json', 'print one JSON document, also on failure');

  const comparing = assay
    .subcommand('compare', 'run skills on the same test cases, and say which is better')
    .argument(
      '<skill...>',
      "a skill's path or name; add @v3, @prev or @git:HEAD for an earlier version",
    )
    .option('--repeats <n>', 'how many answers to get for each case (default: 1)', Number)
    .option('--like-last', "keep the models and settings of the last skill's last comparison")
    .option(
      '--hooks <hooks>',
      'also run each skill with these hooks: a file, a plugin, guard, check:<command> or gate:<command>; repeatable',
      collect,
    )
    .option(
      '--also-model <model>',
      'also run each skill on this model, such as glm::glm-4.7; repeatable',
      (name, earlier?: string[]) => collect(checked(modelName)(name), earlier),
    )
    .option('--race', 'run the cases in rounds, and drop the skills that have clearly lost')
    .option('--shard <i/n>', 'run only this share of the cases, to be merged later', parseShard)
    .option('--case <id>', 'run only this case; repeatable', collect)
    .option('--no-control', 'leave out the run with no skill');
  withGateOptions(withComparisonOptions(comparing)).handle(compare);

  const running = assay
    .subcommand('run', 'go on with unfinished work, or list it')
    .argument('[job]', "a job's id or name, or a project's name, id or folder")
    .option('--give-up', 'give up what is left of a check or other small job, named by its id');
  withGateOptions(withExecOptions(running)).handle(run);

  addReportCommand(assay);

  const rescoring = assay
    .onProject('rescore', "grade a project's answers again in another way, as a new project")
    .option(...RUBRIC)
    .option('--judge-model <model>', 'the model that grades the answers', checked(modelName))
    .choice(...JUDGE_EFFORT)
    .number(...JUDGE_SAMPLES)
    .option('--current-checks', "score by the baselines' checks and rubric as they are now")
    .option('--name <name>', 'a name for the new project');
  withExecOptions(rescoring).handle(rescore);
  addRerunCommands(assay);
  addAuditCommands(assay);
  addImproveCommand(assay);
  addDraftingCommands(assay);
  addTriggerCommand(assay);

  addOverviewCommands(assay);
  addUsageCommand(assay);
  addProjectCommands(assay);
  addLibraryCommands(assay);
  addHookCommands(assay);
  addChatCommand(assay);
  addTaskCommand(assay);
  addProfileCommands(assay);
  addDoctorCommand(assay);
  return assay.inGroups(GROUPS);
}
