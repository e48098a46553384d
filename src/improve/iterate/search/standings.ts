import { estimateTokens } from '../../../base/text';
import { fitLineage } from '../../../stats/lineage';
import type { SearchCandidate, SearchLog } from '../../../workspace/projects/iteration-log';

/** Within this many points two texts are equal, and the shorter wins. */
const TIE = 0.25;

/** How the candidates stand, by all the answers so far. It guides the search, and proves nothing. */
export class CandidateScores {
  readonly noise: number;
  private readonly levels: Map<string, number>;

  constructor(private readonly log: SearchLog) {
    const answered = log.candidates.filter(({ stage }) => stage !== 'rejected');
    ({ levels: this.levels, noise: this.noise } = fitLineage(answered, log.params.validation));
  }

  level({ id }: SearchCandidate): number {
    return this.levels.get(id) ?? NaN;
  }

  /** The standard error of a level. */
  error({ scores }: SearchCandidate): number {
    return this.noise / Math.sqrt(Object.keys(scores).length);
  }

  /** The best of the start and its descendants. */
  get champion(): SearchCandidate {
    const { start } = this.log.params;
    const line = this.finalists.filter(({ id, round }) => id === start || round > 0);
    const top = Math.max(...line.map((one) => this.level(one)));
    const [shortest] = line
      .filter((one) => this.level(one) > top - TIE)
      .sort(
        (a, b) => estimateTokens(a.text) - estimateTokens(b.text) || this.level(b) - this.level(a),
      );
    return shortest ?? candidateIn(this.log, start);
  }

  /** Each text that is the best on some validation case. */
  get front(): SearchCandidate[] {
    const scoreOn = (id: string, one: SearchCandidate): number => one.scores[id] ?? -Infinity;
    const best = this.log.params.validation.map(
      (id) =>
        this.finalists.sort(
          (a, b) => scoreOn(id, b) - scoreOn(id, a) || this.level(b) - this.level(a),
        )[0],
    );
    return this.finalists.filter((one) => best.includes(one));
  }

  private get finalists(): SearchCandidate[] {
    return this.log.candidates.filter(({ stage }) => stage === 'tested');
  }
}

export function candidateIn({ candidates }: SearchLog, id: string): SearchCandidate {
  const found = candidates.find((one) => one.id === id);
  if (!found) throw new RangeError(`The search has no candidate ${id}.`);
  return found;
}

/** The champion after the latest finished round. */
export function championOf(log: SearchLog): SearchCandidate {
  return candidateIn(log, log.rounds.at(-1)?.champion ?? log.params.start);
}
