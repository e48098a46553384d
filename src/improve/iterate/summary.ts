import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { estimateTokens, plural, signed } from '../../base/text';
import { clamp, round } from '../../base/values';
import type { Trial } from '../../compare/design';
import { ScoreTable } from '../../compare/report/score-table';
import { describeProject, summarise } from '../../compare/report/summary';
import { ResultStore } from '../../compare/result-store';
import { addUsage, NO_USAGE, type Usage } from '../../runner/task';
import { IterationFolder, type Payment } from '../../workspace/projects/iteration';
import type {
  IterationLog,
  SearchCandidate,
  StopReason,
} from '../../workspace/projects/iteration-log';
import type { Project } from '../../workspace/projects/project';
import { hasEnded, looksNote, proofOf } from '../drafts/proof';
import { hasLeft } from '../drafts/status';
import { textHash } from '../sources';
import { championContent, hasChampion, proofProjectOf } from './prove';
import type {
  CandidateStatus,
  IterationReport,
  SealedGain,
  SearchScore,
  WorseCase,
} from './report';
import { candidateIn, CandidateScores, championOf } from './search/standings';

/** Two answers of equal worth differ by less than this many standard deviations of one, most of the time. */
const CLEARLY = 2;

async function proofStoreOf(project: Project, log: IterationLog): Promise<ResultStore | undefined> {
  const proof = await proofProjectOf(project, log);
  return proof && ResultStore.load(proof);
}

/** By the search and the proof together. */
export async function spentOn(project: Project, log: IterationLog): Promise<Usage> {
  const proof = await proofStoreOf(project, log);
  return totalOf(await new IterationFolder(project).payments(), proof);
}

function totalOf(payments: readonly Payment[], proof?: ResultStore): Usage {
  const paid = payments.map((one) => ({ ...one, calls: 1 })).reduce<Usage>(addUsage, NO_USAGE);
  return addUsage(paid, proof ? summarise(proof).usage : NO_USAGE);
}

/** A project's latest iteration, if it has one. */
export async function iterationOf(store: ResultStore): Promise<IterationReport | undefined> {
  const { project, design } = store;
  const folder = new IterationFolder(project);
  const log = await folder.read();
  if (!log) return undefined;
  const { params } = log;
  const [payments, proof] = await Promise.all([folder.payments(), proofStoreOf(project, log)]);
  const [standings, champion] = [new CandidateScores(log), championOf(log)];
  const scoreOf = (one: SearchCandidate): SearchScore => {
    if (Object.keys(one.scores).length === 0) return { avg_score: null, interval: null };
    const at = (errors: number): number =>
      round(clamp(standings.level(one) + errors * standings.error(one), 0, 100), 1);
    return { avg_score: at(0), interval: [at(-1.96), at(1.96)] };
  };
  const { front } = standings;
  const fateOf = (one: SearchCandidate): CandidateStatus => {
    if (one === champion) return 'champion';
    if (one.round === 0) return 'source';
    if (one.stage !== 'tested') return one.stage;
    if (log.rounds.some((past) => past.champion === one.id)) return 'led';
    return front.includes(one) ? 'kept' : 'beaten';
  };
  const content = championContent(log);
  const outdated = log.draft !== null && (await hasLeft(project, log.draft, textHash(content)));
  const sealed = sealedGainOf(log, proof, standings.noise, outdated);
  const usage = totalOf(payments, proof);
  return {
    project: describeProject(project),
    iteration: log.number,
    status: log.status,
    halt: log.status === 'running' ? null : log.halt,
    stop_reason: log.stop_reason,
    sentence: sentenceOf(log, sealed),
    progress: progressOf(log),
    subject: params.subject,
    mode: params.mode,
    total_rounds: log.rounds.length,
    max_rounds: params.max_rounds,
    stop_threshold: params.stop_threshold,
    cases: { training: params.training.length, validation: params.validation.length },
    best: {
      id: champion.id,
      label: champion.label,
      round: champion.round,
      content,
      tokens: estimateTokens(champion.text),
      draft: log.draft,
    },
    sealed,
    rounds: [{ round: 0, champion: params.start }, ...log.rounds].map(
      ({ round: number, champion: id }) => ({
        round: number,
        champion: id,
        ...scoreOf(candidateIn(log, id)),
        cost_usd: round(totalOf(payments.filter((one) => one.round <= number)).cost_usd, 6),
      }),
    ),
    candidates: log.candidates.map((one) => {
      const { id, label, parent, strategy, summary, objection, scores } = one;
      const before = parent === null ? {} : candidateIn(log, parent).scores;
      return {
        ...{ id, label, round: one.round, parent, strategy, fate: fateOf(one), summary, objection },
        ...scoreOf(one),
        answers: Object.keys(scores).length,
        tokens: estimateTokens(one.text),
        worse: worseCases(
          design.trials,
          (trial) => [before[trial.id], scores[trial.id]],
          standings.noise,
        ),
      };
    }),
    usage: { ...usage, cost_usd: round(usage.cost_usd, 6) },
    budget_usd: round(log.budget_usd, 2),
  };
}

