import { hashOf } from '../../base/hash';
import { groupBy } from '../../base/values';
import type { CliInfo } from '../../claude/inspect';
import { hasPlaceholders } from '../../formats/surroundings/arguments';
import { judgePrompt } from '../../grading/judge-prompt';
import type { Policy } from '../../runner/policy';
import {
  answerCache,
  type Cache,
  type CachedAnswer,
  type CachedGrading,
  gradingCache,
} from '../../workspace/cache';
import type { Result } from '../../workspace/projects/results';
import type { Workspace } from '../../workspace/workspace';
import { instructionFilesIn } from '../agent/instructions';
import { hashOfHome, hashOfNative } from '../agent/native';
import { describedAgain, withAllMessages } from '../agent/record';
import { type Design, homeIn, type Slot, type Trial, type Variant } from '../design';
import { isTainted } from '../outages';
import { solverOf } from '../solvers/choose';
import { submissionOf } from '../submission';

type Answered = Pick<Result, 'actual_output' | 'agent' | 'checks' | 'conversation'>;

/** Answers and gradings that any project of the workspace has bought, by all that shapes them. */
export class ResultCache {
  private readonly answers: Cache<CachedAnswer>;
  private readonly gradings: Cache<CachedGrading>;
  private readonly keys: Map<Variant | Trial, string>;
  private readonly setting: string;
  private readonly judge: string;

  constructor(
    workspace: Workspace,
    private readonly design: Design,
    { scenarios, effort, judgeEffort }: Policy,
    info: CliInfo,
  ) {
    [this.answers, this.gradings] = [answerCache(workspace), gradingCache(workspace)];
    const release = info.version.split('.').slice(0, 2);
    // The control of a CLAUDE.md works in another folder than that of a skill.
    const agent = design.agent && [
      design.agent,
      design.skipExec ?? false,
      ...(instructionFilesIn(design) ?? []),
    ];
    const identityOf = (name: string): string =>
      hashOf(info.model(name).id, info.model(name).setUp);
    this.setting = hashOf(effort, release, agent);
    this.judge = identityOf(scenarios.scoring.model) + (judgeEffort === effort ? '' : judgeEffort);
    this.keys = new Map<Variant | Trial, string>([
      ...numbered(
        design.variants,
        (variant) =>
          identityOf(variant.model ?? scenarios.test_exec.model) + variantKey(design, variant),
      ),
      // The project's own model plays the user, for the variants on other models too.
      ...numbered(
        design.trials,
        (trial) =>
          solverOf(design).cacheKey(trial) +
          (trial.testCase.user ? identityOf(scenarios.test_exec.model) : ''),
      ),
    ]);
  }

  /** An agent's run is described afresh, for this slot's checks. */
  async answerTo(slot: Slot): Promise<CachedAnswer | undefined> {
    if (this.design.cache !== 'use') return undefined;
    const found = await this.answers.get(this.answerKey(slot));
    const solver = solverOf(this.design);
    if (!found || isTainted(found, slot.trial, solver)) return undefined;
    const answer = { ...found, run: found.run && (await describedAgain(found.run, slot.trial)) };
    return solver.kind === 'agent' ? withAllMessages(answer) : answer;
  }

  async keepAnswer(slot: Slot, answer: CachedAnswer): Promise<void> {
    if (this.design.cache !== 'off') await this.answers.set(this.answerKey(slot), answer);
  }

  /** `sample` counts the gradings of one answer, from 0. */
  gradingOf(slot: Slot, answered: Answered, sample: number): Promise<CachedGrading | undefined> {
    if (this.design.cache !== 'use') return Promise.resolve(undefined);
    return this.gradings.get(this.gradingKey(slot, answered, sample));
  }

  async keepGrading(
    slot: Slot,
    answered: Answered,
    sample: number,
    grading: CachedGrading,
  ): Promise<void> {
    if (this.design.cache !== 'off')
      await this.gradings.set(this.gradingKey(slot, answered, sample), grading);
  }

  private answerKey({ of, trial, repeat }: Slot): string {
    return hashOf(this.setting, this.keys.get(of), this.keys.get(trial), repeat);
  }

  private gradingKey(slot: Slot, answered: Answered, sample: number): string {
    // What a run of the code printed holds timings, so only how it ended counts.
    const checks = answered.checks?.map((check) => ({ ...check, output: '' }));
    const prompt = judgePrompt(
      slot.trial.rubric,
      submissionOf(slot.trial, { ...answered, checks }),
    );
    return hashOf(
      this.answerKey(slot),
      this.judge,
      prompt,
      sample,
      ...(answered.agent?.images ?? []),
    );
  }
}

function variantKey(design: Design, variant: Variant): string {
  const { prompt, native } = variant;
  const home = design.agent && homeIn(design, variant);
  // Release 0.1.0 sent a prompt with its placeholders still in it.
  const own = native
    ? hashOf(native.skill.name, native.skill.content, hashOfNative(native), native.rivals)
    : prompt + (hasPlaceholders(prompt) ? ' filled' : '');
  return home ? hashOf(own, hashOfHome(home)) : own;
}

/** Twins are numbered apart: one answer that stood for two would count as more evidence than it is. */
function numbered<T>(items: readonly T[], keyOf: (item: T) => string): [T, string][] {
  const keyed = items.map((item) => ({ item, key: hashOf(keyOf(item)) }));
  return groupBy(keyed, ({ key }) => key).flatMap((twins) =>
    twins.map(({ item, key }, number): [T, string] => [item, `${key} ${number}`]),
  );
}
