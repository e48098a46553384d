import { t } from '../../base/l10n';
import { listOf, plural } from '../../base/text';
import { RULE_FINDINGS, type RuleFinding, type RuleTally } from '../../workspace/projects/rules';

/** A finding, in a word or two. */
export function findingName(finding: RuleFinding): string {
  return {
    works: t`works`,
    ignored: t`ignored`,
    unneeded: t`unneeded`,
    unexercised: t`not tested`,
    unclear: t`unclear`,
  }[finding];
}

/** "18 of 20 with the skill, 2 without", or nothing when the rule never applied. */
export function followedInWords({ cases, followed_with, followed_without }: RuleTally): string {
  if (cases === 0) return '';
  return followed_without === null
    ? t`followed in ${followed_with} of ${cases} cases`
    : t`followed in ${followed_with} of ${cases} cases, and in ${followed_without} without the skill`;
}

export function ruleNote({ finding, doubt }: RuleTally): string {
  return {
    works: t`Claude does this because of the skill.`,
    ignored: t`Claude mostly does not do this, even with the skill.`,
    unneeded: t`Claude does this without the skill too.`,
    unexercised: t`No case calls for this rule.`,
    unclear: t`These cases cannot tell.`,
    few_cases: t`Too few cases call for this rule to tell.`,
    not_comparable: t`Too few of the answers could be checked against this rule.`,
    no_control: t`Claude does this, and there are no answers without the skill to compare with.`,
    sometimes: t`Claude does this only about half of the time.`,
    small_gap: t`The difference that the skill makes here could be luck.`,
  }[doubt ?? finding];
}

export function summaryOf(rules: readonly RuleTally[], cases: number): string {
  if (rules.length === 0) return t`No rule was found that an answer could be checked against.`;
  if (cases === 0)
    return t`No answer has been checked against the ${plural(rules.length, 'rule')} yet.`;
  const counted = RULE_FINDINGS.flatMap((finding) => {
    const count = rules.filter((rule) => rule.finding === finding).length;
    const words = {
      works: count === 1 ? t`1 works` : t`${count} work`,
      ignored: count === 1 ? t`1 is ignored` : t`${count} are ignored`,
      unneeded: count === 1 ? t`1 is unneeded` : t`${count} are unneeded`,
      unexercised:
        count === 1 ? t`1 is not tested by any case` : t`${count} are not tested by any case`,
      unclear: count === 1 ? t`1 is unclear` : t`${count} are unclear`,
    };
    return count > 0 ? words[finding] : [];
  });
  return t`Of ${plural(rules.length, 'rule')} checked on ${plural(cases, 'case')}, ${listOf(counted, RULE_FINDINGS.length)}.`;
}
