import { createInterface } from 'node:readline/promises';
import {
  adoptJudge,
  auditOf,
  cheaperJudges,
  closestPair,
  DEFAULT_PROBES,
  gradeBlind,
  nextBlind,
  planHeadToHead,
  planJudgeTrial,
  planProbes,
  probeCount,
  setOverride,
  tally,
  TRIAL_CASES,
  trialCases,
  type VariantPair,
} from '../../audit';
import { AssayError, toAssayError } from '../../base/errors';
import { describeProject, findSlot, findVariant, type ResultStore } from '../../compare';
import type { RunContext, ShortJob } from '../../runner';
import {
  EFFORTS,
  type JudgeChoice,
  judgeOf,
  modelName,
  type ProjectConfig,
  userScore,
} from '../../workspace';
import { type AssayCommand, checked } from '../assay-command';
import { loadStore, replyWith } from '../compare/project-reply';
import { titleOf } from '../compare/report-text';
import { showResult } from '../compare/result-command';
import { runShortJob } from '../jobs/execute';
import { type CommonOptions, REPEAT, type RunOptions, withRunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { adoptedText, auditText, blindText, headToHeadText } from './text';

const SCORE = [
  '--score <points>',
  'from 0 to 100',
  checked(userScore, (text) => (text.trim() ? Number(text) : NaN)),
] as const;

/** Adds the commands that look into a project's grading. */
export function addAuditCommands(assay: AssayCommand): void {
  const auditing = assay
    .onProject('audit', "show how far you can trust a project's judge, the model that grades")
    .number(
      '--probe [answers]',
      `first test the judge: have it grade this many answers again, as they are and altered (default: ${DEFAULT_PROBES})`,
      probeCount,
    )
    .option(
      '--cheaper-judge [model]',
      'first have this model grade a sample, to see if it ranks the same way (default: haiku)',
      checked(modelName),
    )
    .choice(
      '--judge-effort <level>',
      'the effort of that judge; alone, it tries the same model',
      EFFORTS,
    )
    .number(
      '--cases <n>',
      `how many cases the cheaper judge is tried on (default: ${TRIAL_CASES})`,
      trialCases,
    )
    .option('--adopt', 'use the cheaper judge that the audit recommends for new comparisons');
  withRunOptions(auditing).handle(audit);

  assay
    .onProject(
      'grade',
      "grade answers yourself without seeing the judge's scores, to audit the judge",
    )
    .option('--id <id>', 'the answer that --score is for')
    .option(...SCORE)
    .handle(grade);

  const onResult = (name: string, description: string): AssayCommand =>
    assay
      .onProject(name, description)
      .argument('<skill>', 'the skill\'s name in the ranking, or "control" for no skill')
      .argument('<case>', "the case's id")
      .number(...REPEAT);
  onResult('result', "show one answer with its grades, and an agent's every step").handle(
    showResult,
  );
  onResult('override', 'replace the score of one answer with your own')
    .option(...SCORE)
    .option('--note <text>', 'why you changed the score')
    .option('--clear', 'take the override back')
    .handle(override);

  const meeting = assay
    .onProject(
      'head-to-head',
      'have the judge pick the better answer of two skills, without knowing whose each is',
    )
    .argument('[skills...]', 'two names from the ranking (default: the best two)');
  withRunOptions(meeting).handle(headToHead);
}

interface AuditOptions extends RunOptions {
  probe?: number | true;
  cheaperJudge?: string | true;
  cases?: number;
  adopt?: boolean;
}

async function audit(project: string, options: AuditOptions): Promise<CommandReply> {
  const store = await loadStore(project, options);
  const count = options.probe === true ? DEFAULT_PROBES : options.probe;
  const trial = judgeToTry(store.project.config, options);
  if (count && trial)
    throw new AssayError(
      'BAD_USAGE',
      'Either test the judge or try a cheaper one, but not both at once.',
    );
  const plan:
    ((context: RunContext, signal: AbortSignal) => Promise<ShortJob<undefined>>) | undefined = count
    ? (context, signal) => planProbes(context, store, count, signal)
    : trial &&
      (async (context, signal) => {
        const job = await planJudgeTrial(context, store, trial, signal);
        // An alias gives way to its id, by which the audit knows the judge.
        trial.model = job.estimate.model;
        return job;
      });
  const error = plan && (await runShortJob(options, 'test_exec', plan)).stop;
  if (error || !options.adopt) return { ...(await auditReply(store)), error };
  return adoptJudge(store, trial).then(
    async (adopted) => ({
      json: { ...(await auditReply(store)).json, adopted },
      text: adoptedText(adopted),
    }),
    async (refusal: unknown) => ({ ...(await auditReply(store)), error: toAssayError(refusal) }),
  );
}

function judgeToTry(
  config: ProjectConfig,
  { cheaperJudge, judgeEffort, cases = TRIAL_CASES }: AuditOptions,
): (JudgeChoice & { cases: number }) | undefined {
  if (!cheaperJudge && !judgeEffort) return undefined;
  const own = judgeOf(config.cli_config);
  const { model, effort } =
    cheaperJudge === true
      ? (cheaperJudges(config)[0] ?? own)
      : { ...own, model: cheaperJudge ?? own.model };
  return { model, effort: judgeEffort ?? effort, cases };
}

async function auditReply(store: ResultStore): Promise<CommandReply> {
  const [project, found] = [describeProject(store.project), await auditOf(store)];
  return {
    json: { project, audit: found },
    text: `${titleOf(project)}\n\n${auditText(found, project)}`,
  };
}

async function headToHead(
  reference: string,
  names: string[],
  options: RunOptions,
): Promise<CommandReply> {
  const store = await loadStore(reference, options);
  const [a, b, extra] = names.map((name) => findVariant(store.design, name));
  if (a && (!b || extra || a === b))
    throw new AssayError('BAD_USAGE', 'Name two different skills, or none for the best two.');
  const pair: VariantPair = a && b ? [a, b] : closestPair(store);
  const { stop: error } = await runShortJob(options, 'test_exec', (context, signal) =>
    planHeadToHead(context, store, pair, signal),
  );
  const [project, head_to_head] = [describeProject(store.project), await tally(store, pair)];
  return {
    json: { project, head_to_head },
    text: `${titleOf(project)}\n\n${headToHeadText(head_to_head)}`,
    error,
  };
}

interface OverrideOptions extends CommonOptions {
  score?: number;
  note?: string;
  clear?: boolean;
  repeat: number;
}

async function override(
  project: string,
  variant: string,
  caseId: string,
  options: OverrideOptions,
): Promise<CommandReply> {
  const { score, note = '', clear = false, repeat } = options;
  if (clear === (score !== undefined))
    throw new AssayError('BAD_USAGE', 'Give either --score with --note, or --clear.');
  const store = await loadStore(project, options);
  const slot = findSlot(store.design, variant, caseId, repeat);
  await setOverride(store, slot, score === undefined ? null : { score, note });
  return replyWith(store);
}

/** At a terminal it asks for grade after grade. A program gives one and gets the next answer. */
async function grade(
  project: string,
  options: CommonOptions & { id?: string; score?: number },
): Promise<CommandReply> {
  const { id, score, json } = options;
  const store = await loadStore(project, options);
  if (id !== undefined && score !== undefined) await gradeBlind(store, id, score);
  else if (id !== undefined || score !== undefined)
    throw new AssayError('BAD_USAGE', '--id and --score go together.');
  else if (process.stdin.isTTY && !json) return askForGrades(store).then(() => auditReply(store));

  const answer = nextBlind(store) ?? null;
  const text = answer
    ? `${blindText(answer)}\n\nTo grade it: --id ${answer.id} --score <0 to 100>`
    : 'No answer is left to grade.';
  return { json: { answer }, text };
}

async function askForGrades(store: ResultStore): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('q')));
  const ask = async (): Promise<string> => {
    const question = terminal.question('Your grade from 0 to 100, s to skip, q to finish: ');
    const typed = (await Promise.race([question, closed]).catch(() => 'q')).trim().toLowerCase();
    return /^[sq]$/.test(typed) || (typed && userScore.safeParse(Number(typed)).success)
      ? typed
      : ask();
  };
  const skipped: string[] = [];
  try {
    for (let answer = nextBlind(store); answer; answer = nextBlind(store, skipped)) {
      say(`\n${blindText(answer)}\n`);
      const typed = await ask();
      if (typed === 'q') break;
      if (typed === 's') skipped.push(answer.id);
      else await gradeBlind(store, answer.id, Number(typed));
    }
  } finally {
    terminal.close();
    say();
  }
}
