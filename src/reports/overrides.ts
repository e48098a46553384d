import { hashOf } from '../base/hash';
import { listProjects } from '../workspace/projects/project';
import { keyOfRecord, reviewsOf } from '../workspace/projects/records';
import { readResult, type Result } from '../workspace/projects/results';
import type { Workspace } from '../workspace/workspace';

export interface Override {
  score: number;
  note: string;
  at: string;
}

/** The same wherever one skill gave this answer to this case, as it does when the cache is used. */
export function answerIdOf({ hashes, actual_output, agent, simulated }: Result): string {
  const { prompt, case: task, rubric } = hashes;
  return hashOf(prompt, task, rubric, actual_output, agent?.changes, simulated);
}

/** The user's latest override of each answer, by its id, in whichever project they made it. */
export async function overridesIn(workspace: Workspace): Promise<Map<string, Override>> {
  const latest = new Map<string, Override>();
  for (const { dir } of (await listProjects(workspace)).items) {
    for (const [name, { override, answer_hash }] of (await reviewsOf(dir).all()).found) {
      const result = override && resultOf(dir, name);
      if (!result || hashOf(result.actual_output) !== answer_hash) continue;
      const id = answerIdOf(result);
      if (override.at > (latest.get(id)?.at ?? '')) latest.set(id, override);
    }
  }
  return latest;
}

/** A result that is gone or damaged has no score to override, and its project says so. */
function resultOf(dir: string, name: string): Result | undefined {
  try {
    return readResult(dir, keyOfRecord(name));
  } catch {
    return undefined;
  }
}
