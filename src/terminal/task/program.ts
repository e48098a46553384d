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
    .subcommand(
      'task',
      'have an agent build what you describe, verify it, and commit it to a new branch',
    )
    .option('--prd <text|file>', 'what to build, as text or in a file')
    .option('--name <name>', "a name for the task (default: the requirement's first line)")
    .option('--skill <skill>', "the skill's path or name")
    .option(
      '--project-path <dir>',
      'the folder to work in, within a git repository (default: this folder)',
    )
    .addOption(action('--task <file>', 'read these settings from a JSON file; flags override it'))
    .option('--branch <name>', 'the branch to make (default: assay/<name>)')
    .option('--setup-cmd <command>', 'the command that installs what a fresh checkout lacks')
    .option(
      '--copy-file <path>',
      'a file that the task needs and git does not hold, such as .env; repeatable',
      collect,
    )
    .option(
      '--verify-cmd <command>',
      'the command that must pass (default: the usual one, such as npm test)',
    )
    .option('--start-cmd <command>', "the command that starts a web project's server")
    .option('--dev-url <url>', 'the address at which that server listens', checked(devUrl))
    .number(
      '--start-timeout <seconds>',
      'how long to wait for the server (default: 120)',
      startTimeoutSeconds,
    )
    .option('--browser <path>', 'the Chrome, Edge or Chromium to verify a web project in')
    .number(
      '--max-retries <n>',
      'how often to try again after a failed verification (default: 3)',
      maxRetries,
    )
    .option('--push [remote]', 'push the branch (default remote: origin)')
    .option('--no-push', 'keep the branch local, whatever the task says')
    .option(
      '--notify-user <id>',
      "the user to mention in the webhook's notice",
      checked(notifyUser),
    )
    .option('--plan-only', 'stop after the plan, so that you can edit it')
    .option('--no-hooks', 'leave out the hooks of your Claude settings')
    .addOption(action('--resume <task>', 'go on with a task, with any settings changed'))
    .addOption(action('--list', 'list the tasks'))
    .addOption(action('--status <task>', 'show a task, by name or id'))
    .addOption(action('--save-case <task>', 'save a task as a test case'))
    .option('-b, --baseline <name>', 'for --save-case (default: Tasks)')
    .addOption(action('--delete <task>', 'remove its record and worktree, but not its branch'))
    .option(...MODEL)
    .choice(...EFFORT)
    .number(
      '--max-turns <n>',
      `the most turns that one agent run may take (default: ${TASK_LIMITS.maxTurns})`,
      agentTerms.shape.max_turns,
    )
    .number(
      '--max-cost <usd>',
      `the most that one agent run may cost (default: ${TASK_LIMITS.maxCost})`,
      agentTerms.shape.max_cost_usd,
    )
    .option(...DRY_RUN)
    .option('--allow-exec', "allow the task's commands, its webhook, and your hooks")
    .option('--allow-unsandboxed', "let an agent's Bash run where there is no sandbox");
  withRunOptions(command).handle(task);
}
