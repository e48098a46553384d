import { z } from '../../base/zod';
import { want } from '../../formats/needs/need';
import { rubric } from '../../formats/rubric';
import { EFFORTS, type JudgeChoice, modelName, settingsLayer } from '../settings';
import { agentTerms } from './agent-run';

/** One path segment, so that a project from elsewhere cannot make us read or write outside it. */
const SEGMENT = '[\\p{L}\\p{N}_-]+';
const matching = (pattern: string): z.ZodString =>
  z.string().regex(new RegExp(`^${pattern}$`, 'u'));
export const skillPath = matching(`skills/${SEGMENT}`);
export const baselinePath = matching(`baselines/${SEGMENT}`);
export const frozenRef = { ref_id: z.string(), name: z.string(), version: z.string() };

const variant = z.looseObject({
  ...frozenRef,
  local_path: skillPath,
  /** The name, made unique within the project. */
  label: z.string(),
  /** For a skill that we built: the hashes of the inputs that it was built on. */
  built_on: z.array(z.string()).optional(),
  /** The name of the hooks that it runs with. */
  hooks: z.string().optional(),
  /** Set when it is not the project's own. */
  model: modelName.optional(),
});

/** A case's repository, as it was found when the project was made. */
const frozenRepository = z.looseObject({
  /** From the workspace. */
  path: z.string(),
  commit: z.string().regex(/^[\da-f]{40,64}$/),
  /** Globs of the skills under test and their cases. */
  hidden: z.array(z.string()),
});
export type FrozenRepository = z.infer<typeof frozenRepository>;

const projectCase = z.looseObject({
  id: matching(SEGMENT),
  /** Positions in `baselines`, and in that baseline's cases. */
  baseline: z.int().min(0),
  index: z.int().min(0),
  rubric: z.string(),
  sealed: z.boolean(),
  /** The paths of the files that it lists and is not given, since they are part of a skill under test. */
  withheld: z.array(z.string()).optional(),
  /** Absent for a case that release 0.1.0 froze, which goes on without what that release only kept. */
  edition: z.int().optional(),
  /** Its input is a slash command: for the skill under test, or for another of its plugin. */
  calls: z.enum(['skill', 'other']).optional(),
  repository: frozenRepository.optional(),
});

/** A case that no variant could pass in this project, and that is never bought. */
const leftOut = z.looseObject({
  id: z.string(),
  name: z.string(),
  title: z.string().optional(),
  needs: z.array(want),
});
export type LeftOut = z.infer<typeof leftOut>;

const span = z.object({ start: z.int().min(0), end: z.int().min(0) });

/** Another skill that is offered in a trigger test. */
const rival = z.looseObject({
  name: z.string().regex(/^[a-z0-9-]+$/),
  type: z.enum(['skill', 'agent']),
  front_matter: z.string(),
});
export type Rival = z.infer<typeof rival>;

/** What a project is for, when it is no plain comparison. */
const study = z.discriminatedUnion('kind', [
  z.looseObject({
    kind: z.literal('segments'),
    /** The skill's file, as the library names it, and the text that was measured. */
    source_path: z.string().optional(),
    content_hash: z.string(),
    parts: z.array(span).min(1).max(15),
    pinned: z.array(span),
    /** The ids of the cases in use, in the design's order, and the hashes of their inputs. */
    cases: z.array(z.string()),
    inputs: z.array(z.string()),
    /** They take the place of the skill as variants, each on its own cases. */
    runs: z.array(z.looseObject({ key: matching(SEGMENT), cases: z.array(z.string()) })),
  }),
  z.looseObject({
    kind: z.literal('proof'),
    project_id: z.string(),
    draft: z.int(),
    /** The variant that the draft is an edit of. */
    base: z.string().optional(),
    /** The hashes of its inputs, and how many drafts of these skills they have tested, with this one. */
    inputs: z.array(z.string()),
    looks: z.int(),
    /** The skills that the draft was built from, also those that it is not tested against. */
    source_ids: z.array(z.string()).optional(),
    /** Set when it is a description that is tested. */
    rivals: z.array(rival).optional(),
  }),
  z.looseObject({ kind: z.literal('triggers'), rivals: z.array(rival) }),
]);

export const MAX_REPEATS = 100;

/** A variant that had clearly lost to another after a round, counted from 1. */
const drop = z.looseObject({
  variant: z.string(),
  round: z.int().min(1),
  /** The project's at the time. */
  repeats: z.int().min(1),
  by: z.string(),
  gap: z.object({ mean: z.number(), interval: z.tuple([z.number(), z.number()]) }),
  risk: z.number(),
});
export type Drop = z.infer<typeof drop>;

