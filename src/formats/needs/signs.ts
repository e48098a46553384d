import { sum } from '../../base/values';
import { markedLines } from '../markdown';
import { fieldText, parseSkill } from '../skill';

/** A skill's text, sorted by what each line is for. */
export interface Wording {
  /** What its front matter says of it. */
  summary: string[];
  /** The tools that its front matter names. */
  tools: string[];
  /** Its instructions, without those that are optional or forbidden. */
  prose: string[];
  /** What it shows to be typed in a shell. */
  commands: string[];
  /** Its other blocks of code. */
  samples: string[];
}

/** Each line of that part that matches adds `weight`, up to `most` lines. */
export type Sign = [part: keyof Wording, pattern: RegExp, weight: number, most?: number];

const SHELL = /^(bash|sh|shell|zsh|console|powershell|pwsh|ps1|cmd|)$/i;
const HEDGED =
  /\b(optional(ly)?|if (available|connected|installed|possible|you have)|when available|fall(s|ing)? ?back|see also)\b|^\W*(never|do not|don't|avoid|no)\b(?!.*\b(until|without|before)\b)/i;
const LONGEST_LINE = 1000;

export function wordingOf(content: string): Wording {
  const { fields, body } = parseSkill(content).value;
  const lines = markedLines(body.split('\n').map((line) => line.slice(0, LONGEST_LINE)));
  const fieldsAt = (...keys: string[]): string[] =>
    keys.flatMap((key) => fieldText(fields, key)?.slice(0, 2 * LONGEST_LINE) ?? []);
  const where = (test: (language: string | undefined) => boolean): string[] =>
    lines.filter(({ language }) => test(language)).map(({ text }) => text.trim());
  const prose = where((language) => language === undefined).filter((line) => !HEDGED.test(line));
  const spans = prose.flatMap((line) => line.match(/(?<=`)[\w./$][^`]* [^`]+(?=`)/g) ?? []);
  return {
    summary: fieldsAt('description', 'compatibility'),
    tools: fieldsAt('allowed-tools', 'tools'),
    prose,
    commands: [...where((language) => language !== undefined && SHELL.test(language)), ...spans],
    samples: where((language) => language !== undefined && !SHELL.test(language)),
  };
}

/** What the signs add up to, and the words that weighed most. */
export function weigh(wording: Wording, signs: readonly Sign[]): { total: number; words: string } {
  const found = signs
    .map(([part, pattern, weight, most = 1]) => {
      const matches = wording[part].flatMap((line) => pattern.exec(line)?.[0] ?? []);
      return { weight: weight * Math.min(most, matches.length), words: matches[0] ?? '' };
    })
    .sort((a, b) => b.weight - a.weight);
  return { total: sum(found.map(({ weight }) => weight)), words: found[0]?.words ?? '' };
}
