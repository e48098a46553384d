import { basename } from 'node:path';
import { AssayError, type ErrorCode, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { plural } from '../base/text';
import type { Batch, BatchPart } from '../compare/plan/batch';
import { costToFinding } from '../compare/report/distance';
import { WAITING } from '../compare/run/run';
import type { RunContext } from '../runner/context';
import { type Job, type JobControls, type JobResult, PAUSED } from '../runner/job';
import type { Project } from '../workspace/projects/project';
import { runAndAnnounce } from './projects';

/** These concern one part, and the next may do better. */
export const OWN_TROUBLES: ErrorCode[] = [
  'RESULTS_UNSCORED',
  'PROJECT_BUSY',
  'TOO_FEW_CASES',
  'TESTS_FAULTY',
  'OUTPUT_PARSE_FAILED',
  'MODEL_REFUSED',
  'SAFETY_FILTER',
  'INVALID_FILE',
];

/** The job that runs several projects in turn. */
export function batchJob(batch: Batch): Job<undefined> {
  const { workspace, quote, commands, isBrief, canSkipCommands, hold } = batch;
  return {
    ...{ quote, commands, canSkipCommands },
    accept: async () => {
      // A part makes its project once, however often the job is run.
      const made = new Map<BatchPart, Project>();
      // With no scope to plan them again from, the projects themselves say what is left.
      for (const part of batch.scope ? [] : batch.parts) made.set(part, await part.accept());
      const projects = [...made.values()].map(({ dir }) => basename(dir));
      return {
        ...{ workspace, isBrief, scope: batch.scope ?? { kind: 'projects', projects } },
        run: (context, controls) => {
          const run = (): Promise<JobResult<undefined>> => runParts(context, batch, made, controls);
          return hold ? hold(run) : run();
        },
      };
    },
  };
}

async function runParts(
  context: RunContext,
  { parts, commands, takesTurns }: Batch,
  made: Map<BatchPart, Project>,
  controls: JobControls,
): Promise<JobResult<undefined>> {
  const given = context.consent?.digest === commands?.digest ? context.consent : undefined;
  /** What each would still cost to reach a finding. Those that have had no turn go first, in their order. */
  const due = new Map(parts.map((part) => [part, part.costToFinding ?? -1]));
  const run = async (part: BatchPart): Promise<AssayError | undefined> => {
    controls.signal.throwIfAborted();
    if (made.get(part)?.config.status === 'completed') return undefined;
    if (controls.pause.aborted) return PAUSED;
    const title = t`${part.quote.name} (${parts.indexOf(part) + 1} of ${parts.length})`;
    const onEvent: JobControls['onEvent'] = (event) =>
      controls.onEvent(
        event.type === 'step' ? { ...event, message: `${title}: ${event.message}` } : event,
      );
    controls.onEvent({ type: 'step', message: title });
    if (!made.has(part)) await part.prepare?.({ ...controls, onEvent });
    const project = made.get(part) ?? (await part.accept());
    made.set(part, project);
    const consent = given && part.commands && { ...given, digest: part.commands.digest };
    const { value, stop } = await runAndAnnounce(
      { ...context, consent },
      project,
      controls,
      takesTurns ? 'round' : undefined,
    );
    made.set(part, value.project);
    if (stop !== WAITING) return stop;
    due.set(part, costToFinding(value));
    return undefined;
  };

  const result = { value: undefined, sentence: t`Finished ${plural(parts.length, 'project')}.` };
  let trouble: AssayError | undefined;
  for (;;) {
    const [part] = [...due].sort(([, a], [, b]) => a - b)[0] ?? [];
    if (!part) break;
    due.delete(part);
    const stop = await run(part).catch(toAssayError);
    if (!stop) continue;
    if (!OWN_TROUBLES.includes(stop.code)) return { ...result, stop };
    const message = `${part.quote.name}: ${stop.message}`;
    trouble ??= new AssayError('RESULTS_UNSCORED', message, stop.nextStep);
  }
  return { ...result, stop: trouble };
}
