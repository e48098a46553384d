import { z } from '../../base/zod';
import { halt } from './project-config';
import { RULE_FINDINGS } from './rules';
import { passage, variantKey } from './skill-drafts';

export const STRATEGIES = [
  'GREEDY',
  'DIMENSION_FOCUS',
  'SEGMENT_EXPLORE',
  'CROSS_POLLINATE',
  'RANDOM_SUBSET',
] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const SEARCH_MODES = ['standard', 'explore', 'adaptive'] as const;
export type SearchMode = (typeof SEARCH_MODES)[number];

export const roundCount = z.int().min(1).max(100);
export const targetScore = z.number().positive().max(100);

const candidate = z.looseObject({
  id: variantKey,
  label: z.string(),
  /** 0 for what the search was given: the sources, and a draft. */
  round: z.int().min(0),
  parent: z.string().nullable(),
  strategy: z.enum(STRATEGIES).nullable(),
  /** What is being improved: a skill's body, or its description. */
  text: z.string(),
  /** The proposer's own account of its edit. */
  summary: z.string(),
  /** How far it got. Only one that is `tested` has answered all the validation cases. */
  stage: z.enum(['rejected', 'testing', 'dropped', 'tested']),
  /** Why it was rejected untested. */
  objection: z.string().nullable(),
  /** The training cases that its proposer saw, the segments that it was offered, and the text that it was merged with. */
  shown: z.array(z.string()),
  offered: z.array(z.string()),
  partner: z.string().nullable(),
  scores: z.record(z.string(), z.number()),
});
export type SearchCandidate = z.infer<typeof candidate>;

const params = z.looseObject({
  subject: z.enum(['body', 'description']),
  mode: z.enum(SEARCH_MODES),
  max_rounds: roundCount,
  stop_threshold: targetScore.nullable(),
  max_tokens: z.int().positive(),
  kept: z.array(passage),
  rules: z.string(),
  /** What a check found of the base's rules, each with the first passage that states it. */
  rule_findings: z
    .array(z.object({ finding: z.enum(RULE_FINDINGS), text: z.string(), passage: z.string() }))
    .optional(),
  /** The search is for a wording of the ignored rules. */
  reword: z.boolean().optional(),
  seed: z.string(),
  /** The ids of the unsealed cases. No other is known to the search. */
  training: z.array(z.string()),
  validation: z.array(z.string()),
  /** The candidate that it starts from. */
  start: z.string(),
});
export type SearchParams = z.infer<typeof params>;

const searchLog = z.looseObject({
  params,
  candidates: z.array(candidate),
  /** The finished rounds. Candidates of a later one are still being tested. */
  rounds: z.array(z.looseObject({ round: z.int(), champion: z.string(), is_flat: z.boolean() })),
  stop_reason: z
    .enum(['threshold_reached', 'max_rounds', 'plateau', 'budget', 'manual'])
    .nullable(),
});
export type SearchLog = z.infer<typeof searchLog>;
export type StopReason = NonNullable<SearchLog['stop_reason']>;

/** `exploration_log.json`: the search, and all that is needed to go on with it. */
export const iterationLog = searchLog.extend({
  project_id: z.string(),
  /** Counts the project's iterations, from 1. */
  number: z.int().min(1),
  status: z.enum(['running', 'paused', 'completed', 'interrupted']),
  /** Why work is left. */
  halt: halt.nullable(),
  started_at: z.string(),
  completed_at: z.string().nullable(),
  /** The source that the champion is proved against, and the one whose front matter it has. */
  rival: variantKey,
  base: variantKey,
  /** The whole skill that it starts from. */
  content: z.string(),
  proposer_model: z.string(),
  budget_usd: z.number().positive(),
  /** How many more sealed cases to write, before the first proposal. */
  more_cases: z.int().min(0),
  /** The champion's draft, once the search has ended with one. */
  draft: z.int().nullable(),
  /** The champion's text had been tested before, so this iteration has no proof. */
  was_tested: z.boolean().optional(),
});
export type IterationLog = z.infer<typeof iterationLog>;
