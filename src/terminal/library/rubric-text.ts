import { oneLine, plural } from '../../base/text';
import { sum } from '../../base/values';
import type { Dimension, OwnRubric } from '../../formats';
import type { AppliedRubric } from '../../library';

const WHOLE = Infinity;

export function appliedJson({ name, automatic, rubrics, byCase }: AppliedRubric): object {
  return {
    name,
    automatic,
    rubrics: rubrics.map(({ id, name }) => ({
      id,
      name,
      cases: byCase.filter((one) => one.id === id).length,
    })),
  };
}

/** A rubric in full: what the judge reads. */
export function rubricText({ name, drafted_from, dimensions }: OwnRubric): string {
  if (dimensions.length === 0) return `${name}: a case's checks make its whole score.`;
  const size = plural(sum(dimensions.map(({ max }) => max)), 'point');
  const heading = [name, size, drafted_from && `drafted from ${drafted_from}`].filter(Boolean);
  return [oneLine(heading.join(' · '), WHOLE), ...dimensions.map(dimensionText)].join('\n\n');
}

function dimensionText({ name, max, description, levels }: Dimension): string {
  const ranges = levels.map(({ from }, index) => {
    const to = (levels[index - 1]?.from ?? max + 1) - 1;
    return from === to ? String(from) : `${from}-${to}`;
  });
  const width = Math.max(...ranges.map(({ length }) => length));
  return [
    oneLine(`${name} (${max})${description && `: ${description}`}`, WHOLE),
    ...levels.map(
      ({ meaning }, index) =>
        `  ${(ranges[index] ?? '').padStart(width)}  ${oneLine(meaning, WHOLE)}`,
    ),
  ].join('\n');
}
