import { type CallErrorCode, messageOf } from '../../base/errors';
import { redact } from '../../base/secrets';
import { withScratch } from '../../system/scratch';
import { takeSnapshot } from '../../system/snapshot';
import { type Call, callOf } from '../call';
import { diagnoseRelayed } from '../diagnose';
import { type CallError, callError } from '../errors';
import type { Cli } from '../launch';
import { PLACEHOLDERS } from './bounds';
import { AgentSession } from './session';
import { type AgentSetup, setUpAgent } from './set-up';
import type { AgentRequest, AgentRun } from './spec';

const AT_LIMIT: CallErrorCode[] = ['TURN_LIMIT', 'COST_LIMIT'];
const OWN_FAULTS: CallErrorCode[] = [...AT_LIMIT, 'MODEL_REFUSED'];

/** One run of an agent, at its site or in a folder that is gone afterwards. Only the runner may use it. */
export function callAgent(cli: Cli, request: AgentRequest): Promise<Call> {
  const runIn = async (dir: string): Promise<Call> =>
    perform(await setUpAgent(cli, dir, request), request);
  return withScratch(runIn, request.spec.place);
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
  const session = new AgentSession(stage, request);
  const exit = await session.run();
  const { transcript, timeline, stoppedAt } = session;
  const call = callOf(stage.cli, request, transcript, exit, started);

  const { files, lost } = spec.site
    ? { files: spec.files, lost: [] }
    : await takeSnapshot(stage.agentFolders.work, spec.files);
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
  const isPlaceholder = (path: string, data: Buffer): boolean =>
    data.length === 0 && !spec.files.has(path) && PLACEHOLDERS.includes(path.split('/', 1).join());
  const run: AgentRun = {
    cutOff,
    steps: timeline.cleaned(clean),
    messages: timeline.messages.map(clean),
    chosen: stoppedAt === undefined ? timeline.chosen : [stoppedAt],
    failedToLoad: timeline.failedToLoad,
    turns: timeline.turns,
    files: new Map([...files].filter(([path, data]) => !isPlaceholder(path, data))),
    lost,
    gatePassed: gate ? gate.passed : undefined,
  };
  // In a trigger test, whatever else the agent does means only that it chose no skill.
  const error = spec.stopAtChoice && fault && OWN_FAULTS.includes(fault.code) ? undefined : fault;
  // A run that was cut short never says what it cost.
  const spent = transcript.result ? {} : session.meter.reading;
  return { ...call, ...spent, error, text: run.messages.at(-1) ?? '', run };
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
