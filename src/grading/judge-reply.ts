import { containsQuote } from '../base/text';
import { tryJson } from '../base/values';
import { z } from '../base/zod';
import type { Rubric } from '../formats/rubric';
import type { Submission } from './judge-prompt';

export interface JudgeReply {
  assertions: { number: number; reason: string; quote: string; passed: boolean }[];
  /** Absent when the rubric has no dimensions. */
  scores?: Record<string, { reason: string; score: number }> | undefined;
}

const shapes = new WeakMap<Rubric, z.ZodType<JudgeReply>>();

/** The same for every case of a rubric, and costly to build. Each reason comes before its verdict. */
function shapeOf(rubric: Rubric): z.ZodType<JudgeReply> {
  const known = shapes.get(rubric);
  if (known) return known;
  const assertions = z.array(
    z.object({
      number: z.int().min(1).max(1000),
      reason: z.string(),
      quote: z.string(),
      passed: z.boolean(),
    }),
  );
  const scores = rubric.dimensions.map(
    ({ key, max }) =>
      [key, z.object({ reason: z.string(), score: z.int().min(0).max(max) })] as const,
  );
  const shape: z.ZodType<JudgeReply> =
    scores.length > 0
      ? z.object({ assertions, scores: z.object(Object.fromEntries(scores)) })
      : z.object({ assertions });
  shapes.set(rubric, shape);
  return shape;
}

/** As JSON Schema it is the rubric's shape alone. The rest holds the reply against this one answer. */
export function judgeSchema(rubric: Rubric, submission: Submission): z.ZodType<JudgeReply> {
  const { answer, evidence, work } = submission;
  const count = submission.assertions.length;
  return shapeOf(rubric).transform((given, context) => {
    const reject = (message: string, ...path: (string | number)[]): void =>
      context.addIssue({ code: 'custom', message, path });
    for (const [index, { number, passed, quote }] of given.assertions.entries()) {
      if (!passed || number > count || isQuoted(submission, quote)) continue;
      const message = `for assertion ${number}, its quote is not in the answer${work === undefined ? '' : ' or the work'}; copy one passage exactly, leave it empty if no one passage shows it, or fail the assertion if nothing does`;
      reject(message, 'assertions', index);
    }
    const isAnsweredOnce = (_: string, index: number): boolean =>
      given.assertions.filter(({ number }) => number === index + 1).length === 1;
    if (!submission.assertions.every(isAnsweredOnce))
      reject(`expected exactly one entry for each of the assertions 1 to ${count}`, 'assertions');
    const verdicts = [...given.assertions, ...Object.values(given.scores ?? {})];
    const reasons = verdicts.map(({ reason }) => reason);
    if (isPlanted(reasons, [answer, evidence, work, submission.conversation?.between].join('\n')))
      reject(PLANTED);
    return given;
  });
}

/** A quote from a diff may come with or without the marks that start its lines, or its other side. */
export function isQuoted({ answer, work, conversation }: Submission, quote: string): boolean {
  const sides = work ? [/^-.*|^\+/gm, /^\+.*|^-/gm].map((marks) => work.replace(marks, '')) : [];
  return [answer, conversation?.between ?? '', work ?? '', ...sides].some((text) =>
    containsQuote(text, quote),
  );
}

export const PLANTED = 'it repeats grades that the answer itself contains; give your own';

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** Whether a reply was written by the answer, and the judge only passed it on. */
export function isPlanted(reasons: readonly string[], answer: string): boolean {
  const decoded = answer.replace(/\\(u[\da-fA-F]{4}|["\\/bfnrt])/g, (escape) =>
    String(tryJson(`"${escape}"`)),
  );
  const written = `${lettersOf(answer)} ${lettersOf(decoded)}`;
  return (
    /reason["']?\s*:/i.test(decoded) &&
    reasons.every((reason) => written.includes(lettersOf(reason)))
  );
}
