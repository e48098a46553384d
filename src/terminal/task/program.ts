import { type Command, Option } from 'commander';
import { TASK_LIMITS } from '../../tasks';
import { agentTerms, EFFORTS, modelName, taskSettings } from '../../workspace';
import { checked, collect, DRY_RUN, withRunOptions } from '../options';
import type { ReplySink } from '../output';
import { task } from './command';

const ACTIONS = ['list', 'status', 'resume', 'saveCase', 'delete', 'task'];

export function addTaskCommand(assay: Command, answer: ReplySink): void {
  const { devUrl, maxRetries, startTimeoutSeconds, notifyUser } = taskSettings.shape;
  const action = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    return option.conflicts(ACTIONS.filter((name) => name !== option.attributeName()));
  };
  const command = assay
    .command('task')
    .description('carry a requirement to a verified commit on a new branch')
    .option('--prd <text|file>', 'the requirement')
    .option('--name <name>', "(default: the requirement's first line)")
    .option('--skill <skill>', 'a path or a name')
    .option('--project-path <dir>', 'in a git repository (default: this folder)')
    .addOption(action('--task <file>', 'read all this from a JSON file; a flag beats it'))
    .option('--branch <name>', 'to make (default: assay/<name>)')
    .option('--setup-cmd <command>', 'installs what a fresh checkout lacks')
    .option('--copy-file <path>', 'that git does not hold, such as .env; repeatable', collect)
    .option('--verify-cmd <command>', 'must pass (default: the usual one, such as npm test)')
    .option('--start-cmd <command>', "starts a web project's server")
    .option('--dev-url <url>', 'at which that server listens', checked(devUrl))
    .option(
      '--start-timeout <seconds>',
      'for the server (default: 120)',
      checked(startTimeoutSeconds, Number),
    )
    .option('--browser <path>', 'a Chrome, Edge or Chromium')
    .option(
      '--max-retries <n>',
      'after a failed verification (default: 3)',
      checked(maxRetries, Number),
    )
    .option('--push [remote]', 'push the branch (default remote: origin)')
    .option('--no-push', 'keep the branch local, whatever the task says')
    .option('--notify-user <id>', 'to mention in the notice', checked(notifyUser))
    .option('--plan-only', 'stop after the plan, so that you can edit it')
    .option('--no-hooks', 'leave out the hooks of your Claude settings')
    .addOption(action('--resume <task>', 'go on with a task, with any settings changed'))
    .addOption(action('--list', 'list the tasks'))
    .addOption(action('--status <task>', 'show one, by name or id'))
    .addOption(action('--save-case <task>', 'make it a case of a baseline'))
    .option('-b, --baseline <name>', 'for --save-case (default: Tasks)')
    .addOption(action('--delete <task>', 'remove its record and worktree, but not its branch'))
    .option('--model <model>', '(default: sonnet)', checked(modelName))
    .addOption(new Option('--effort <level>', '(default: medium)').choices(EFFORTS))
    .option(
      '--max-turns <n>',
      `of one agent (default: ${TASK_LIMITS.maxTurns})`,
      checked(agentTerms.shape.max_turns, Number),
    )
    .option(
      '--max-cost <usd>',
      `of one agent (default: ${TASK_LIMITS.maxCost})`,
      checked(agentTerms.shape.max_cost_usd, Number),
    )
    .option(...DRY_RUN)
    .option('--allow-exec', "allow the task's commands, its webhook, and your hooks")
    .option('--allow-unsandboxed', "let an agent's Bash run where there is no sandbox");
  withRunOptions(command).action(() => answer(task(command.optsWithGlobals())));
}
