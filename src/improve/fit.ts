import { estimateTokens } from '../base/text';
import { sum } from '../base/values';

export interface FittedText {
  name: string;
  text: string;
  /** Its claim on the room, beside the others. Infinity is never cut. */
  weight: number;
}

export function weighted(name: string, text: string, weight = 1): FittedText {
  return { name, text, weight };
}

/** The texts as the parts `name_1`, `name_2` and so on of a prompt. */
export const numbered = (name: string, texts: readonly string[]): Record<string, string> =>
  Object.fromEntries(texts.map((text, index) => [`${name}_${index + 1}`, text]));

/**
 * Fits texts into so many tokens. Each gets a share by its weight; one that is shorter stays whole and
 * leaves the rest to the others, and one that is longer loses its middle.
 */
export function fitInto(
  tokens: number,
  materials: readonly FittedText[],
): { parts: Record<string, string>; cut: string[] } {
  const sized = materials.map((material) => ({ ...material, size: estimateTokens(material.text) }));
  const shortened = new Map<string, string>();
  let room = tokens;
  const queue = sized.toSorted((a, b) => a.size / a.weight - b.size / b.weight);
  for (const [index, { name, text, size, weight }] of queue.entries()) {
    const claims = sum(queue.slice(index).map((one) => one.weight));
    const share =
      weight === Infinity ? size : Math.min(size, Math.max(0, (room * weight) / claims));
    if (share < size) shortened.set(name, withoutMiddle(text, share / size));
    room -= share;
  }
  return {
    parts: Object.fromEntries(sized.map(({ name, text }) => [name, shortened.get(name) ?? text])),
    cut: sized.map(({ name }) => name).filter((name) => shortened.has(name)),
  };
}

function withoutMiddle(text: string, share: number): string {
  const characters = Array.from(text);
  const end = Math.floor((characters.length * share) / 2);
  const [head, tail] = [characters.slice(0, end), characters.slice(characters.length - end)];
  return `${head.join('')}\n[${characters.length - 2 * end} characters are left out here]\n${tail.join('')}`;
}
