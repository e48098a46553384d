import { estimateTokens, isBlank, oneLine } from '../../../base/text';
import { sum } from '../../../base/values';
import { wordShare, wordsOf } from '../../../base/words';
import { powersOf } from '../../../formats/native-skill';
import { frontMatterOf } from '../../../formats/skill';
import type { SearchLog } from '../../../workspace/projects/iteration-log';
import { missingFrom } from '../../drafts/kept';
import type { SearchCase } from './oracle';

/** So many words in a row from a case are a copy, and so is a whole case of at least `SHORTEST`. */
const COPIED = 7;
const SHORTEST = 4;

const plain = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** Why a new text may not be tested, if it may not. */
export function objectionTo(
  text: string,
  { params, candidates }: SearchLog,
  cases: readonly SearchCase[],
): string | undefined {
  if (isBlank(text)) return 'It is blank.';
  const twin = candidates.find((other) => plain(other.text) === plain(text));
  if (twin) return `It is the same text as ${twin.label}.`;
  const [missing] = missingFrom(text, params.kept);
  if (missing) return `It changes a kept passage: "${oneLine(missing, 80)}"`;
  const tokens = estimateTokens(text);
  if (tokens > params.max_tokens)
    return `It has ${tokens} tokens, and ${params.max_tokens} is the limit.`;

  const given = candidates.filter(({ round }) => round === 0).map((one) => one.text);
  // Consent to run commands was given before this text was written.
  const allowed = given.flatMap(powersOf).map((power) => power.text);
  if (frontMatterOf(text) || powersOf(text).some((power) => !allowed.includes(power.text)))
    return 'It adds front matter or a shell command, which nobody has allowed.';
  const phrase = copiedPhrase(text, cases, given);
  return phrase && `It copies from a case: "${oneLine(phrase, 80)}"`;
}

/** A phrase that the text shares with a case, and that no source had already. */
export function copiedPhrase(
  text: string,
  cases: readonly SearchCase[],
  sources: readonly string[],
): string | undefined {
  const spaced = (one: string): string => ` ${wordsOf(one).join(' ')} `;
  const [own, inherited] = [spaced(text), sources.map(spaced).join('\n')];
  const [known, taken] = [new Set(sources.flatMap(phrasesIn)), new Set(phrasesIn(text))];
  const material = cases.flatMap(({ input, expected }) => [input, expected]);
  const isWholeCopy = (one: string): boolean =>
    lengthOf(wordsOf(one)) >= SHORTEST &&
    own.includes(spaced(one)) &&
    !inherited.includes(spaced(one));
  return (
    material.find(isWholeCopy) ??
    material.flatMap(phrasesIn).find((phrase) => taken.has(phrase) && !known.has(phrase))
  );
}

const lengthOf = (words: readonly string[]): number => sum(words.map(wordShare));

function phrasesIn(text: string): string[] {
  const words = wordsOf(text);
  const shares = words.map(wordShare);
  return words.flatMap((_, start) => {
    let [end, length] = [start, 0];
    while (end < words.length && length < COPIED) length += shares[end++] ?? 0;
    return length >= COPIED ? words.slice(start, end).join(' ') : [];
  });
}
