import { type CallErrorCode, isAssayError, messageOf } from '../../base/errors';
import { redact } from '../../base/secrets';
import { recordGit } from '../../system/checkout/history';
import { withScratch } from '../../system/scratch';
import { takeSnapshot } from '../../system/snapshot';
import { type Call, callOf } from '../call';
import { diagnoseRelayed } from '../diagnose';
import { type CallError, callError } from '../errors';
import type { Cli } from '../launch';
import { PLACEHOLDERS } from './bounds';
import { AgentSession } from './session';
import { type AgentSetup, setUpAgent } from './set-up';
import { PLANS_FOLDER } from './settings';
import type { AgentRequest, AgentRun, AgentSpec, Spending } from './spec';

const AT_LIMIT: CallErrorCode[] = ['TURN_LIMIT', 'COST_LIMIT'];
const OWN_FAULTS: CallErrorCode[] = [...AT_LIMIT, 'MODEL_REFUSED'];

/** One run of an agent, at its site or in a folder that is gone afterwards. Only the runner may use it. */
export function callAgent(cli: Cli, request: AgentRequest): Promise<Call> {
  const runIn = (dir: string): Promise<Call> =>
    setUpAgent(cli, dir, request).then(
      (stage) => perform(stage, request),
      (error: unknown) => unstarted(request, error),
    );
  return withScratch(runIn, request.spec.place);
}

/** One case's folder says nothing of the others, so the run goes on. */
function unstarted({ model }: AgentRequest, error: unknown): Call {
  if (!isAssayError(error) || error.code !== 'SETUP_FAILED') throw error;
  const nothing = { durationMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };
  return {
    ...nothing,
    error: callError(error.code, error.message),
    text: '',
    model,
    exitCode: null,
  };
}

/** The run has been paid for, and stands whatever happens to its gate. */
const unsettled = (error: unknown): { passed: boolean; feedback: string } => ({
  passed: false,
  feedback: `It could not be run: ${messageOf(error)}`,
});

async function perform(stage: AgentSetup, request: AgentRequest): Promise<Call> {
  const { spec, signal } = request;
  const { clean } = stage;
  const started = performance.now();
  const session: AgentSession = new AgentSession(stage, request, async () =>
    spec.user?.next(await runSoFar(stage, spec, session), spentBy(session)),
  );
  const exit = await session.run();
  const { transcript, timeline } = session;
  const call = callOf(stage.cli, request, transcript, exit, started);

  const left = await runSoFar(stage, spec, session);
  const gate =
    timeline.heldByGate &&
    !signal.aborted &&
    (await stage.hooks?.rerunGate(signal).catch(unsettled));
  if (gate) {
    const { passed, feedback } = gate;
    const name = 'Stop (rerun)';
    timeline.note({ kind: 'hook', name, exit_code: null, blocked: !passed, feedback });
  }
  const fault = faultOf(session, call, clean);
  const cutOff = spec.stopAtChoice && fault && AT_LIMIT.includes(fault.code) ? true : undefined;
  const run: AgentRun = {
    ...left,
    cutOff,
    steps: timeline.cleaned(clean),
    gatePassed: gate ? gate.passed : undefined,
  };
  // In a trigger test, whatever else the agent does means only that it chose no skill.
  const error = spec.stopAtChoice && fault && OWN_FAULTS.includes(fault.code) ? undefined : fault;
  const spent = transcript.result && !spec.user ? {} : spentBy(session);
  return { ...call, ...spent, error, text: run.messages.at(-1) ?? '', run };
}

/** A run that was cut short never says what it cost, and the CLI counts tokens anew for each message. */
function spentBy({ transcript, meter }: AgentSession): Spending {
  return { ...meter.reading, ...(transcript.result && { costUsd: transcript.costUsd }) };
}

async function runSoFar(
  { agentFolders, before: found, instructed, clean }: AgentSetup,
  { site, instructionFiles = [] }: AgentSpec,
  { timeline, exchange, stoppedAt }: AgentSession,
): Promise<AgentRun> {
  const { files, lost } = site
    ? { files: found, lost: [] }
    : await takeSnapshot(agentFolders.work, found);
  // Instructions are part of the work only once the agent has changed them.
  const laid = instructed?.laid ?? new Map<string, Buffer>();
  const touched = [...laid].filter(([path, data]) => !files.get(path)?.equals(data));
  const before = touched.length > 0 ? new Map([...found, ...touched]) : found;
  const isOurs = (path: string, data: Buffer): boolean =>
    !before.has(path) &&
    (laid.has(path) ||
      path.startsWith(`${PLANS_FOLDER}/`) ||
      (data.length === 0 && PLACEHOLDERS.includes(path.split('/', 1).join())));
  const ours = [
    PLANS_FOLDER,
    ...[...files].filter((file) => isOurs(...file)).map(([path]) => path),
  ];
  return {
    steps: timeline.cleaned(clean),
    messages: timeline.messages.map(clean),
    exchange: [...exchange.messages],
    chosen: stoppedAt === undefined ? timeline.chosen : [stoppedAt],
    failedToLoad: timeline.failedToLoad,
    missedInstructions: (await instructed?.wereLoaded()) === false,
    turns: timeline.turns,
    before,
    files: new Map([...files].filter(([path, data]) => !isOurs(path, data))),
    lost,
    git: site
      ? undefined
      : await recordGit(agentFolders.work, before, files, ours, [
          ...instructionFiles,
          ...laid.keys(),
        ]),
  };
}

function faultOf(
  { transcript, timeline, stoppedAt, limit }: AgentSession,
  call: Call,
  clean: (text: string) => string,
): CallError | undefined {
  if (stoppedAt !== undefined) return undefined;
  if (limit) return callError(limit, '');
  if (timeline.outage !== undefined)
    return callError(diagnoseRelayed(timeline.outage), redact(clean(timeline.outage)));
  const { num_turns, is_error, result = '' } = transcript.result ?? {};
  return num_turns === 0 && !is_error ? callError('NOT_STARTED', clean(result)) : call.error;
}
