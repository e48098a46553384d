import { estimateTokens } from '../../base/text';
import { sum } from '../../base/values';
import { BREAK } from './blocks';
import { examplesIn } from './examples';
import { covers, overlap, type Span, type Unit } from './outline';

export interface Grouping {
  most: number;
  /** Only this stretch is divided. */
  within?: Span | undefined;
  /** What these touch is in no part. */
  pinned?: readonly Span[] | undefined;
}

interface Piece extends Span {
  tokens: number;
  /** The firmest break between the piece before and this one. */
  rank: number;
}

/** A text with fewer pieces than this is divided into sentences too. */
const FEW = 4;

/** Divides a skill into parts: the longest is halved at its firmest break, until there are enough. */
export function partsOf(units: readonly Unit[], { most, within, pinned = [] }: Grouping): Span[] {
  const groups = stretchesOf(
    units,
    (piece) => (!within || overlap(within, piece)) && !pinned.some((span) => overlap(span, piece)),
  );
  const coarse = sum(groups.map((group) => 1 + breaksIn(group, BREAK.line).length));
  const weakest = coarse < FEW ? BREAK.sentence : BREAK.line;
  while (groups.length < most) {
    const [longest] = groups
      .filter((group) => breaksIn(group, weakest).length > 0)
      .sort((a, b) => tokensIn(b) - tokensIn(a));
    if (!longest) break;
    groups.splice(groups.indexOf(longest), 1, ...halves(longest));
  }
  return groups.map((group) => spanOf(units, group));
}

/** Each piece of content, together with its examples. */
function piecesOf(units: readonly Unit[]): Piece[] {
  const examples = examplesIn(units);
  const pieces: Piece[] = [];
  let rank = Infinity;
  for (const unit of units) {
    rank = Math.min(rank, unit.rank);
    if (unit.role !== 'content') continue;
    const [rule, tokens] = [examples.has(unit) && pieces.at(-1), estimateTokens(unit.text)];
    if (rule) Object.assign(rule, { end: unit.end, tokens: rule.tokens + tokens });
    else pieces.push({ start: unit.start, end: unit.end, rank, tokens });
    rank = Infinity;
  }
  return pieces;
}

/** The unbroken runs of content that may vary. */
function stretchesOf(units: readonly Unit[], isFree: (piece: Span) => boolean): Piece[][] {
  const stretches: Piece[][] = [[]];
  for (const piece of piecesOf(units)) {
    if (isFree(piece)) stretches.at(-1)?.push(piece);
    else stretches.push([]);
  }
  return stretches.filter(({ length }) => length > 0);
}

const tokensIn = (group: readonly Piece[]): number => sum(group.map(({ tokens }) => tokens));
const breaksIn = (group: readonly Piece[], weakest: number): Piece[] =>
  group.slice(1).filter(({ rank }) => rank <= weakest);

function halves(group: Piece[]): Piece[][] {
  const half = tokensIn(group) / 2;
  let before = 0;
  const [cut] = group
    .map(({ rank, tokens }, at) => ({
      at,
      rank,
      offCentre: Math.abs((before += tokens) - tokens - half),
    }))
    .slice(1)
    .sort((a, b) => a.rank - b.rank || a.offCentre - b.offCentre);
  return [group.slice(0, cut?.at), group.slice(cut?.at)];
}

/** It takes in the headings that lead nothing else. */
function spanOf(units: readonly Unit[], group: readonly Piece[]): Span {
  const span = { start: group[0]?.start ?? 0, end: group.at(-1)?.end ?? 0 };
  for (const { role, start, reach, rank } of units
    .filter(({ end }) => end <= span.start)
    .reverse()) {
    if (role !== 'lead' || reach > span.end || rank === BREAK.sentence) break;
    span.start = start;
  }
  return span;
}

/** Whether a part could itself be divided. */
export function isDivisible(units: readonly Unit[], part: Span): boolean {
  return piecesOf(units).filter((piece) => covers(part, piece)).length > 1;
}
