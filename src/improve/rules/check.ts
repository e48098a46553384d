import { basename } from 'node:path';
import { buyAll, type JudgeCall } from '../../audit/judge-calls';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { Price } from '../../claude/prices';
import type { Variant } from '../../compare/design';
import { ResultStore } from '../../compare/result-store';
import { about } from '../../compare/submission';
import type { RunContext } from '../../runner/context';
import type { JobResult } from '../../runner/job';
import { Runner } from '../../runner/runner';
import { planShortJob, type ShortJob, type ShortJobRequest } from '../../runner/short-job';
import { estimateCost, promptTokens } from '../../runner/task';
import { tryLock } from '../../workspace/lock';
import type { Project } from '../../workspace/projects/project';
import { type RuleList, RulesFolder, type SkillRule } from '../../workspace/projects/rules';
import { anyPersonal, type FrozenSkill, sourceIn, sourcesOf, textHash } from '../sources';
import {
  checkName,
  pairsOf,
  promptFor,
  type ShownAnswer,
  skillToCheck,
  verifiedVerdicts,
} from './answers';
import { storedRules } from './findings';
import { listingOf } from './list';
import { checkSchema, listSchema, MOST_RULES } from './prompts';
import type { RulesReport } from './report';

/** A guess at one rule in a prompt, for the quote. */
const RULE_TOKENS = 40;

interface RulesWork {
  store: ResultStore;
  skill: Variant;
  source: FrozenSkill;
  folder: RulesFolder;
  answers: ShownAnswer[];
}

/** The same for a task with its answer. */
const ANSWER_TOKENS = 2000;

/** What a check would cost, before there are any answers to check. */
export function guessedRulesCost(
  answers: number,
  skillTokens: number,
  price: Price,
): { calls: number; usd: number } {
  const each = estimateCost('analysis', ANSWER_TOKENS + MOST_RULES * RULE_TOKENS, price);
  return { calls: 1 + answers, usd: estimateCost('analysis', skillTokens, price) + answers * each };
}

/** One call that lists a skill's rules, and one for each unsealed answer. What is stored is not bought again. */
export async function planRulesCheck(
  context: RunContext,
  store: ResultStore,
  reference: string | undefined,
  signal: AbortSignal,
): Promise<ShortJob<RulesReport>> {
  const { project, design } = store;
  const skill = skillToCheck(store, reference);
  const source = sourceIn(await sourcesOf(project), skill.key);
  const folder = new RulesFolder(project.dir, skill.key);
  const { pairs, unloaded } = pairsOf(store, skill);
  if (pairs.length === 0)
    throw new AssayError(
      'BAD_USAGE',
      unloaded > 0
        ? t`The agent did not load ${skill.label} in any case that can be checked, so its rules played no part. Held-back cases are never checked.`
        : t`There are no answers to check against the rules of ${skill.label}. Held-back cases are never checked.`,
    );
  const answers = pairs.flatMap(({ own, control }) => (control ? [own, control] : [own]));
  const job: RulesWork = { store, skill, source, folder, answers };

  const rules = (await folder.list())?.rules ?? [];
  const due = await callsDue(job, rules);
  const prompts =
    rules.length > 0
      ? due.map(({ prompt }) => promptTokens(prompt))
      : [
          promptTokens(listingOf(source.content, !!design.agent).prompt),
          ...due.map(({ prompt }) => promptTokens(prompt) + MOST_RULES * RULE_TOKENS),
        ];
  const request: ShortJobRequest<RulesReport> = {
    name: t`Checking the rules of ${skill.label}`,
    scope: { kind: 'rules', project: basename(project.dir), variant: skill.key },
    scenario: 'analysis',
    project: project.config,
    prompts,
    work: (runner, onStep) => alone(project, () => checkRules(job, runner, onStep)),
  };
  return planShortJob(context, project.workspace, request, signal);
}

/** A second process would buy the same replies. */
async function alone<T>({ workspace, dir, config }: Project, work: () => Promise<T>): Promise<T> {
  const lock = await tryLock(workspace, `${basename(dir)}.rules`);
  if (lock) return work().finally(() => lock.release());
  const message = t`Rules are already being checked in "${config.name}".`;
  throw new AssayError('PROJECT_BUSY', message, t`Let that finish.`);
}

async function checkRules(
  job: RulesWork,
  runner: Runner,
  onStep: (message: string) => void,
): Promise<JobResult<RulesReport>> {
  const { store, skill, source, folder } = job;
  const stored = await folder.list();
  if (!stored?.rules.length) onStep(t`Listing the rules`);
  const { rules } = stored?.rules.length ? stored : await buyList(job, runner);
  const stop =
    rules.length > 0 ? await buyAll(runner, await callsDue(job, rules), onStep) : undefined;
  const report = await storedRules(store, skill.key);
  await folder.writeFindings({
    content_hash: textHash(source.content),
    source_path: source.meta.source_path,
    rules: report.checked_cases > 0 ? report.rules : [],
  });
  return { value: report, sentence: report.sentence, stop };
}

async function buyList(
  { store, skill, source, folder }: RulesWork,
  runner: Runner,
): Promise<RuleList> {
  const { prompt, read } = listingOf(source.content, !!store.design.agent);
  const purpose = {
    scenario: 'analysis',
    target: `rules of ${skill.label}`,
    subject: 'rules',
  } as const;
  const outcome = await runner.structured({ ...prompt, ...purpose }, listSchema);
  if (!outcome.ok) throw runner.stopReason ?? outcome.error;
  const list = { ...read(outcome.value), model: outcome.call.model, usage: { ...outcome.usage } };
  await folder.writeList(list, anyPersonal([source]));
  return list;
}

async function callsDue(
  { folder, answers }: RulesWork,
  rules: readonly SkillRule[],
): Promise<Pick<JudgeCall, 'prompt' | 'buy'>[]> {
  const { found } = await folder.checks.all();
  const byName = new Map(answers.map((answer) => [checkName(rules, answer), answer]));
  return [...byName]
    .filter(([name]) => !found.has(name))
    .map(([name, answer]) => {
      const prompt = promptFor(rules, answer);
      const { target, subject } = about(answer.slot);
      const task = {
        ...prompt,
        scenario: 'analysis',
        target: `rules: ${target}`,
        subject,
      } as const;
      const buy: JudgeCall['buy'] = async (runner) => {
        const outcome = await runner.structured(task, checkSchema(rules.length));
        if (!outcome.ok) return outcome.error;
        const verdicts = verifiedVerdicts(rules, answer, outcome.value);
        await folder.checks.write(name, { ...verdicts, usage: { ...outcome.usage } });
        return undefined;
      };
      return { prompt, buy };
    });
}
