import * as english from './english';
import { spoken, t, translated } from './l10n';

const HAN = /\p{Script=Han}/gu;

/** A rough count: Chinese characters / 1.5 + all others / 4. */
export function estimateTokens(text: string): number {
  const others = text.replace(HAN, '').length;
  return Math.ceil((text.length - others) / 1.5 + others / 4);
}

export function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** The first `length` code units, without half a character at the end. */
export const startOf = (text: string, length: number): string =>
  text.slice(0, length).replace(/\p{Cs}$/u, '');

/** One line of at most `max` characters, free of control codes that could steer a terminal. */
export function oneLine(text: string, max = 200): string {
  const flat = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  return flat.length <= max ? flat : `${startOf(flat, max - 1)}…`;
}

/** Keeps line breaks and tabs, and drops the other control codes, which could steer a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** The noun must be written out in the call, where the check of translations finds it. */
export function plural(count: number, noun: string): string {
  return translated(`{0} ${noun}s`, [count.toLocaleString('en')]) ?? english.plural(count, noun);
}

/** "a, b and c", or "a, b and 5 more" past `most` items. */
export function listOf(items: readonly string[], most = 4): string {
  const { id } = spoken();
  if (id === 'en') return english.listOf(items, most);
  const shown =
    items.length <= most
      ? items
      : [...items.slice(0, most - 1), t`${items.length - most + 1} more`];
  return new Intl.ListFormat(id).format(shown);
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

/** A difference in points, with its sign. */
export function signed(points: number): string {
  const size = Math.abs(points).toFixed(1);
  return size === '0.0' ? size : `${points < 0 ? '-' : '+'}${size}`;
}

/**
 * Whether a model's quote is really in the text. Models lose spacing and Markdown's marks when they
 * quote, straighten quotation marks, and skip a stretch with an ellipsis.
 */
export function containsQuote(text: string, quote: string): boolean {
  const squeezed = (words: string): string => words.replace(/[\s*`"'“”‘’]+/g, '');
  const whole = squeezed(text);
  if (/^[.…]+$/.test(squeezed(quote))) return whole.includes(squeezed(quote));
  let at = 0;
  for (const piece of squeezed(quote).split(/\.\.\.|…/)) {
    at = whole.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return true;
}

/** "96.1 to 99.4". From a few cases an interval can span most of the scale, and then that is said instead. */
export function intervalInWords(
  [low, high]: readonly [number, number],
  cases: number,
  format: (end: number) => string = (end) => end.toFixed(1),
): string {
  const isVague = cases < 10 && high - low > 25;
  return isVague ? t`too few cases to say` : t`${format(low)} to ${format(high)}`;
}

/** An interval that clears zero is worth reading, however wide. */
export function gapIntervalInWords(
  interval: readonly [number, number],
  cases: number,
  format = signed,
): string {
  const [low, high] = interval;
  return intervalInWords(interval, low > 0 || high < 0 ? Infinity : cases, format);
}

/** "+4.2 (+1.9 to +6.5)" */
export function liftText(
  lift: { mean: number; interval: readonly [number, number] } | null | undefined,
  cases: number,
): string {
  return lift ? `${signed(lift.mean)} (${gapIntervalInWords(lift.interval, cases)})` : '';
}

/** What goes under a table of scores in the terminal or in Markdown. */
export const RANGE_EXPLAINED =
  'The likely range is where the true score most likely lies (95% sure).';
export const GAIN_EXPLAINED =
  'The gain is how many points better than the same cases with no skill. If its likely range, in brackets, includes 0, it could be luck.';