function worseCases(
  trials: readonly Trial[],
  scoresOn: (trial: Trial) => [before: number | null | undefined, after: number | null | undefined],
  noise: number,
): WorseCase[] {
  return trials
    .flatMap((trial) => {
      const [before = NaN, after = NaN] = scoresOn(trial).map((score) => round(score ?? NaN, 1));
      return before - after > Math.min(50, CLEARLY * noise)
        ? { case_id: trial.id, name: trial.testCase.name, title: trial.title, before, after }
        : [];
    })
    .sort((a, b) => a.after - a.before - (b.after - b.before));
}

function sealedGainOf(
  log: IterationLog,
  store: ResultStore | undefined,
  noise: number,
  outdated: boolean,
): SealedGain {
  const proof = store && proofOf(store);
  const [own, rival] = store?.design.variants ?? [];
  const table = store && hasEnded(store) ? new ScoreTable(store) : undefined;
  const gain = table && proof?.against[0]?.gain;
  return {
    gain: gain?.mean ?? null,
    interval: gain?.interval ?? null,
    improved: gain !== undefined && proof?.outcome === 'better' && !outdated,
    outdated,
    cases: table?.compared.length ?? 0,
    against: candidateIn(log, log.rival).label,
    looks: proof?.looks ?? null,
    project_id: store?.project.config.id ?? null,
    worse:
      table && own && rival
        ? worseCases(
            table.compared,
            (trial) => [table.score(rival, trial), table.score(own, trial)],
            noise,
          )
        : [],
  };
}

function sentenceOf(
  log: IterationLog,
  { gain, interval, improved, outdated, against, cases, looks }: SealedGain,
): string {
  if (!log.stop_reason) return t`No proven gain yet: the search has not ended.`;
  if (!hasChampion(log))
    return t`No proven gain: no edit did better than ${against}, so the held-back cases were not used.`;
  if (log.was_tested)
    return t`Nothing new: the search ended with the text of draft ${log.draft ?? ''}, which had been tested before, so the held-back cases were not used again.`;
  if (gain === null || !interval) return t`No proven gain yet: the final test has not ended.`;
  const finding = outdated
    ? t`Draft ${log.draft ?? ''} was edited after the final test, whose result holds only for the text as it was`
    : improved
      ? t`A proven gain`
      : interval[1] < 0
        ? t`No proven gain, and the search's best version did worse in the final test`
        : t`No proven gain`;
  return [
    t`${finding}: ${signed(gain)} points against ${against} (likely range ${interval.map(signed).join(t` to `)}, 95% sure), on new answers to ${plural(cases, 'held-back case')}.`,
    ...looksNote(looks ?? 1),
  ].join(' ');
}

const ENDINGS: Record<StopReason, string> = {
  threshold_reached: t`it reached the target score`,
  max_rounds: t`that was the limit`,
  plateau: t`the score had levelled off`,
  budget: t`the budget had no room for another`,
  manual: t`you ended it`,
};

function progressOf({ stop_reason, rounds, params, status }: IterationLog): string {
  if (stop_reason)
    return t`The search ended after ${plural(rounds.length, 'round')}: ${ENDINGS[stop_reason]}.`;
  return t`The search is ${term(status)}, after ${rounds.length} of ${plural(params.max_rounds, 'round')}.`;
}
