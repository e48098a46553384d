import type { SearchLog, StopReason } from '../../../workspace/projects/iteration-log';
import { flatRounds, mostAnswers, PRESETS } from './modes';
import type { Oracle } from './oracle';
import { Round, testInto } from './round';
import { candidateIn, CandidateScores, championOf } from './standings';

/** Plays rounds until there is a reason to stop, and records it. It goes on from wherever the log ends. */
export async function search(oracle: Oracle, log: SearchLog): Promise<void> {
  const { start, validation } = log.params;
  if (log.rounds.length === 0) await testInto(oracle, candidateIn(log, start), validation);
  // A round that was cut off is played again, and finds what it had bought.
  let begun = log.candidates.filter(({ round }) => round > log.rounds.length).length;
  log.candidates.splice(log.candidates.length - begun);
  for (; ; begun = 0) {
    const beam = Math.max(begun, beamWithin(oracle, log));
    log.stop_reason = begun > 0 ? null : reasonToStop(log, beam);
    await oracle.save(log);
    if (log.stop_reason) return;
    await new Round(oracle, log).play(beam);
  }
}

/** Ends a search where it stands. The champion stays that of the last finished round. */
export function endSearch(log: SearchLog, reason: StopReason): void {
  log.stop_reason ??= reason;
  for (const candidate of log.candidates)
    if (candidate.stage === 'testing') candidate.stage = 'dropped';
}

/** No candidate is begun that could not be tested to the end. */
function beamWithin(oracle: Oracle, { params }: SearchLog): number {
  let { beam } = PRESETS[params.mode];
  while (beam > 0 && mostAnswers(params, beam) > oracle.answersLeft()) beam--;
  return beam;
}

function reasonToStop(log: SearchLog, beam: number): StopReason | null {
  const { stop_threshold, max_rounds, mode } = log.params;
  if (new CandidateScores(log).level(championOf(log)) >= (stop_threshold ?? Infinity))
    return 'threshold_reached';
  if (log.rounds.length >= max_rounds) return 'max_rounds';
  if (flatRounds(log) >= PRESETS[mode].plateau) return 'plateau';
  return beam < 1 ? 'budget' : null;
}
