import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { CONTROL, type Slot, type Trial, type Variant } from '../../compare/design';
import { findVariant } from '../../compare/find-slot';
import { type ScoredAnswer, ScoreTable } from '../../compare/report/score-table';
import { ResultStore } from '../../compare/result-store';
import { submissionOf } from '../../compare/submission';
import { flattened } from '../../grading/conversation';
import type { Submission } from '../../grading/judge-prompt';
import { isQuoted } from '../../grading/judge-reply';
import type { Prompt } from '../../runner/task';
import type { RuleCheck, SkillRule } from '../../workspace/projects/rules';
import { rankedSkills, unsealedTable } from '../analysis/leads';
import { unsealedTrials } from '../drafts/sealed';
import { fitInto, weighted } from '../fit';
import { checkPrompt, type CheckReply } from './prompts';

const ANSWER_TOKENS = 60_000;

/** An answer as the checker sees it, which is as blind as the judge's view. */
export interface ShownAnswer {
  slot: Slot;
  submission: Submission;
}

/** One unsealed case. `control` is absent when the project has none. */
export interface AnswerPair {
  own: ShownAnswer;
  control: ShownAnswer | undefined;
}

/** The skill that was named, or else the best on the unsealed cases. */
export function skillToCheck(store: ResultStore, reference: string | undefined): Variant {
  const skills = rankedSkills(unsealedTable(store));
  const wanted = reference === undefined ? skills[0] : findVariant(store.design, reference);
  if (wanted && skills.includes(wanted)) return wanted;
  const labels = skills.map(({ label }) => `"${label}"`);
  throw new AssayError('BAD_USAGE', t`Rules can be checked only for ${listOf(labels, 10)}.`);
}

/**
 * One answer of the skill and one of the control for each unsealed case. Repeats of a case are not
 * further evidence, so only the first with an answer is taken. `unloaded` counts the cases that are
 * left out because the agent never loaded the skill, and so cannot have ignored its rules.
 */
export function pairsOf(
  store: ResultStore,
  skill: Variant,
): { pairs: AnswerPair[]; unloaded: number } {
  const table = new ScoreTable(store, unsealedTrials(store.design));
  const answersOf = (variant: Variant, trial: Trial): ScoredAnswer[] =>
    table.entries(variant, trial).filter(({ standing }) => standing.state === 'scored');
  const shown = ({ slot, result }: ScoredAnswer): ShownAnswer => ({
    slot,
    submission: flattened(submissionOf(slot.trial, result)),
  });
  const hasControl = store.design.variants.includes(CONTROL);
  const pairs: AnswerPair[] = [];
  let unloaded = 0;
  for (const trial of table.trials) {
    const [answers, [control]] = [answersOf(skill, trial), answersOf(CONTROL, trial)];
    const own = answers.find(
      ({ result }) => !['missed', 'failed'].includes(result?.agent?.skill ?? ''),
    );
    if (!own) unloaded += Number(answers.length > 0);
    else if (control ?? !hasControl)
      pairs.push({ own: shown(own), control: control && shown(control) });
  }
  return { pairs, unloaded };
}

/** The name of an answer's check. The same answer to the same task is checked once. */
export function checkName(rules: readonly SkillRule[], { submission }: ShownAnswer): string {
  const { task, answer, work } = submission;
  return hashOf(rules, task, answer, work).slice(0, 24);
}

export function promptFor(rules: readonly SkillRule[], { submission }: ShownAnswer): Prompt {
  const { task, answer, work } = submission;
  const texts = [
    weighted('task', task),
    weighted('answer', answer, 3),
    weighted('work', work ?? '', 3),
  ];
  return checkPrompt(rules, fitInto(ANSWER_TOKENS, texts).parts, work !== undefined);
}

/** The verdicts in the order of the rules. One whose quote is not in the answer counts for nothing. */
export function verifiedVerdicts(
  rules: readonly SkillRule[],
  { submission }: ShownAnswer,
  reply: CheckReply,
): Pick<RuleCheck, 'verdicts' | 'misquoted'> {
  let misquoted = 0;
  const verdicts = rules.map((_, index): RuleCheck['verdicts'][number] => {
    const { verdict = 'cannot_tell', quote = '' } =
      reply.verdicts.find(({ rule }) => rule === index + 1) ?? {};
    if (verdict !== 'followed' && verdict !== 'broken') return { verdict, quote: '' };
    if (isQuoted(submission, quote)) return { verdict, quote };
    misquoted++;
    return { verdict: 'cannot_tell', quote: '' };
  });
  return { verdicts, misquoted };
}
