import { blocksOf, type MarkdownBlock } from './blocks';
import { renumbered } from './numbering';

/** A stretch of a text, in UTF-16 offsets. */
export interface Span {
  start: number;
  end: number;
}

/** The smallest piece of a skill. */
export interface Unit extends MarkdownBlock, Span {
  /**
   * A `lead` is a heading or a line that introduces a list. It is there whenever anything that it
   * leads is, since "Never do this:" changes what follows. A `frame` is always there.
   */
  role: 'content' | 'lead' | 'frame';
  /** For a lead: where what it leads ends. */
  reach: number;
}

export const covers = (outer: Span, inner: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;
export const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** A unit's span leaves out the space after it. A lead that is pinned is a frame. */
export function outlineOf(content: string, pinned: readonly Span[] = []): Unit[] {
  let at = 0;
  const units = blocksOf(content).map((block): Unit => {
    const [start, end] = [at, at + block.text.trimEnd().length];
    at += block.text.length;
    return { ...block, start, end, role: block.kind === 'frame' ? 'frame' : 'content', reach: end };
  });
  for (const [index, unit] of units.entries()) {
    const last = lastLedBy(units, index);
    const isPinned = pinned.some((span) => overlap(span, unit));
    if (last) Object.assign(unit, { role: isPinned ? 'frame' : 'lead', reach: last.end });
  }
  return units;
}

function lastLedBy(units: readonly Unit[], index: number): Unit | undefined {
  const [unit, next] = [units[index], units[index + 1]];
  const lastWhile = (belongs: (other: Unit) => boolean): Unit | undefined => {
    let last: Unit | undefined;
    for (let at = index + 1, other = next; other && belongs(other); other = units[++at])
      if (other.kind !== 'frame') last = other;
    return last;
  };
  if (unit?.kind === 'heading')
    return lastWhile(({ kind, rank }) => kind !== 'heading' || rank > unit.rank);
  if (unit?.kind !== 'paragraph' || !/[:：]\**\s*$/.test(unit.text)) return undefined;
  return next?.kind === 'code' || next?.kind === 'rows'
    ? next
    : lastWhile(({ kind }) => kind === 'item');
}

const spaceAfter = (text: string): string => text.slice(text.trimEnd().length);
const breaksIn = (space: string): number => space.split('\n').length;

/** The text without what lies in these spans, or any lead that is left with nothing to lead. */
export function without(units: readonly Unit[], spans: readonly Span[]): string {
  return joined(units, keptOf(units, spans));
}

/** The same for a reader: the numbers of a list or of headings close up. */
export function trimmed(units: readonly Unit[], spans: readonly Span[]): string {
  const isKept = keptOf(units, spans);
  const texts = renumbered(units.map((unit) => ({ ...unit, isKept: isKept.has(unit) })));
  return joined(units, isKept, texts);
}

function keptOf(units: readonly Unit[], spans: readonly Span[]): Set<Unit> {
  const stays = (unit: Unit): boolean =>
    unit.role === 'content' && !spans.some((span) => covers(span, unit));
  const isKept = new Set<Unit>();
  let nextKept = Infinity;
  for (const unit of units.toReversed()) {
    if (stays(unit)) nextKept = unit.start;
    if (unit.role === 'frame' || nextKept < unit.reach) isKept.add(unit);
  }
  return isKept;
}

function joined(units: readonly Unit[], isKept: Set<Unit>, texts: readonly string[] = []): string {
  const pieces: string[] = [];
  for (const [index, unit] of units.entries()) {
    const [before, space] = [pieces.at(-1), spaceAfter(unit.text)];
    if (isKept.has(unit)) pieces.push(texts[index] ?? unit.text);
    // The end of a list or a paragraph is still one when its last piece goes.
    else if (before && (breaksIn(space) > breaksIn(spaceAfter(before)) || unit === units.at(-1)))
      pieces.splice(-1, 1, before.trimEnd() + space);
  }
  return pieces.join('');
}
