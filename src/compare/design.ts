import { basename, join } from 'node:path';
import { caseTitles } from '../base/case-titles';
import { hashOf, orderByHash } from '../base/hash';
import { t } from '../base/l10n';
import { unique } from '../base/values';
import type { TestCase } from '../formats/case';
import type { Rubric, RubricChoice } from '../formats/rubric';
import { type SkillHome, withoutOwnFiles } from '../formats/surroundings/home';
import { rubricChooser } from '../grading/choose-rubric';
import type { ScoringScheme } from '../grading/score';
import type { BaselineBody } from '../workspace/asset-kinds';
import { nameDispenser, safeName } from '../workspace/names';
import type { AgentTerms } from '../workspace/projects/agent-run';
import { readHome } from '../workspace/projects/home';
import {
  CONTROL_ID,
  type Project,
  type ProjectConfig,
  readBaselines,
  readPrompt,
  runPromptFile,
  runSkillFile,
} from '../workspace/projects/project';
import type { Shard } from '../workspace/projects/project-config';
import type { ResultKey } from '../workspace/projects/results';
import { damaged } from '../workspace/storage';
import { asMix, hashOfHome, hashOfNative, type NativeVariant, readNative } from './agent/native';
import { userMessageOf } from './answer-prompt';
import { kindOf } from './kinds';
import {
  caseAsRun,
  type CheckCounting,
  countedChecks,
  countingOf,
  EDITION,
  rubricKeeper,
} from './scheme';

export interface Variant {
  /** Unique in the project, and the name of its folder of results. */
  key: string;
  skillId: string;
  name: string;
  label: string;
  version: string;
  prompt: string;
  /** Set when it is not the project's own. */
  model?: string | undefined;
  /** In agent mode, what is loaded in place of the prompt. */
  native?: NativeVariant | undefined;
  home?: SkillHome | undefined;
  /** The ids of its cases, when it does not answer them all. */
  only?: ReadonlySet<string>;
}

export interface Trial
  extends ScoringScheme, Pick<ProjectConfig['cases'][number], 'edition' | 'calls' | 'repository'> {
  /** Unique in the project, and the name of its result files. */
  id: string;
  /** What it is called on screen. */
  title: string;
  testCase: TestCase;
  /** The input with its files, as it is sent. */
  message: string;
  sealed: boolean;
  /** Positions in the project's baselines, and in that baseline's cases. */
  baseline: number;
  index: number;
  /** The paths of the files that were taken out of `testCase`. */
  withheld?: string[] | undefined;
}

/** What a comparison runs: every variant on every case, so many times. */
export interface Design {
  variants: Variant[];
  trials: Trial[];
  repeats: number;
  judgeSamples: number;
  /** Set in agent mode. */
  agent?: AgentTerms | undefined;
  skipExec?: boolean | undefined;
  /** Whether it takes from the cache and adds to it, only adds, or does neither. */
  cache: 'use' | 'refresh' | 'off';
}

/** One result to be had. */
export interface Slot extends ResultKey {
  of: Variant;
  trial: Trial;
}

export const CONTROL: Variant = {
  key: CONTROL_ID,
  skillId: CONTROL_ID,
  name: t`No skill`,
  label: t`No skill`,
  version: '',
  prompt: '',
};

/** Whether all that is compared is a project's instructions, such as a CLAUDE.md. */
const isOfInstructions = ({ variants }: Pick<Design, 'variants'>): boolean =>
  variants.every((one) => one === CONTROL || one.native?.skill.type === 'instructions');

/** The control is named after what it lacks. */
export function labelIn(design: Pick<Design, 'variants'>, variant: Variant): string {
  return variant === CONTROL && isOfInstructions(design) ? t`No instructions` : variant.label;
}

/** The control, as a sentence names it. */
export function controlInWords(design: Pick<Design, 'variants'>): string {
  return isOfInstructions(design) ? t`Claude with no instructions` : t`Claude with no skill`;
}

/** The control has the first home that a skill has, without that skill. */
export function homeIn(
  { variants }: Pick<Design, 'variants'>,
  variant: Variant,
): SkillHome | undefined {
  if (variant !== CONTROL) return variant.home;
  const first = variants.find(({ home }) => home)?.home;
  return first && withoutOwnFiles(first);
}

/** Texts that differ only in spaces at the ends of lines are the same text. */
export function fingerprintOf({ prompt, native, home, model = '' }: Variant): string {
  const lines = prompt.trim().split('\n');
  return (
    lines.map((line) => line.trimEnd()).join('\n') +
    (native ? hashOfNative(native) : '') +
    (native && home ? hashOfHome(home) : '') +
    model
  );
}

/** Gives each case an id that is safe as a file name, its rubric, and its side of the seal. */
export function layOutTrials(
  baselines: readonly BaselineBody[],
  { rubric, ...counting }: CheckCounting & { rubric?: RubricChoice | undefined } = {},
): Trial[] {
  const [idFor, keep] = [nameDispenser(), rubricKeeper()];
  const sealed = sealedInputs(baselines.flatMap(({ cases }) => cases.map(({ input }) => input)));
  return baselines.flatMap(({ cases, rubric: own, rubric_weight }, baseline) => {
    const rubricFor = rubricChooser(cases, rubric ?? own, counting.mode);
    const titles = caseTitles(cases);
    return cases.map((written, index) => {
      const testCase = caseAsRun(written, counting, EDITION);
      const checks = countedChecks(testCase, counting);
      return {
        edition: EDITION,
        id: idFor(safeName(testCase.id)),
        title: titles[index] ?? '',
        testCase,
        message: userMessageOf(testCase).text,
        rubric: keep(rubricFor({ ...testCase, checks })),
        rubricWeight: rubric_weight,
        checks,
        sealed: sealed.has(testCase.input),
        baseline,
        index,
      };
    });
  });
}

