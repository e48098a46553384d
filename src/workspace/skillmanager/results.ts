import { basename, join } from 'node:path';
import { messageOf } from '../../base/errors';
import { sum } from '../../base/values';
import { type Project, readBaselines } from '../projects/project';
import type { Result, ResultKey } from '../projects/results';
import { readJson } from '../storage';
import { foldersIn } from './folders';
import { RUBRIC } from './project';
import { type ResultFile, resultFile, resultPaths } from './result-files';

/** One result file: what it holds in our terms, or why it does not count. */
export type Inherited =
  | { path: string; key: ResultKey; result: Result }
  | { path: string; key?: ResultKey | undefined; problem: string };

interface Candidate {
  /** Unique in the project, unlike `ownId`, which cases of two baselines may share. */
  id: string;
  ownId: string;
  baselineId: string;
  input: string;
}

/**
 * Every result file of a SkillManager project. Their paths say little (most are `undefined.json`),
 * so each is placed by the skill, baseline and input that it names, and counts once.
 */
export async function readInheritedResults(project: Project): Promise<Inherited[]> {
  const { dir, config } = project;
  const cases = await candidatesOf(project);
  const variants = new Map(config.skills.map((one) => [one.ref_id, basename(one.local_path)]));
  const taken = new Set<string>();
  const claim = (variant?: string, caseId?: string): ResultKey | undefined => {
    if (!variant || !caseId || taken.has(`${variant}/${caseId}`)) return undefined;
    taken.add(`${variant}/${caseId}`);
    return { variant, caseId, repeat: 1 };
  };

  const found: Inherited[] = [];
  const damaged: { path: string; folder: string; problem: string }[] = [];
  for (const folder of await foldersIn(join(dir, 'results'))) {
    for (const path of await resultPaths(dir, folder)) {
      try {
        const file = await readJson(path, resultFile);
        const key = claim(variants.get(file.skill_id), caseOf(file, cases)?.id);
        const problem = `${path} is not counted: it fits no skill and case of this project, or repeats another result.`;
        found.push(key ? { path, key, result: toResult(file, key) } : { path, problem });
      } catch (error) {
        damaged.push({ path, folder, problem: messageOf(error) });
      }
    }
  }
  // Only its path can place a damaged file, and never over a sound one.
  for (const { path, folder, problem } of damaged) {
    const name = basename(path, '.json');
    const guess = name === 'undefined' ? cases[0] : cases.find(({ ownId }) => ownId === name);
    found.push({ path, problem, key: claim(folder, guess?.id) });
  }
  return found;
}

async function candidatesOf(project: Project): Promise<Candidate[]> {
  const { cases, baselines } = project.config;
  const bodies = await readBaselines(project);
  return cases.flatMap(({ id, baseline, index }) => {
    const testCase = bodies[baseline]?.cases[index];
    const baselineId = baselines[baseline]?.ref_id ?? '';
    return testCase ? { id, ownId: testCase.id, baselineId, input: testCase.input } : [];
  });
}

function caseOf(file: ResultFile, cases: readonly Candidate[]): Candidate | undefined {
  const alike = cases.filter(
    ({ baselineId, input }) => baselineId === file.baseline_id && input === file.input,
  );
  return alike.find(({ ownId }) => ownId === file.case_id) ?? alike[0];
}

const NOT_RECORDED = { calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };

function toResult(file: ResultFile, { caseId, repeat }: ResultKey): Result {
  return {
    ...file,
    ...gradeOf(file),
    case_id: caseId,
    repeat,
    simulated: false,
    error: file.error || null,
    cli_args: [],
    effort: '',
    rubric: RUBRIC.id,
    hashes: { prompt: '', case: '', rubric: '' },
    score_reasons: {},
    score_reasoning: file.score_reasoning || null,
    score_evaluated_at: file.score_evaluated_at || null,
    assertions: [],
    judge_model: null,
    usage: { answer: NOT_RECORDED, judge: NOT_RECORDED },
  };
}

/** The judge's reply was stored unchecked, so its total is ignored and each part is checked now. */
function gradeOf({
  status,
  scores,
}: ResultFile): Pick<Result, 'scores' | 'judge_error' | 'judge_raw'> {
  const none = { scores: null, judge_error: null, judge_raw: null };
  if (status === 'failed') return none;
  if (!scores) return { ...none, judge_error: 'UNKNOWN: SkillManager stored no scores.' };
  const points: Record<string, number> = {};
  for (const { key, max } of RUBRIC.dimensions) {
    const value = scores[key];
    if (typeof value !== 'number' || value < 0 || value > max) {
      const judge_error = `OUTPUT_PARSE_FAILED: ${key} is not a number from 0 to ${max}.`;
      return { scores: null, judge_error, judge_raw: JSON.stringify(scores) };
    }
    points[key] = value;
  }
  return { ...none, scores: { ...points, total: sum(Object.values(points)) } };
}
