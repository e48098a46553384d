import { basename, resolve } from 'node:path';
import { z } from '../../base/zod';
import { commandsIn } from '../../formats/shell';
import { hostsIn, isListedHost } from '../../formats/surroundings/hosts';
import { isInside } from '../../system/files';
import { NETWORK_REFUSED, WRITE_REFUSED } from '../../system/sandbox/refusals';
import type { Denial } from '../../workspace/projects/agent-run';
import type { MachineBounds } from './bounds';
import type { Approval } from './spec';

/** The CLI's question about one tool call. */
export const toolRequest = z.object({
  tool_name: z.string().default(''),
  tool_use_id: z.string().default(''),
  input: z.record(z.string(), z.unknown()).default({}),
  blocked_path: z.string().optional(),
  decision_reason: z.string().optional(),
  decision_reason_type: z.string().optional(),
});
export type ToolRequest = z.infer<typeof toolRequest>;

export interface AgentFolders extends MachineBounds {
  /** The agent's folder, then those that it may only read, and those for temporary files. */
  work: string;
  lent: string[];
  writable: string[];
  sandboxed: boolean;
  /** The commands that have stand-ins, and the hosts that may be reached. */
  standIns: readonly string[];
  hosts: readonly string[];
  /** Set where the CLI could also find a skill that the agent has written, whose hooks no sandbox holds: the only ones to load. */
  skills?: readonly string[] | undefined;
}

export type Ruling = 'allowed' | { ask: Approval } | { deny: Denial };

export const OUTSIDE: Denial = {
  kind: 'outside',
  reason: 'Only the working folder may be used, and $TMPDIR for temporary files.',
};
export const NETWORK: Denial = { kind: 'network', reason: 'The network may not be used.' };
const PLANNING: Denial = {
  kind: 'planning',
  reason: 'Nothing may be changed until the plan is approved.',
};
const OTHER_SKILL: Denial = {
  kind: 'unapproved',
  reason: "The folder's own skills may not be used.",
};
const DESTRUCTIVE: Denial = { kind: 'destructive', reason: 'Destructive commands may not be run.' };

const NETWORK_COMMANDS =
  'curl,wget,ssh,scp,sftp,ftp,telnet,nc,ncat,ping,gh,git push,git pull,git fetch'.split(',');
const DESTRUCTIVE_COMMANDS =
  'sudo,su,doas,mkfs,fdisk,diskutil,shred,shutdown,reboot,halt,poweroff,killall,pkill,crontab,systemctl,launchctl'.split(
    ',',
  );
/** The commands that a ruling may deny by their names. */
export const WATCHED_COMMANDS = [...NETWORK_COMMANDS, ...DESTRUCTIVE_COMMANDS, 'git clone', 'dd'];

const USES_NETWORK = new RegExp(`^(${NETWORK_COMMANDS.join('|')})( |$)|^git clone .*(://|@)`);
const DESTROYS = new RegExp(
  `^(${DESTRUCTIVE_COMMANDS.join('|')})([ .]|$)|^dd .*\\bof=/dev/(?!null|stdout)`,
);
const WITHOUT_EFFECT = ['Skill', 'Agent', 'Task', 'StructuredOutput', 'EnterPlanMode'];

/**
 * Which of the three classes a call is in. The sandbox is what holds a command in; the lists here
 * only give the plain cases a reason that the model and the user can read.
 */
