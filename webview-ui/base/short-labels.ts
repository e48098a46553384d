const VERSION_OF = /^(.+) \((.+)\)$/;

/** Versions of one skill differ only at the end of their labels, which a narrow column cuts off. */
export function shortLabels(labels: readonly string[]): string[] {
  const matches = labels.map((label) => VERSION_OF.exec(label));
  const names = matches.flatMap((match) => match?.[1] ?? []);
  const isOneSkill = names.length > 1 && new Set(names).size === 1;
  return labels.map((label, index) => (isOneSkill ? (matches[index]?.[2] ?? label) : label));
}
