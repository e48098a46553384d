import { listOf } from '../../base/english';
import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import type { AgentSpec } from '../../claude/agent/spec';
import { filesKey } from '../../formats/packs';
import { slashCommandIn } from '../../formats/surroundings/arguments';
import { surroundingsKey } from '../../formats/surroundings/fields';
import { membersOf } from '../../formats/surroundings/home';
import { judgedFiles } from '../../grading/describe-work';
import { fixturesOf } from '../../grading/fixtures';
import { rerunGate } from '../../hooks/gate';
import { installHooks } from '../../hooks/install';
import type { RunContext } from '../../runner/context';
import { estimateAgentCost, TYPICAL_OUTPUT_TOKENS } from '../../runner/task';
import type { HookSet } from '../../workspace/hook-set';
import { AgentAttempt } from '../agent/attempt';
import { instructionFilesIn } from '../agent/instructions';
import { hashOfFiles } from '../agent/native';
import { lastMoveIn } from '../agent/record';
import { bashAccess } from '../agent/terms';
import { assertGranted } from '../commands';
import { type Design, homeIn, type Trial } from '../design';
import type { AnswerBasis, FolderTools, Solve, Solver } from './solver';

const MOST_NAMED = 20;

/** A run of Claude Code in a folder of its own, with the skill on offer. */
export const AGENT_SOLVER: Solver = {
  kind: 'agent',
  messageOf,
  cacheKey: (trial) => hashOf(messageOf(trial), hashOfFixtures(trial), ...keyOfSetting(trial)),
  estimate: estimateAgent,
  guessedSeconds: 75,
  endedEmpty: ({ run }) => lastMoveIn(run?.transcript)?.kind !== 'text',
  open,
};

/** Nothing for a plain case. Of a repository, a run keeps only the files that its judge was to be shown. */
function keyOfSetting({ testCase, calls, repository, checks }: Trial): unknown[] {
  return [
    ...surroundingsKey(testCase),
    ...(calls ? [calls] : []),
    ...(testCase.repo ? [repository?.commit, repository?.hidden, judgedFiles(checks)] : []),
  ];
}

const MOST_REMEMBERED = 1000;
const fixtureHashes = new Map<string, string>();

/** Hashing a folder takes long, and many cases have the same one. */
function hashOfFixtures({ testCase }: Trial): string {
  const fixtures = fixturesOf(testCase);
  const key = hashOf([...fixtures.keys()], filesKey(testCase.files));
  const hash = fixtureHashes.get(key) ?? hashOfFiles(Object.fromEntries(fixtures));
  if (fixtureHashes.size >= MOST_REMEMBERED) fixtureHashes.clear();
  fixtureHashes.set(key, hash);
  return hash;
}

/** The case's input as it was written, and the names of any files that it does not name itself. */
function messageOf({ testCase }: Trial): string {
  const { input, setup } = testCase;
  const unnamed = [...fixturesOf(testCase).keys()].filter((path) => !input.includes(path));
  // A set-up may move them, or make a repository of them.
  if (unnamed.length === 0 || setup) return input;
  return `${input}\n\nThe working folder holds ${listOf(unnamed, MOST_NAMED)}.`;
}

export function estimateAgent(
  { design, tokens, price, past }: AnswerBasis,
  turns?: number,
): ReturnType<Solver['estimate']> {
  const usd = past?.costUsd ?? estimateAgentCost(tokens, price, turns);
  return {
    usd: Math.min(usd, design.agent?.max_cost_usd ?? usd),
    // The judge reads its changes too.
    judgedTokens: 3 * TYPICAL_OUTPUT_TOKENS.test_exec,
  };
}

async function open(context: RunContext, design: Design, tools: FolderTools): Promise<Solve> {
  const { agent: terms, skipExec } = design;
  if (!terms) throw new AssayError('BAD_USAGE', 'This project is not in agent mode.');
  assertGranted(context, design);
  await tools.folders.assertAllowed(design.trials);
  const bash = await bashAccess(context, terms);
  return (runner, task, slot, conversation) => {
    const { of, trial } = slot;
    const { native } = of;
    const { history, mocks, network } = trial.testCase;
    const command = trial.calls && slashCommandIn(task.input);
    const isGiven = native?.given === true || trial.calls === 'skill';
    const home = homeIn(design, of);
    const calls =
      trial.calls === 'other' && home && membersOf(home).some(({ name }) => name === command?.name);
    const spec: AgentSpec = {
      skills: native && !isGiven ? [native.skill, ...(native.rivals ?? [])] : [],
      stopAtChoice: native?.rivals !== undefined,
      given: isGiven ? native?.skill : undefined,
      calls: calls && !isGiven ? command?.name : undefined,
      instructionFiles: instructionFilesIn(design),
      home,
      files: fixturesOf(trial.testCase),
      history,
      standIns: mocks,
      hosts: network,
      hooks: native?.hooks && installer(context, native.hooks),
      maxTurns: terms.max_turns,
      maxCostUsd: terms.max_cost_usd,
      bash,
      powers: !skipExec,
    };
    // The control has no such command, and is sent the input as it was written.
    const isCalled = spec.calls !== undefined || (trial.calls === 'skill' && native !== undefined);
    const input = command && isCalled ? command.args : task.input;
    return new AgentAttempt(spec, trial, conversation, tools).run(runner, { ...task, input });
  };
}

export function installer({ cli, consent }: RunContext, set: HookSet): AgentSpec['hooks'] {
  return async (folders) => {
    const place = { ...folders, env: cli.env, unsandboxed: consent?.unsandboxed ?? false };
    const installed = await installHooks(set, place);
    return { ...installed, rerunGate: (signal) => rerunGate(set, installed, place, signal) };
  };
}