export function ruleOn(request: ToolRequest, agentFolders: AgentFolders): Ruling {
  const { tool_name: tool, input, decision_reason: reason = '' } = request;
  if (
    tool === 'Skill' &&
    agentFolders.skills?.includes(String(input.skill).replace(/^\//, '')) === false
  )
    return { deny: OTHER_SKILL };
  if (WITHOUT_EFFECT.includes(tool)) return 'allowed';
  // Only stand-ins are ever connected.
  if (tool.startsWith('mcp__')) return 'allowed';
  if (tool === 'WebFetch') return ruleOnHosts(hostsIn(String(input.url)).slice(0, 1), agentFolders);
  if (/^Web|Network/.test(tool))
    return {
      deny: networkDenial(typeof input.host === 'string' ? [input.host] : [], agentFolders),
    };
  if (tool === 'Bash') return ruleOnCommand(String(input.command), request, agentFolders);
  if (request.decision_reason_type === 'mode') return { deny: PLANNING };
  // By a link or a pattern, which its path does not show.
  if (request.decision_reason_type === 'workingDir') return { deny: OUTSIDE };
  const path = [input.file_path, input.notebook_path, input.path].find(
    (value) => typeof value === 'string',
  );
  if (path === undefined) return { ask: { tool, subject: JSON.stringify(input), reason } };
  return isInside(agentFolders.work, resolve(agentFolders.work, path))
    ? { ask: { tool, subject: path, reason: 'Claude Code counts it as a sensitive file.' } }
    : { deny: OUTSIDE };
}

function ruleOnHosts(wanted: string[], agentFolders: AgentFolders): Ruling {
  const refused = wanted.filter((host) => !isListedHost(host, agentFolders.hosts));
  return wanted.length > 0 && refused.length === 0
    ? 'allowed'
    : { deny: networkDenial(refused, agentFolders) };
}

function networkDenial(refused: string[], { hosts }: AgentFolders): Denial {
  const reason =
    hosts.length > 0 ? `Only these hosts may be reached: ${hosts.join(', ')}.` : NETWORK.reason;
  return { ...NETWORK, reason, ...(refused.length > 0 && { hosts: refused }) };
}

function ruleOnCommand(command: string, request: ToolRequest, agentFolders: AgentFolders): Ruling {
  const { blocked_path: path, decision_reason: reason = '' } = request;
  const lines = commandsIn(command)
    .filter(([name = '']) => !agentFolders.standIns.includes(name))
    .map(([name = '', ...args]) => [basename(name), ...args].join(' '));
  if (lines.some((line) => DESTROYS.test(line)) || /^Dangerous(?!.*can't)/.test(reason))
    return { deny: DESTRUCTIVE };
  const online = lines.filter((line) => USES_NETWORK.test(line));
  // Where some hosts are allowed, the sandbox's proxy tells them from the others.
  const isFiltered = agentFolders.sandboxed && agentFolders.hosts.length > 0;
  const ruling =
    online.length > 0 && !isFiltered && ruleOnHosts(hostsIn(online.join('\n')), agentFolders);
  if (ruling && ruling !== 'allowed') return ruling;
  if (path !== undefined && isForeign(resolve(agentFolders.work, path), agentFolders))
    return { deny: OUTSIDE };
  // What the CLI cannot follow, the sandbox still holds in.
  if (agentFolders.sandboxed && reason.includes("can't")) return 'allowed';
  return request.decision_reason_type === 'safetyCheck'
    ? { ask: { tool: 'Bash', subject: command, reason } }
    : 'allowed';
}

/** In the sandbox the system's folders may be read, since they cannot be written. */
function isForeign(
  path: string,
  { work, lent, writable, readable, hidden, sandboxed }: AgentFolders,
): boolean {
  const within = (roots: string[]): boolean => roots.some((root) => isInside(root, path));
  return !within([work, ...lent, ...writable, ...readable]) && (!sandboxed || within(hidden));
}

/** The sandbox tells only the command that it refused something, so that is read from the output. */
export function refusalIn(output: string, agentFolders: AgentFolders): Denial | undefined {
  if (!agentFolders.sandboxed) return undefined;
  if (NETWORK_REFUSED.test(output)) return NETWORK;
  const missing = output
    .split('\n')
    .filter((line) => /No such file|Directory nonexistent|not permitted/i.test(line))
    .flatMap((line) => line.match(/(?<=^|['"‘\s])\/[^'"’\s:]+/g) ?? []);
  return WRITE_REFUSED.test(output) || missing.some((path) => isForeign(path, agentFolders))
    ? OUTSIDE
    : undefined;
}
