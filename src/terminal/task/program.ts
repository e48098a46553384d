import { Option } from 'commander';
import { TASK_LIMITS } from '../../tasks';
import { agentTerms, taskSettings } from '../../workspace';
import { type AssayCommand, checked } from '../assay-command';
import { collect, DRY_RUN, EFFORT, MODEL, withRunOptions } from '../options';
import { task } from './command';

const ACTIONS = ['list', 'status', 'resume', 'saveCase', 'delete', 'task'];

export function addTaskCommand(assay: AssayCommand): void {
  const { devUrl, maxRetries, startTimeoutSeconds, notifyUser } = taskSettings.shape;
  const action = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    return option.conflicts(ACTIONS.filter((name) => name !== option.attributeName()));
  };
  const command = assay
    .subcommand('task', 'carry a requirement to a verified commit on a new branch')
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
    .number('--start-timeout <seconds>', 'for the server (default: 120)', startTimeoutSeconds)
    .option('--browser <path>', 'a Chrome, Edge or Chromium')
    .number('--max-retries <n>', 'after a failed verification (default: 3)', maxRetries)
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
    .option(...MODEL)
    .choice(...EFFORT)
    .number(
      '--max-turns <n>',
      `of one agent (default: ${TASK_LIMITS.maxTurns})`,
      agentTerms.shape.max_turns,
    )
    .number(
      '--max-cost <usd>',
      `of one agent (default: ${TASK_LIMITS.maxCost})`,
      agentTerms.shape.max_cost_usd,
    )
    .option(...DRY_RUN)
    .option('--allow-exec', "allow the task's commands, its webhook, and your hooks")
    .option('--allow-unsandboxed', "let an agent's Bash run where there is no sandbox");
  withRunOptions(command).handle(task);
}
