import { estimateTokens } from '../base/text';
import { sum } from '../base/values';

export interface FittedText {
  name: string;
  text: string;
  /** Its claim on the room, beside the others. Infinity is never cut. */
  weight: number;
}

/**
 * Fits texts into so many tokens. Each gets a share by its weight; one that is shorter stays whole and
 * leaves the rest to the others, and one that is longer loses its middle.
 */
export function fitInto(
  tokens: number,
  materials: readonly FittedText[],
): { parts: Record<string, string>; cut: string[] } {
  const sized = materials.map((material) => ({ ...material, size: estimateTokens(material.text) }));
  const allowed = new Map<string, number>();
  let room = tokens;
  const queue = sized.toSorted((a, b) => a.size / a.weight - b.size / b.weight);
  for (const [index, { name, size, weight }] of queue.entries()) {
    const claims = sum(queue.slice(index).map((one) => one.weight));
    const share =
      weight === Infinity ? size : Math.min(size, Math.max(0, (room * weight) / claims));
    allowed.set(name, share);
    room -= share;
  }
  const kept = sized.map(({ name, text, size }) => ({
    name,
    text,
    share: (allowed.get(name) ?? 0) / (size || 1),
  }));
  return {
    parts: Object.fromEntries(
      kept.map(({ name, text, share }) => [
        name,
        text && share < 1 ? withoutMiddle(text, share) : text,
      ]),
    ),
    cut: kept.filter(({ text, share }) => text && share < 1).map(({ name }) => name),
  };
}

function withoutMiddle(text: string, share: number): string {
  const characters = Array.from(text);
  const end = Math.floor((characters.length * share) / 2);
  const [head, tail] = [characters.slice(0, end), characters.slice(characters.length - end)];
  return `${head.join('')}\n[${characters.length - 2 * end} characters are left out here]\n${tail.join('')}`;
}
