import { listOf } from '../../base/english';
import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import type { AgentSpec } from '../../claude/agent/spec';
import { filesKey } from '../../formats/packs';
import { fixturesOf } from '../../grading/fixtures';
import { rerunGate } from '../../hooks/gate';
import { installHooks } from '../../hooks/install';
import type { RunContext } from '../../runner/context';
import { estimateAgentCost, TYPICAL_OUTPUT_TOKENS } from '../../runner/task';
import type { HookSet } from '../../workspace/hook-set';
import { hashOfFiles } from '../agent/native';
import { answerOf, lastMoveIn, recordOf } from '../agent/record';
import { bashAccess } from '../agent/terms';
import { assertGranted } from '../commands';
import type { Design, Trial } from '../design';
import type { AnswerBasis, Solve, Solver } from './solver';

const MOST_NAMED = 20;

/** A run of Claude Code in a folder of its own, with the skill on offer. */
export const AGENT_SOLVER: Solver = {
  kind: 'agent',
  messageOf,
  cacheKey: (trial) => hashOf(messageOf(trial), hashOfFixtures(trial)),
  estimate: estimateAgent,
  guessedSeconds: 75,
  endedEmpty: ({ run }) => lastMoveIn(run?.transcript)?.kind !== 'text',
  open,
};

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
  const { input } = testCase;
  const unnamed = [...fixturesOf(testCase).keys()].filter((path) => !input.includes(path));
  if (unnamed.length === 0) return input;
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

async function open(context: RunContext, design: Design): Promise<Solve> {
  const { agent: terms, skipExec } = design;
  if (!terms) throw new AssayError('BAD_USAGE', 'This project is not in agent mode.');
  assertGranted(context, design);
  const bash = await bashAccess(context, terms);
  return async (runner, task, { of: { native }, trial }) => {
    const spec: AgentSpec = {
      skills: native && !native.given ? [native.skill, ...(native.rivals ?? [])] : [],
      stopAtChoice: native?.rivals !== undefined,
      given: native?.given ? native.skill : undefined,
      files: fixturesOf(trial.testCase),
      hooks: native?.hooks && installer(context, native.hooks),
      maxTurns: terms.max_turns,
      maxCostUsd: terms.max_cost_usd,
      bash,
      powers: !skipExec,
    };
    const outcome = await runner.agent(task, spec);
    const run = outcome.call?.run;
    const text = answerOf(run?.messages ?? []);
    const hasWorked = run && (outcome.ok || run.steps.length > 0);
    return { outcome, text, run: hasWorked ? recordOf(run, spec, trial) : undefined };
  };
}

export function installer({ cli, consent }: RunContext, set: HookSet): AgentSpec['hooks'] {
  return async (folders) => {
    const place = { ...folders, env: cli.env, unsandboxed: consent?.unsandboxed ?? false };
    const installed = await installHooks(set, place);
    return { ...installed, rerunGate: (signal) => rerunGate(set, installed, place, signal) };
  };
}
