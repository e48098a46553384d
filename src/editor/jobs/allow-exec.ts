import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { Commands, RunContext } from '../../runner';
import { answered, askToConfirm } from '../dialogs';
import type { Host } from '../host';
import { inert, notify } from '../messages';
import { showText } from '../show-text';

const [ALLOW, SHOW] = [t`Allow`, t`Show in Full`];
const MOST_LINES = 6;
const LONGEST_LINE = 200;
/** The editor keeps this for the user and the folder. No file in the folder can set it. */
const ALLOWED_KEY = 'assay.allowedCommands';
const MOST_REMEMBERED = 100;

const allowedIn = ({ context }: Host): string[] =>
  context.workspaceState.get<string[]>(ALLOWED_KEY, []);

export async function rememberAllowed(host: Host, { digest }: Commands): Promise<void> {
  const others = allowedIn(host).filter((one) => one !== digest);
  await host.context.workspaceState.update(
    ALLOWED_KEY,
    [...others, digest].slice(-MOST_REMEMBERED),
  );
}

/** Consent to a plan's commands: asked for once, and again when they change. Backing out ends the command. */
export async function allowCommands<Other extends string = never>(
  host: Host,
  commands: Commands | undefined,
  ...others: Other[]
): Promise<RunContext['consent'] | Other> {
  if (!commands) return undefined;
  const { digest, sandbox, confined } = commands;
  if (!allowedIn(host).includes(digest)) {
    const answer = await askAbout(commands, others);
    if (answer !== ALLOW) return answer as Other;
    await rememberAllowed(host, commands);
  }
  if (sandbox.name ?? !confined) return { digest, unsandboxed: false };

  const detail = t`${sandbox.why}\n\nWithout a sandbox, code written by a model can read and change your files and use the network.`;
  const bare = t`Run Without a Sandbox`;
  const answer = await askToConfirm(
    t`There is no sandbox on this machine.`,
    detail,
    ...others,
    bare,
  );
  return answer === bare ? { digest, unsandboxed: true } : (answer as Other);
}

export async function forgetAllowedCommands({ context }: Host): Promise<void> {
  await context.workspaceState.update(ALLOWED_KEY, undefined);
  notify('info', t`Skill Assay will ask again before it runs any code.`);
}

async function askAbout(commands: Commands, others: string[]): Promise<string> {
  const { lines, unconfined, confined, listing, sandbox, access = [] } = commands;
  const question =
    confined && unconfined.length === 0 && !commands.optional && !commands.isUsersCode
      ? t`Let this run the model's code?`
      : t`Allow these commands and tools?`;
  const isCut = (some: string[]): boolean =>
    some.length > MOST_LINES || some.some(({ length }) => length > LONGEST_LINE);
  const bullets = (some: string[]): string =>
    some
      .slice(0, MOST_LINES)
      .map((line) => `• ${inert(oneLine(line, LONGEST_LINE))}`)
      .join('\n');
  const detail = [
    bullets(lines),
    lines.length > 0 &&
      sandbox.name &&
      t`They run in a sandbox (${sandbox.name}), with no network and no access to your files.`,
    unconfined.length > 0 &&
      t`These run outside any sandbox, with access to your files, your keys and your network:\n${bullets(unconfined)}`,
    access.length > 0 && t`The model may reach or read these:\n${bullets(access)}`,
    [lines, unconfined, access].some(isCut) && t`That is not all of it: choose ${SHOW}.`,
    t`You will be asked again if a command or a test changes.`,
  ]
    .filter(Boolean)
    .join('\n\n');
  const answer = await askToConfirm(question, detail, ALLOW, SHOW, ...others);
  if (answer !== SHOW) return answer;
  await showText(t`Commands to allow.txt`, listing);
  // A dialog would cover what the user has asked to read.
  return answered(vscode.window.showWarningMessage(question, ALLOW, ...others));
}
