import { hashOf, orderByHash } from '../../../base/hash';
import { oneLine } from '../../../base/text';
import type { SearchCandidate, SearchLog } from '../../../workspace/projects/iteration-log';
import { applyEdits, type Proposal } from './edits';
import { objectionTo } from './guards';
import { lessonOf } from './lessons';
import { BATCH, strategyOrder } from './modes';
import { type Graded, type Oracle, Unscorable } from './oracle';
import { proposalPrompt } from './prompt';
import { CandidateScores, championOf } from './standings';
import { segmentId, SHOWN, STRATEGY, type StrategyMaterial } from './strategies';

/** A round is flat unless its champion leads the last by this many points. */
const PROGRESS = 0.5;
/** A candidate is dropped once it trails its parent by this many standard errors. */
const HOPELESS = 0.5;

/** One round: propose, test, learn. It adds to the log as it goes. */
export class Round {
  private readonly number: number;
  private readonly parent: SearchCandidate;

  constructor(
    private readonly oracle: Oracle,
    private readonly log: SearchLog,
  ) {
    this.number = log.rounds.length + 1;
    this.parent = championOf(log);
  }

  async play(beam: number): Promise<void> {
    const { log, oracle, parent } = this;
    const situation = {
      log,
      parent,
      answers: await this.evidence(),
      front: new CandidateScores(log).front,
    };
    const materials: StrategyMaterial[] = [];
    for (const strategy of strategyOrder(log)) {
      const material = materials.length < beam && STRATEGY[strategy](situation);
      if (material) materials.push(material);
    }
    const proposed = await allOf(materials.map((material, place) => this.propose(material, place)));
    for (const { candidate, proposal } of proposed) await this.admit(candidate, proposal);
    await this.race(proposed.map(({ candidate }) => candidate));

    const standings = new CandidateScores(log);
    const { champion } = standings;
    const gainOf = (one: SearchCandidate): number => standings.level(one) - standings.level(parent);
    for (const { candidate, proposal } of proposed) {
      const outcome = { gain: gainOf(candidate), isChampion: candidate === champion };
      if (proposal) await oracle.remember(lessonOf(candidate, proposal, outcome));
    }
    log.rounds.push({
      round: this.number,
      champion: champion.id,
      is_flat: gainOf(champion) < PROGRESS,
    });
  }

  /** The parent's training answers: the worst first, and any that an earlier proposal saw last. */
  private async evidence(): Promise<Graded[]> {
    const { log, parent } = this;
    const seen = new Set(
      log.candidates.flatMap((one) => (one.parent === parent.id ? one.shown : [])),
    );
    const answered = log.params.training.filter((id) => id in parent.scores);
    const lacking = SHOWN - answered.filter((id) => !seen.has(id)).length;
    const more = this.drawn(answered).slice(0, Math.max(0, lacking));
    const answers = await testInto(this.oracle, parent, [...answered, ...more]);
    const isSeen = ({ caseId }: Graded): number => Number(seen.has(caseId));
    // Some training cases must stay unseen, for the candidate's first test.
    const { length } = log.params.training;
    return orderByHash(answers, ({ caseId }) => caseId)
      .sort((a, b) => isSeen(a) - isSeen(b) || a.score - b.score)
      .slice(0, length - Math.min(BATCH, Math.floor(length / 3)));
  }

  private async propose(
    material: StrategyMaterial,
    place: number,
  ): Promise<{ candidate: SearchCandidate; proposal: Proposal | undefined }> {
    const { log, oracle, parent, number } = this;
    const label = `${number}${String.fromCharCode(97 + place)}`;
    const candidate: SearchCandidate = {
      id: `candidate_${label}`,
      label,
      round: number,
      parent: parent.id,
      strategy: material.strategy,
      text: parent.text,
      summary: '',
      stage: 'testing',
      objection: null,
      shown: material.answers.map(({ caseId }) => caseId),
      offered: (material.segments ?? []).map(segmentId),
      partner: material.partner?.id ?? null,
      scores: {},
    };
    const brief = { params: log.params, text: parent.text, material, cases: oracle.cases };
    const prompt = proposalPrompt({ ...brief, notes: await oracle.notes() });
    return { candidate, proposal: await oracle.propose(candidate, prompt, parent.text) };
  }

  private async admit(candidate: SearchCandidate, proposal: Proposal | undefined): Promise<void> {
    const { log, oracle, parent } = this;
    const edited = proposal && applyEdits(parent.text, proposal.edits);
    let objection: string | undefined = 'The model gave no usable edit.';
    if (edited && 'text' in edited) {
      const text =
        log.params.subject === 'description' ? oneLine(edited.text, Infinity) : edited.text;
      Object.assign(candidate, { text, summary: oneLine(proposal.summary, 300) });
      objection = objectionTo(text, log, oracle.cases) ?? (await oracle.breach(candidate, parent));
    }
    if (objection) Object.assign(candidate, { stage: 'rejected', objection });
    log.candidates.push(candidate);
    await oracle.save(log);
  }

  /** A small batch first, then the validation cases in two halves. After each, the hopeless drop out. */
  private async race(entrants: readonly SearchCandidate[]): Promise<void> {
    const { log, oracle, parent } = this;
    const validation = orderByHash(log.params.validation, (id) => id, hashOf(this.number));
    const half = Math.ceil(validation.length / 2);
    const stages = [
      ({ shown }: SearchCandidate) => this.drawn(shown).slice(0, BATCH),
      () => validation.slice(0, half),
      () => validation.slice(half),
    ];
    for (const casesFor of stages) {
      const running = entrants.filter(({ stage }) => stage === 'testing');
      await allOf(running.map((one) => this.test(one, casesFor(one))));
      const standings = new CandidateScores(log);
      for (const one of running.filter(({ stage }) => stage === 'testing')) {
        const deficit = standings.level(parent) - standings.level(one);
        if (casesFor === stages.at(-1)) one.stage = 'tested';
        else if (deficit > HOPELESS * standings.error(one)) one.stage = 'dropped';
      }
      await oracle.save(log);
    }
  }

  private async test(candidate: SearchCandidate, caseIds: readonly string[]): Promise<void> {
    await testInto(this.oracle, candidate, caseIds).catch((error: unknown) => {
      if (!(error instanceof Unscorable)) throw error;
      Object.assign(candidate, { stage: 'dropped', objection: error.message });
    });
  }

  /** The other training cases, in this round's order. */
  private drawn(besides: readonly string[]): string[] {
    const { training, seed } = this.log.params;
    const rest = training.filter((id) => !besides.includes(id));
    return orderByHash(rest, (id) => id, hashOf(seed, this.number));
  }
}

/** Tests a candidate, and notes its scores. */
export async function testInto(
  oracle: Oracle,
  candidate: SearchCandidate,
  caseIds: readonly string[],
): Promise<Graded[]> {
  const answers = await oracle.test(candidate, caseIds);
  for (const { caseId, score } of answers) candidate.scores[caseId] = score;
  return answers;
}

/** Like `Promise.all`, but it fails only once all have ended, so that no paid call is left in flight. */
async function allOf<T>(tasks: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