const race = z.looseObject({
  /** The ids of each round's cases, and how many rounds have been decided. */
  rounds: z.array(z.array(z.string())).min(1),
  closed: z.int().min(0),
  over: z.boolean(),
  drops: z.array(drop),
});
export type Race = z.infer<typeof race>;

/** What was added to a finished project: these variants, and so many cases and repeats. */
const extension = z.looseObject({
  at: z.string(),
  variants: z.array(z.string()),
  cases: z.int().min(0),
  repeats: z.int().min(0),
});

export const shard = z
  .object({ index: z.int().min(1), count: z.int().min(1).max(256) })
  .refine(({ index, count }) => index <= count);
export type Shard = z.infer<typeof shard>;

/** Why a run left work undone. */
export const halt = z.looseObject({
  code: z.string(),
  message: z.string(),
  resets_at: z.string().optional(),
});
export type Halt = z.infer<typeof halt>;

export const projectConfig = z.looseObject({
  id: z.string(),
  name: z.string(),
  status: z.enum(['pending', 'running', 'paused', 'completed', 'interrupted']),
  stop_reason: halt.nullish(),
  created_at: z.string(),
  updated_at: z.string(),
  /** Set on reading a project that another program made. Such a project is never changed. */
  made_by: z.literal('skillmanager').optional(),
  simulated: z.boolean(),
  /** The kind of account that paid for the latest run. */
  paid_by: z.string().optional(),
  study: study.optional(),
  seed: z.string(),
  repeats: z.int().min(1).max(MAX_REPEATS),
  race: race.optional(),
  extensions: z.array(extension).optional(),
  /** How many gradings each answer gets; one when absent. */
  judge_samples: z.int().min(1).max(9).optional(),
  /** Its one rubric was chosen for it, in place of the baselines' own. */
  chosen_rubric: z.boolean().optional(),
  /** Set in agent mode. */
  agent: agentTerms.optional(),
  /** Every case that has no follow-ups of its own gets a simulated user. */
  simulated_user: z.boolean().optional(),
  /** The checks that run code were left out, and so were the skills' own hooks, shell and tools. */
  skip_exec: z.boolean().optional(),
  /** The project whose answers this one grades. */
  rescored_from: z.looseObject({ id: z.string(), name: z.string() }).optional(),
  /** It takes nothing from the cache. */
  fresh: z.boolean().optional(),
  /** It runs only chosen cases, as a test runner does, and counts in no standing. */
  spot_check: z.boolean().optional(),
  /** It runs only its share of the cases. */
  shard: shard.optional(),
  control: z.boolean(),
  margin: z.number().positive(),
  cli_config: z.looseObject({
    model: modelName,
    judge_model: modelName,
    effort: z.enum(EFFORTS),
    /** Set only when it is not the `effort` of the answers. */
    judge_effort: z.enum(EFFORTS).optional(),
    /** Only what was set for this project; the rest follows the user's settings of the day. */
    settings: settingsLayer.loose(),
  }),
  skills: z.array(variant).min(1),
  baselines: z
    .array(
      z.looseObject({
        ...frozenRef,
        local_path: baselinePath,
        source_skill_id: z.string().optional(),
      }),
    )
    .min(1),
  rubrics: z.array(rubric),
  /** Empty only when all are left out. */
  cases: z.array(projectCase),
  left_out: z.array(leftOut).optional(),
});

export type ProjectConfig = z.infer<typeof projectConfig>;
export type ProjectStatus = ProjectConfig['status'];

/** In a project that asks only whether a skill is loaded: the other skills on offer. */
export function rivalsIn({ study: own }: Pick<ProjectConfig, 'study'>): Rival[] | undefined {
  return own?.kind === 'segments' ? undefined : own?.rivals;
}

type FrozenModels = ProjectConfig['cli_config'];

export const judgeOf = ({ judge_model, judge_effort, effort }: FrozenModels): JudgeChoice => ({
  model: judge_model,
  effort: judge_effort ?? effort,
});

export function withJudge(
  models: Pick<FrozenModels, 'model' | 'effort' | 'settings'>,
  { model, effort }: JudgeChoice,
): FrozenModels {
  return {
    ...models,
    judge_model: model,
    judge_effort: effort === models.effort ? undefined : effort,
  };
}

/** For a hash. It is empty for a judge at the answers' effort, so the hashes of earlier releases hold. */
export const ownEffortKey = ({ judge_effort }: FrozenModels): string[] =>
  judge_effort ? [judge_effort] : [];
