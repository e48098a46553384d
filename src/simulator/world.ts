import { hashOf } from '../base/hash';
import { clamp, sum } from '../base/values';
import { z } from '../base/zod';
import { act } from './agent';
import { normal, uniform } from './chance';
import { doChore } from './chores';
import { PromptCache } from './prompt-cache';
import { advice } from './proposer';
import type { SimulatedReply } from './reply';
import { type ModelRequest, section } from './request';

/** An instruction that the simulated model obeys, and what the simulated judge makes of it. */
export interface Habit {
  /** Looked for in the system prompt. */
  cue: RegExp;
  /** Text that obeying leaves in the answer. It is all that the judge goes by. */
  mark: string;
  /** Points won or lost, by rubric dimension. */
  points: Record<string, number>;
  /** The judge's reason when it finds the mark. */
  remark: string;
  /** The line that the judge asks for when a good mark is missing, or objects to when a bad one is there. */
  line?: string;
}

/** The truth behind a simulation: which instructions matter, by how much, under what noise. */
export interface World {
  seed: string;
  habits: readonly Habit[];
  /** The score of an answer with no habit, on a case of middling difficulty. */
  base: number;
  /** Standard deviations, in points: between cases, and between answers to one case. */
  caseSpread: number;
  noise: number;
  /** The points that the judge adds each time that an answer's length doubles. */
  lengthBias?: number;
  /** The chance that an answer fails its case's first assertion, and no other. By default each goes by the answer's score. */
  failChance?: (task: string, habits: readonly Habit[]) => number;
  /** What the model thinks before it answers. */
  think?: (task: string) => string;
  cache?: PromptCache;
  /** Writes the answer, which must hold the mark of each habit given. */
  write: (task: string, habits: readonly Habit[]) => string;
}

/** The same request always gets the same reply, so that a resumed run equals an unbroken one. */
export function replyIn(world: World, request: ModelRequest): SimulatedReply {
  if (!request.schema && request.tools.length > 0)
    return act(request, (seen) => answer(world, seen));
  const usage = world.cache?.usageOf(request);
  if (request.schema)
    return { usage, structured: doChore(world.habits, request) ?? grade(world, request) };
  return { usage, thinking: world.think?.(request.input), text: answer(world, request) };
}

function answer(world: World, { system, input }: Pick<ModelRequest, 'system' | 'input'>): string {
  const obeyed = world.habits.filter(({ cue }) => cue.test(system));
  // The tag differs between prompts, which gives each its own noise.
  const tag = hashOf(world.seed, system, input).slice(0, 6);
  return `${world.write(input, obeyed)}\n\n(Simulated answer ${tag})`;
}

const object = <T extends z.ZodType>(properties: T): z.ZodObject<{ properties: T }> =>
  z.object({ properties });

const judgeSchema = object(
  z.object({
    scores: object(
      z.record(z.string(), object(z.object({ score: z.object({ maximum: z.number() }) }))),
    ).optional(),
    better: z.unknown().optional(),
  }),
);
const USUAL_LENGTH = 200;
/** The judge calls a head-to-head a tie within this many points. */
const TIE = 1;

/** What the judge thinks of an answer, in points, before any habit. */
function levelOf(world: World, task: string, output: string): number {
  return (
    world.base +
    world.caseSpread * normal(world.seed, task) +
    world.noise * normal(world.seed, task, output) +
    (world.lengthBias ?? 0) * Math.log2((output.length + 1) / USUAL_LENGTH)
  );
}

function choose(world: World, input: string): unknown {
  const worth = (part: string): number => {
    const output = section(input, part);
    const shown = world.habits.filter(({ mark }) => output.includes(mark));
    const points = shown.flatMap((habit) => Object.values(habit.points));
    return levelOf(world, section(input, 'task'), output) + sum(points);
  };
  const lead = worth('answer_a') - worth('answer_b');
  const better = Math.abs(lead) < TIE ? 'tie' : lead > 0 ? 'A' : 'B';
  return {
    reason: better === 'tie' ? 'Little tells them apart.' : `${better} serves the task better.`,
    better,
  };
}

function grade(world: World, { input, schema }: ModelRequest): unknown {
  const form = judgeSchema.parse(schema).properties;
  if (form.better) return choose(world, input);
  const output = section(input, 'answer');
  const shown = world.habits.filter(({ mark }) => output.includes(mark));
  const level = levelOf(world, section(input, 'task'), output);

  const dimensions = Object.entries(form.scores?.properties ?? {});
  const scores = dimensions.map(([key, { properties }]) => {
    const { maximum } = properties.score;
    const felt = shown.filter(({ points }) => key in points);
    const exact = (maximum * level) / 100 + sum(felt.map(({ points }) => points[key] ?? 0));
    // Rounding at random keeps the planted mean.
    const score = clamp(Math.floor(exact + uniform(world.seed, output, key)), 0, maximum);
    const wishes = world.habits.flatMap((habit) => {
      const [points = 0, isShown] = [habit.points[key], shown.includes(habit)];
      if (!habit.line || points === 0 || points > 0 === isShown) return [];
      return (isShown ? advice.remove : advice.add)(habit.line);
    });
    const reason =
      [...felt.map(({ remark }) => remark), ...wishes].join(' ') ||
      'Nothing stands out either way.';
    return [key, { reason, score }] as const;
  });

  const assertions = [...section(input, 'assertions').matchAll(/^(\d+)\. /gm)].map(([, number]) => {
    const fails = world.failChance?.(section(input, 'task'), shown);
    const chance = fails === undefined ? level / 100 : number === '1' ? 1 - fails : 1;
    const passed = uniform(world.seed, output, number) < chance;
    const reason = passed ? 'The answer does this.' : 'The answer does not show this.';
    return { number: Number(number), reason, quote: passed ? output.slice(0, 30) : '', passed };
  });
  return { assertions, scores: Object.fromEntries(scores) };
}
