import type { ChatMessage, Mock } from '../../formats/case';
import type { SkillType } from '../../formats/native-skill';
import type { SkillHome } from '../../formats/surroundings/home';
import type { Borrowed } from '../../system/checkout/dependencies';
import type { GitRecord } from '../../system/checkout/history';
import type { Snapshot } from '../../system/snapshot';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { Step } from '../../workspace/projects/agent-run';
import type { ApiMessage } from '../../workspace/projects/conversation';
import type { InheritedSettings } from '../inspect';
import type { CliSession } from '../launch';
import type { Price } from '../prices';
import type { Abilities } from '../providers/profile';
import type { MachineBounds } from './bounds';

export interface NativeSkill extends SkillBody {
  /** From `nativeName`. */
  name: string;
  type: SkillType;
}

/** A tool call that is neither plainly allowed nor always denied. */
export interface Approval {
  tool: string;
  /** The file or the command. */
  subject: string;
  reason: string;
}

export interface AgentHooks {
  pluginDir: string;
  env: Record<string, string>;
  rerunGate: (signal: AbortSignal) => Promise<{ passed: boolean; feedback: string } | undefined>;
}

/** `sandboxed` by the CLI, or `bare` on the user's own word. */
export type BashAccess = 'sandboxed' | 'bare' | 'off';

/** Where real work is done. The folder is used as it is, and outlasts the run. */
export interface WorkSite {
  work: string;
  /** Added to the CLI's own system prompt. */
  briefing: string;
  readOnly: boolean;
  /** Folders to read and not to write: for every tool, and for git alone. */
  evidence: string;
  gitDir: string;
}

/** A folder that has been filled for an agent. */
export interface FilledFolder extends Borrowed {
  files: Snapshot;
  /** The user's own checkout, of which it is a copy. */
  hidden: string[];
}

/** What a run has used so far. */
export type Spending = Record<'inputTokens' | 'outputTokens' | 'costUsd', number>;

/** Whoever an agent talks to, in a run of several turns. A method gives undefined when they failed. */
export interface AgentUser {
  /** Whether they answer the tools that ask questions and present plans. */
  canBeAsked: boolean;
  /** Asked at each start of the CLI: where an earlier process left the conversation, if one did. */
  resume: () => { messages: ApiMessage[]; input: string } | undefined;
  /** Is told of each finished turn, with what this process has cost, and gives the next message if there is one. */
  next: (sofar: AgentRun, spent: Spending) => Promise<string | undefined>;
  answer: (said: string, questions: string[]) => Promise<string[] | undefined>;
  review: (
    said: string,
    plan: string,
  ) => Promise<{ approved: boolean; message: string } | undefined>;
}

/** All that an agent's run has, and nothing else reaches it. */
export interface AgentSpec {
  /** Offered to Claude to choose from. */
  skills: readonly NativeSkill[];
  /** Loaded from the start: a skill by its slash command, an agent as the session's own. Instructions are laid in the folder. */
  given?: NativeSkill | undefined;
  /** Set for every variant in a test of instructions, the control too: the paths of all that are tested. */
  instructionFiles?: readonly string[] | undefined;
  /** Whether the skills keep their allowed-tools, hooks and inline shell. */
  powers: boolean;
  /** Another skill or a command of its home, which the input is for. */
  calls?: string | undefined;
  home?: SkillHome | undefined;
  files: Snapshot;
  /** Fills the folder, in place of `files`. It throws SETUP_FAILED when that cannot be done. */
  fill?: ((work: string) => Promise<FilledFolder>) | undefined;
  history?: readonly ChatMessage[] | undefined;
  user?: AgentUser | undefined;
  standIns?: readonly Mock[] | undefined;
  /** All that Bash and WebFetch may reach. */
  hosts?: readonly string[] | undefined;
  site?: WorkSite;
  /** Names its scratch folder, for a conversation whose paths must hold from turn to turn. */
  place?: string | undefined;
  bash: BashAccess;
  maxTurns: number;
  maxCostUsd: number;
  hooks?: ((place: { dir: string; work: string }) => Promise<AgentHooks>) | undefined;
  /** Ends the run when Claude chooses a skill, before it is loaded. */
  stopAtChoice?: boolean;
}

/** One run of an agent, as the runner asks for it. */
export interface AgentRequest extends Omit<CliSession, 'systemPrompt'> {
  spec: AgentSpec;
  input: string;
  timeoutMs: number;
  signal: AbortSignal;
  abilities: Abilities;
  inherited: InheritedSettings;
  bounds: MachineBounds;
  approve: (approval: Approval) => Promise<boolean>;
  price: Price;
  /** Is told the cost so far, and says whether the job's budget allows another turn. */
  mayGoOn: (costUsd: number) => boolean;
}

/** What an agent did. Paths are relative to its folder, and a skill's own folder is `<skill>`. */
export interface AgentRun {
  steps: Step[];
  /** What it told the user since they last spoke, whole and in order. */
  messages: string[];
  /** With a `user`: the whole conversation, as a later process can be given it. */
  exchange: ApiMessage[];
  /** The names of the skills that Claude chose, in order. */
  chosen: string[];
  /** Claude chose a skill, and the CLI could not load it. */
  failedToLoad: boolean;
  /** It had instructions that the CLI never loaded, as when it worked on none of their files. */
  missedInstructions: boolean;
  turns: number;
  /** It was to stop at a choice, and reached a limit first. */
  cutOff?: true | undefined;
  /** The folder as it was found. */
  before: Snapshot;
  /** The folder as it was left, and the files that were too large or too many to keep. */
  files: Snapshot;
  lost: string[];
  git?: GitRecord | undefined;
  gatePassed?: boolean | undefined;
}

/** The folder of the plugin that holds the skills, and its name unless they have a plugin of their own. */
export const PLUGIN = 'lab';

export const pluginNameOf = ({ home }: AgentSpec): string => home?.plugin ?? PLUGIN;
