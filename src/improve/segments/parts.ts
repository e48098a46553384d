import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, oneLine } from '../../base/text';
import { z } from '../../base/zod';
import { isDivisible, partsOf } from '../../formats/parts/group';
import { outlineOf, type Span } from '../../formats/parts/outline';
import { linesAt, spanOfLines } from '../../formats/parts/places';
import { locateQuote } from '../../formats/parts/quotes';
import { MOST_PARTS } from '../../stats/factorial';
import type { Segment } from '../report';

export const QUICK_PARTS = 6;
export const partCount = z.int().min(1).max(MOST_PARTS);

/** A stretch of the skill: its lines, as `12` or `12-20`, or some of its words. */
type Place = string | Span;

export interface PartsRequest {
  /** At most this many. */
  parts?: number | undefined;
  quick?: boolean | undefined;
  /** Only this is divided, and the rest is always there. */
  within?: Place | undefined;
  /** These are always there. */
  pin?: readonly Place[] | undefined;
}

export type Part = Pick<
  Segment,
  'number' | 'text' | 'start' | 'end' | 'lines' | 'tokens' | 'divisible'
>;

export function pinnedIn(content: string, { pin = [] }: PartsRequest): Span[] {
  return pin.map((place) => spanAt(content, place));
}

export function choosableParts(content: string, request: PartsRequest): Span[] {
  const { parts, quick, within } = request;
  const pinned = pinnedIn(content, request);
  const spans = partsOf(outlineOf(content, pinned), {
    most: parts ?? (quick ? QUICK_PARTS : MOST_PARTS),
    within: within === undefined ? undefined : spanAt(content, within),
    pinned,
  });
  if (spans.length === 0)
    throw new AssayError('BAD_USAGE', t`No part of the skill is left to measure.`);
  if (spans.length > MOST_PARTS) {
    const message = t`The places that you pinned cut the skill into ${spans.length} parts, and ${MOST_PARTS} is the limit.`;
    throw new AssayError(
      'BAD_USAGE',
      message,
      t`Pin fewer places, or measure one stretch at a time.`,
    );
  }
  return spans;
}

function spanAt(content: string, place: Place): Span {
  if (typeof place !== 'string') return place;
  const [, first, last = first] = /^([1-9]\d*)(?:-(\d+))?$/.exec(place) ?? [];
  const span = first
    ? spanOfLines(content, [Number(first), Number(last)])
    : locateQuote(content, place);
  if (span && span.start < span.end) return span;
  throw new AssayError(
    'BAD_USAGE',
    t`The skill has no ${first ? t`line ${place}` : t`words "${oneLine(place, 60)}"`}.`,
  );
}

export function describeParts(content: string, spans: readonly Span[]): Part[] {
  const units = outlineOf(content);
  return spans.map(({ start, end }, index) => ({
    number: index + 1,
    text: content.slice(start, end),
    start,
    end,
    lines: linesAt(content, { start, end }),
    tokens: estimateTokens(content.slice(start, end)),
    divisible: isDivisible(units, { start, end }),
  }));
}
