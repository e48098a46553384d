import { basename, join } from 'node:path';
import { z } from '../../base/zod';
import { namesIn } from '../../system/files';
import { EFFORTS, modelName } from '../settings';
import { readEach, readJson, readJsonIfPresent, writeJson } from '../storage';
import { grade, type ResultKey, usage } from './results';

/** A folder in a project with one small file for each record, so that no write can lose another. */
export class Records<T> {
  constructor(
    private readonly dir: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  /** By name. Damaged files are left as they are, and named in `problems`. */
  async all(): Promise<{ found: Map<string, T>; problems: string[] }> {
    const names = (await namesIn(this.dir)).filter((name) => name.endsWith('.json'));
    const { items, broken } = await readEach(
      names,
      async (name) =>
        [basename(name, '.json'), await readJson(join(this.dir, name), this.schema)] as const,
    );
    return { found: new Map(items), problems: broken.map(({ problem }) => problem) };
  }

  read(name: string): Promise<T | undefined> {
    return readJsonIfPresent(this.pathOf(name), this.schema);
  }

  write(name: string, value: T): Promise<void> {
    return writeJson(this.pathOf(name), value);
  }

  private pathOf(name: string): string {
    return join(this.dir, `${name}.json`);
  }
}

/** Variants and case ids hold no dots. */
export function recordName({ variant, caseId, repeat }: ResultKey): string {
  return `${variant}.${caseId}.r${repeat}`;
}

export function keyOfRecord(name: string): ResultKey {
  const [variant = '', caseId = '', repeat = ''] = name.split('.');
  return { variant, caseId, repeat: Number(repeat.slice(1)) };
}

export const userScore = z.number().min(0).max(100);

const review = z.looseObject({
  /** A review counts only while the result still holds this answer. */
  answer_hash: z.string(),
  /** Given without seeing the skill or the judge's grades. It changes no score. */
  blind: z.looseObject({ score: userScore, at: z.string() }).optional(),
  override: z.looseObject({ score: userScore, note: z.string(), at: z.string() }).optional(),
});
export type AnswerReview = z.infer<typeof review>;

export const REVIEWS_FOLDER = 'reviews';

/** What the user made of each answer. */
export function reviewsOf(projectDir: string): Records<AnswerReview> {
  return new Records(join(projectDir, REVIEWS_FOLDER), review);
}

const probe = z.looseObject({ grade, usage });
export type JudgeProbe = z.infer<typeof probe>;

/** The audit's own gradings. */
export function probesOf(projectDir: string): Records<JudgeProbe> {
  return new Records(join(projectDir, 'audit'), probe);
}

const otherGrading = probe.extend({ model: modelName, effort: z.enum(EFFORTS), at: z.string() });

/** Gradings of a sample by judges that the user has tried in place of the project's. */
export function otherGradingsOf(projectDir: string): Records<z.infer<typeof otherGrading>> {
  return new Records(join(projectDir, 'other_judges'), otherGrading);
}

const bout = z.looseObject({
  better: z.enum(['A', 'B', 'tie']),
  reason: z.string(),
  usage,
});
export type PairJudgement = z.infer<typeof bout>;

/** By case: the judge's choice when `first`'s answer was shown as A, and `second`'s as B. */
export function pairJudgementsOf(
  projectDir: string,
  first: string,
  second: string,
): Records<PairJudgement> {
  return new Records(join(projectDir, 'head_to_head', `${first}.${second}`), bout);
}

/** The pairs of variants that have met, in either order. */
export async function pairsMet(projectDir: string): Promise<string[][]> {
  return (await namesIn(join(projectDir, 'head_to_head'))).map((name) => name.split('.'));
}
