import { diffArrays } from 'diff';
import { t } from '../../base/l10n';
import { likeness, shingles } from '../../base/likeness';
import { linesAt, locate } from '../../formats/parts/places';
import { linesOf } from '../../formats/skill';
import type { Passage } from '../../workspace/projects/skill-drafts';
import type { FrozenSkill } from '../sources';

/** Some lines of a text, counted from 0, up to and not including `to`. */
export interface Stretch {
  from: number;
  to: number;
  text: string;
}

/** One change in a review: the lines of the source, and those that the draft has in their place. */
export interface Hunk {
  source: Stretch;
  draft: Stretch;
}

const DIFF_TIMEOUT_MS = 1000;

export function hunksBetween(source: string, draft: string): Hunk[] {
  const [left, right] = [linesOf(source), linesOf(draft)];
  // A last line without its end must differ from one with it, or text put after it would join it.
  const keys = (lines: string[]): string[] => lines.map((line) => line.replace(/\r\n?$/, '\n'));
  const changes = diffArrays(keys(left), keys(right), { timeout: DIFF_TIMEOUT_MS }) ?? [
    { removed: true, added: false, count: left.length },
    { removed: false, added: true, count: right.length },
  ];
  const hunks: Hunk[] = [];
  let [atLeft, atRight, open] = [0, 0, false];
  for (const { added, removed, count } of changes) {
    const [toLeft, toRight] = [atLeft + (added ? 0 : count), atRight + (removed ? 0 : count)];
    if (added || removed) {
      const begun = open ? hunks.pop() : undefined;
      hunks.push({
        source: stretchOf(left, begun?.source.from ?? atLeft, toLeft),
        draft: stretchOf(right, begun?.draft.from ?? atRight, toRight),
      });
    }
    [atLeft, atRight, open] = [toLeft, toRight, added || removed];
  }
  return hunks;
}

function stretchOf(lines: readonly string[], from: number, to: number): Stretch {
  return { from, to, text: lines.slice(from, to).join('') };
}

/** The draft's changes to its source that have been accepted: those that no change still under review touches. */
export function acceptedAmong(changes: readonly Hunk[], open: readonly Hunk[]): Hunk[] {
  return changes.filter(({ draft: { from, to } }) =>
    open.every(({ draft }) => draft.to < from || to < draft.from),
  );
}

/** A source's text with these changes made. */
export function withHunks(source: string, hunks: readonly Hunk[]): string {
  const lines = linesOf(source);
  for (const hunk of hunks.toReversed())
    lines.splice(hunk.source.from, hunk.source.to - hunk.source.from, hunk.draft.text);
  return lines.join('');
}

const REWORDED_ABOVE = 0.5;
/** Past this many pairs of lines, rewording is not looked for. */
const MOST_PAIRS = 200_000;

/** For each line of a draft, where it came from, in a few words. Blank for a line with no words, or that is as the first source has it. */
export function originsOf(
  draft: string,
  sources: readonly [FrozenSkill, ...FrozenSkill[]],
  passages: readonly Passage[],
): string[] {
  const placed = passages.flatMap((passage) => {
    const span = locate(draft, passage.text);
    const label = sources.find(({ variant }) => variant === passage.variant)?.label;
    return span && label
      ? { lines: linesAt(draft, span), words: `${label} · ${passage.title}` }
      : [];
  });
  const known = sources.flatMap(({ label, content }) =>
    linesOf(content).map((line) => ({ label, text: wordsOf(line), shingles: shingles(line) })),
  );
  const exact = new Map(known.toReversed().map(({ text, label }) => [text, label]));
  const lines = linesOf(draft);
  const strangers = lines.filter((line) => !exact.has(wordsOf(line))).length;
  const changes = hunksBetween(sources[0].content, draft);
  return lines.map((line, index) => {
    const change = changes.find(({ draft: { from, to } }) => from <= index && index < to);
    if (!change || !/[\p{L}\p{N}]/u.test(line)) return '';
    // Only its number or bullet has changed.
    if (linesOf(change.source.text).some((old) => wordsOf(old) === wordsOf(line))) return '';
    const passage = placed.find(({ lines: [first, last] }) => first <= index + 1 && index < last);
    const label = passage?.words ?? exact.get(wordsOf(line));
    if (label) return label;
    const own = shingles(line);
    const [nearest] = (strangers * known.length > MOST_PAIRS ? [] : known)
      .map((other) => ({ label: other.label, score: likeness(own, other.shingles) }))
      .sort((a, b) => b.score - a.score);
    return nearest && nearest.score > REWORDED_ABOVE ? t`reworded from ${nearest.label}` : t`new`;
  });
}

/** Without its bullet or number, which changes when a line moves. */
function wordsOf(line: string): string {
  return line
    .replace(/[\r\n]+$/, '')
    .replace(/^\s*([-*+]|\d+[.)]|#+)\s/, '')
    .trim();
}