/** The rubric that the user chose for all of a project's cases: one that they would not have got by themselves. */
export async function chosenRubric(project: Project): Promise<Rubric | undefined> {
  const [only, other] = project.config.rubrics;
  const own = layOutTrials(await readBaselines(project), countingOf(project.config));
  return !other && own.some(({ rubric }) => rubric.id !== only?.id) ? only : undefined;
}

/** The trial without these files of its case. */
export function withholding(trial: Trial, paths: string[] = []): Trial {
  if (paths.length === 0) return trial;
  const isKept = ({ path }: { path: string }): boolean => !paths.includes(path);
  const { files, repo } = trial.testCase;
  const commits = repo?.commits?.map((one) => ({ ...one, files: one.files.filter(isKept) }));
  const testCase = {
    ...trial.testCase,
    files: files.filter(isKept),
    ...(commits && { repo: { ...repo, commits } }),
  };
  return { ...trial, testCase, message: userMessageOf(testCase).text, withheld: paths };
}

/** The third with the lowest hashes: no seed, so a baseline has the same sealed cases in every project. */
export function sealedInputs(inputs: readonly string[]): Set<string> {
  const ordered = orderByHash(unique(inputs), (input) => input);
  return new Set(ordered.slice(0, Math.round(ordered.length / 3)));
}

/** A proof needs answers that nobody has seen, and simulated ones never mix with real ones. */
export function cacheUseOf({
  simulated,
  study,
  fresh,
}: Pick<ProjectConfig, 'simulated' | 'study' | 'fresh'>): Design['cache'] {
  if (simulated || kindOf({ study }).isFinal) return 'off';
  return fresh ? 'refresh' : 'use';
}

export async function readDesign(project: Project): Promise<Design> {
  const { control, cases, rubrics, repeats, judge_samples, agent, skip_exec } = project.config;
  const variants = await readVariants(project);
  const baselines = await readBaselines(project);
  const titles = baselines.map((baseline) => caseTitles(baseline.cases));
  const trials = cases.map((entry): Trial => {
    const written = baselines[entry.baseline]?.cases[entry.index];
    const testCase = written && caseAsRun(written, countingOf(project.config), entry.edition);
    const rubric = rubrics.find(({ id }) => id === entry.rubric);
    if (!testCase || !rubric)
      throw damaged(project.dir, t`case ${entry.id} or its rubric is missing`);
    const trial = {
      ...entry,
      title: titles[entry.baseline]?.[entry.index] ?? entry.id,
      testCase,
      message: userMessageOf(testCase).text,
      rubric,
      rubricWeight: baselines[entry.baseline]?.rubric_weight,
      checks: countedChecks(testCase, countingOf(project.config)),
    };
    return withholding(trial, entry.withheld);
  });
  return {
    variants: control ? [...variants, CONTROL] : variants,
    trials,
    repeats,
    judgeSamples: judge_samples ?? 1,
    agent,
    skipExec: skip_exec,
    cache: cacheUseOf(project.config),
  };
}

async function readVariants(project: Project): Promise<Variant[]> {
  const { skills, study } = project.config;
  const variants: Variant[] = [];
  for (const skill of skills) {
    const { local_path, ref_id: skillId, name, label, version, model } = skill;
    const own = {
      key: basename(local_path),
      skillId,
      name,
      label,
      version,
      model,
      native: await readNative(project, skill),
      home: await readHome(join(project.dir, local_path)),
    };
    if (study?.kind !== 'segments')
      variants.push({ ...own, prompt: await readPrompt(project, skill) });
    for (const { key, cases } of study?.kind === 'segments' ? study.runs : []) {
      const prompt = await readPrompt(project, skill, runPromptFile(key));
      const native =
        own.native && asMix(own.native, await readPrompt(project, skill, runSkillFile(key)));
      variants.push({ ...own, key, label: key, prompt, native, only: new Set(cases) });
    }
  }
  return variants;
}

export function slotOf(of: Variant, trial: Trial, repeat: number): Slot {
  return { variant: of.key, caseId: trial.id, repeat, of, trial };
}

/**
 * Every slot, in running order: shuffled cases, each a block with all its variants, and a whole
 * pass before any repeat. Wherever a run stops, it has compared the variants on a fair sample.
 * A shard gets whole cases, with all their variants, and the same ones on every machine.
 */
export function schedule(design: Design, seed: string, shard?: Shard): Slot[] {
  const { variants, repeats } = design;
  const trials = shard ? shareOf(design.trials, shard) : design.trials;
  const passes = Array.from({ length: repeats }, (_, index) => index + 1);
  return passes.flatMap((repeat) =>
    orderByHash(trials, ({ id }) => id, hashOf(seed, repeat)).flatMap((trial) =>
      orderByHash(variants, ({ key }) => key, hashOf(seed, trial.id))
        .filter(({ only }) => only?.has(trial.id) ?? true)
        .map((of) => slotOf(of, trial, repeat)),
    ),
  );
}

function shareOf(trials: readonly Trial[], { index, count }: Shard): Trial[] {
  const dealt = orderByHash(trials, ({ id }) => id, 'shard');
  return dealt.filter((_, position) => position % count === index - 1);
}
