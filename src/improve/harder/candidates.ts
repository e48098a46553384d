import { oneLine } from '../../base/text';
import { z } from '../../base/zod';
import { type TestCase, testCase } from '../../formats/case';

/** How far a search for hard cases has come. It is saved after every call that it pays for. */
export const candidates = z.object({
  /** Never tried, so that a skill that does harm on everyday requests still shows it. */
  ordinary: z.array(testCase).default([]),
  written: z.array(testCase).default([]),
  /** By the id of a written case. `dropped` is for one that was unfair, or could not be scored. */
  outcomes: z
    .record(z.string(), z.object({ kind: z.enum(['hard', 'passed', 'dropped']), why: z.string() }))
    .default({}),
  /** The ids of those that a fault has left unsettled once. */
  lost: z.array(z.string()).default([]),
  /** The writer has no more that differ from these. */
  is_exhausted: z.boolean().default(false),
  /** Once the search is over: the chosen cases that have their conventions. */
  finished: z.array(testCase).default([]),
});
export type Candidates = z.infer<typeof candidates>;

/** Where one case in five is hard, this many tries for each are mostly enough. */
export const TRIES_EACH = 6;
const SHOWN = 12;

export const ordinaryCountOf = (count: number): number => Math.round(count / 3);

export function candidatesThat(
  { written, outcomes }: Candidates,
  kind: 'hard' | 'passed' | 'dropped' | undefined,
): TestCase[] {
  return written.filter(({ id }) => outcomes[id]?.kind === kind);
}

/** The hard ones first. Where they are too few, those that were passed fill the room. */
export function chosenFrom(found: Candidates, count: number): TestCase[] {
  const screened_from = Object.keys(found.outcomes).length;
  const hard = candidatesThat(found, 'hard').map((one) => ({ ...one, screened_from }));
  const tried = [
    ...hard,
    ...candidatesThat(found, 'passed').map((one) => ({ ...one, passed_screening: true })),
  ];
  return [...tried.slice(0, count - found.ordinary.length), ...found.ordinary];
}

/** What the writer is told of its earlier cases. */
export function triesInWords(found: Candidates): string {
  const headings = {
    hard: 'The model failed these, and they are kept:',
    passed: 'The model passed these, so they were too easy:',
    dropped: 'These were dropped as faulty cases:',
  };
  return (['hard', 'passed', 'dropped'] as const)
    .flatMap((kind) => {
      const lines = candidatesThat(found, kind)
        .slice(-SHOWN)
        .map(
          ({ id, description }) =>
            `- ${oneLine(`${description} ${found.outcomes[id]?.why ?? ''}`, 600)}`,
        );
      return lines.length > 0 ? [headings[kind], ...lines].join('\n') : [];
    })
    .join('\n\n');
}
