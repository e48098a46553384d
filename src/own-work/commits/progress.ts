import { z } from '../../base/zod';

const commitProgress = z.object({
  /** Once its tests are known to tell its change from nothing. */
  proof: z.object({ failure: z.string(), slowestMs: z.number() }).optional(),
  rejected: z.array(z.object({ request: z.string(), faults: z.array(z.string()) })).default([]),
  /** How it ended: with a case in the draft, or with a reason. */
  is_kept: z.boolean().optional(),
  reason: z.string().optional(),
});
export type CommitProgress = z.infer<typeof commitProgress>;

/** What is known of each commit, by its id. It is saved after a commit's tests and after every call. */
export const searchProgress = z.record(z.string(), commitProgress);
export type SearchProgress = z.infer<typeof searchProgress>;
