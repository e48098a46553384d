import { hashOf, orderByHash } from '../../../base/hash';
import { groupBy, mean, unique } from '../../../base/values';
import { partsOf } from '../../../formats/parts/group';
import { outlineOf } from '../../../formats/parts/outline';
import type {
  SearchCandidate,
  SearchLog,
  Strategy,
} from '../../../workspace/projects/iteration-log';
import type { Graded } from './oracle';

/** What a round knows when it plans its candidates. */
export interface SearchSituation {
  log: SearchLog;
  parent: SearchCandidate;
  /** The parent's answers to training cases, the worst first. */
  answers: Graded[];
  /** The texts that are the best on some case. */
  front: SearchCandidate[];
}

/** What a strategy puts before the proposer. */
export interface StrategyMaterial {
  strategy: Strategy;
  edits: number;
  answers: Graded[];
  dimension?: { key: string; description: string };
  segments?: string[];
  partner?: SearchCandidate;
  add?: string[];
  drop?: string[];
}

export const SHOWN = 8;
const EDITS = 3;
const OFFERED = 6;
const SAMPLED = { add: 2, drop: 2 };
const MOST_SEGMENTS = 60;

export const segmentId = (text: string): string => hashOf(text).slice(0, 8);

/** Each gives undefined when it has nothing to work with. */
export const STRATEGY: Record<
  Strategy,
  (situation: SearchSituation) => StrategyMaterial | undefined
> = {
  GREEDY: ({ answers }) => ({ strategy: 'GREEDY', edits: EDITS, answers: answers.slice(0, SHOWN) }),

  DIMENSION_FOCUS({ answers }) {
    const marks = answers.flatMap((answer) => answer.dimensions.map((one) => ({ ...one, answer })));
    const shareOf = (some: typeof marks): number => mean(some.map((one) => one.points / one.max));
    const [weakest, other] = groupBy(marks, ({ key }) => key).sort(
      (a, b) => shareOf(a) - shareOf(b),
    );
    if (!weakest?.[0] || !other) return undefined;
    return {
      strategy: 'DIMENSION_FOCUS',
      edits: 2,
      dimension: weakest[0],
      answers: weakest
        .sort((a, b) => a.points - b.points)
        .slice(0, SHOWN)
        .map(({ answer, ...mark }) => ({ ...answer, failures: [], dimensions: [mark] })),
    };
  },

  SEGMENT_EXPLORE({ log, parent, answers }) {
    const tried = new Set(log.candidates.flatMap(({ offered }) => offered));
    const segments = absentSegments(log, parent)
      .filter((text) => !tried.has(segmentId(text)))
      .slice(0, OFFERED);
    if (segments.length === 0) return undefined;
    return {
      strategy: 'SEGMENT_EXPLORE',
      edits: EDITS,
      segments,
      answers: answers.slice(0, SHOWN),
    };
  },

  CROSS_POLLINATE({ log, parent, answers, front }) {
    const isMerged = ({ id }: SearchCandidate): boolean =>
      log.candidates.some((one) => one.parent === parent.id && one.partner === id);
    const winsOf = ({ scores }: SearchCandidate): number =>
      log.params.validation.filter((id) => (scores[id] ?? 0) > (parent.scores[id] ?? 0)).length;
    const [partner] = front
      .filter((one) => winsOf(one) > 0 && !isMerged(one) && lackedBy(parent, one).length > 0)
      .sort((a, b) => winsOf(b) - winsOf(a));
    if (!partner) return undefined;
    const lead = ({ caseId, score }: Graded): number => (partner.scores[caseId] ?? score) - score;
    const lost = answers.toSorted((a, b) => lead(b) - lead(a)).slice(0, SHOWN);
    return { strategy: 'CROSS_POLLINATE', edits: EDITS, partner, answers: lost };
  },

  RANDOM_SUBSET({ log, parent }) {
    const sample = (texts: string[], count: number): string[] =>
      orderByHash(texts, segmentId, hashOf(log.params.seed, log.rounds.length)).slice(0, count);
    const isKept = (text: string): boolean =>
      log.params.kept.some((one) => one.text.includes(text) || text.includes(one.text));
    const free = segmentsOf(parent.text).filter((text) => !isKept(text));
    const add = sample(absentSegments(log, parent), SAMPLED.add);
    const drop = sample(free, Math.min(SAMPLED.drop, Math.floor(free.length / 3)));
    if (add.length + drop.length === 0) return undefined;
    return { strategy: 'RANDOM_SUBSET', edits: add.length + drop.length, add, drop, answers: [] };
  },
};

function segmentsOf(text: string): string[] {
  const spans = partsOf(outlineOf(text), { most: MOST_SEGMENTS });
  return spans.map(({ start, end }) => text.slice(start, end));
}

function lackedBy(parent: SearchCandidate, other: SearchCandidate): string[] {
  return segmentsOf(other.text).filter((segment) => !parent.text.includes(segment));
}

/** The sources are listed the best first, and so their segments are. */
function absentSegments({ candidates }: SearchLog, parent: SearchCandidate): string[] {
  return unique(
    candidates.filter(({ round }) => round === 0).flatMap((one) => lackedBy(parent, one)),
  );
}
