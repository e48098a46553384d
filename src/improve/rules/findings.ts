import { spentOn } from '../../audit/judge-calls';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, plural } from '../../base/text';
import { sum } from '../../base/values';
import { CONTROL, type Slot, type Variant } from '../../compare/design';
import { ResultStore } from '../../compare/result-store';
import type { Span } from '../../formats/parts/outline';
import { linesAt } from '../../formats/parts/places';
import {
  type RuleCheck,
  type RuleFinding,
  RulesFolder,
  type RuleVerdict,
  type SkillRule,
} from '../../workspace/projects/rules';
import { rankedSkills, unsealedTable } from '../analysis/leads';
import { sourceIn, sourcesOf } from '../sources';
import { checkName, pairsOf, type ShownAnswer, skillToCheck } from './answers';
import { offersFor } from './offers';
import type { CheckedRule, RulesReport, SkillWithRules } from './report';
import { counts, tallyOf, type VerdictPair } from './tally';
import { ruleNote, summaryOf } from './words';

interface CheckedAnswer {
  slot: Slot;
  check: RuleCheck;
}

interface CheckedPair {
  own: CheckedAnswer;
  control: CheckedAnswer | undefined;
}

/** What the stored checks show of a skill's rules. Undefined until its rules have been listed. */
export async function rulesOf(
  store: ResultStore,
  skill: Variant,
): Promise<RulesReport | undefined> {
  const { project, design } = store;
  const folder = new RulesFolder(project.dir, skill.key);
  const list = await folder.list();
  if (!list) return undefined;
  const { found, problems: damaged } = await folder.checks.all();
  const { content } = sourceIn(await sourcesOf(project), skill.key);
  const hasControl = design.variants.includes(CONTROL);
  const { pairs, unloaded } = pairsOf(store, skill);
  const checkOf = (answer: ShownAnswer | undefined): CheckedAnswer | undefined => {
    const check = answer && found.get(checkName(list.rules, answer));
    return check && { slot: answer.slot, check };
  };
  const checked = pairs.flatMap((pair): CheckedPair[] => {
    const [own, control] = [checkOf(pair.own), checkOf(pair.control)];
    return own && (control ?? !hasControl) ? [{ own, control }] : [];
  });
  const rules = list.rules.map((rule, index): CheckedRule => {
    const tally = tallyOf(
      checked.map((pair) => verdictsIn(pair, index)),
      hasControl,
    );
    return {
      number: index + 1,
      ...rule,
      lines: linesAt(content, firstStatement(content, rule)),
      ...tally,
      note: ruleNote(tally),
      example: exampleOf(checked, index, tally.finding),
    };
  });
  const left = rules.length > 0 ? pairs.length - checked.length : 0;
  const misquoted = sum([...found.values()].map((check) => check.misquoted));
  const caveats = [
    left > 0 &&
      t`The answers to ${plural(left, 'case')} are not checked yet. Check again to add them.`,
    !hasControl &&
      t`This project has no answers without a skill, so no rule can be shown to work or to be unneeded.`,
    unloaded > 0 &&
      t`The agent did not load the skill in ${plural(unloaded, 'case')}, which this check leaves out.`,
    misquoted > 0 &&
      t`The check leaves out ${plural(misquoted, 'verdict')}, because the model that made them quoted words that are not in the answer.`,
  ];
  return {
    skill: { id: skill.skillId, variant: skill.key, label: skill.label },
    checked_cases: checked.length,
    planned_cases: pairs.length,
    rules,
    sentence: summaryOf(rules, checked.length),
    offers: checked.length > 0 ? offersFor(content, rules) : [],
    problems: [...caveats.filter((caveat) => caveat !== false), ...list.problems, ...damaged],
    model: list.model,
    usage: spentOn([list, ...found.values()]),
  };
}

/** Every skill of a comparison, the best first. */
export function skillsWithRules(store: ResultStore): Promise<SkillWithRules[]> {
  return Promise.all(
    rankedSkills(unsealedTable(store)).map(async (skill) => ({
      variant: skill.key,
      label: skill.label,
      report: await rulesOf(store, skill),
    })),
  );
}

/** The findings for the skill that was named, or else for the best that has any. */
export async function storedRules(store: ResultStore, reference?: string): Promise<RulesReport> {
  const report =
    reference === undefined
      ? (await skillsWithRules(store)).find((one) => one.report)?.report
      : await rulesOf(store, skillToCheck(store, reference));
  if (report) return report;
  throw new AssayError(
    'NOT_FOUND',
    t`The rules of this skill have not been checked in "${store.project.config.name}".`,
    t`Check them first, with "assay rules" in the terminal.`,
  );
}

function verdictsIn({ own, control }: CheckedPair, index: number): VerdictPair {
  const of = ({ check }: CheckedAnswer): RuleVerdict =>
    check.verdicts[index]?.verdict ?? 'cannot_tell';
  return { own: of(own), control: control && of(control) };
}

/** A rule's first passage, with those that follow straight on. */
function firstStatement(content: string, { passages }: SkillRule): Span {
  const span = { start: passages[0]?.start ?? 0, end: passages[0]?.end ?? 0 };
  for (const { start, end } of passages.slice(1))
    if (isBlank(content.slice(span.end, start))) span.end = end;
  return span;
}

/** For an unneeded rule it is the control that has something to show. */
function exampleOf(
  checked: readonly CheckedPair[],
  index: number,
  finding: RuleFinding,
): CheckedRule['example'] {
  if (finding === 'unclear') return null;
  const examples = checked.flatMap((pair) => {
    const verdicts = verdictsIn(pair, index);
    const answer = finding === 'unneeded' ? pair.control : pair.own;
    const { verdict, quote = '' } = answer?.check.verdicts[index] ?? {};
    const shows =
      verdict === (finding === 'ignored' ? 'broken' : 'followed') &&
      (finding !== 'works' || verdicts.control === 'broken');
    return answer && shows && counts(verdicts)
      ? { case_id: answer.slot.caseId, variant: answer.slot.variant, quote }
      : [];
  });
  return examples.find(({ quote }) => quote) ?? examples[0] ?? null;
}
