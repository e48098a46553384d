import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, isBlank, plural } from '../../base/text';
import { unique } from '../../base/values';
import { covers, outlineOf, overlap, type Span, trimmed } from '../../formats/parts/outline';
import { parseSkill } from '../../formats/skill';
import type { GenerateRequest } from '../../library/generation/generate';
import type { Project } from '../../workspace/projects/project';
import type { SkillDraft } from '../../workspace/projects/skill-drafts';
import { passageId } from '../analysis/verify';
import { newDraft } from '../drafts/draft';
import { sourceIn, sourcesOf } from '../sources';
import type { CheckedRule, RuleOffer, RulesReport } from './report';

/** A third of new cases is sealed, and a finding takes five of the rest. */
const CASES_FOR_A_RULE = 8;
const MOST_CASES = 40;

const lacksCases = ({ finding, doubt }: CheckedRule): boolean =>
  finding === 'unexercised' || doubt === 'few_cases';

export function offersFor(content: string, rules: readonly CheckedRule[]): RuleOffer[] {
  const numbersOf = (some: readonly CheckedRule[]): number[] => some.map(({ number }) => number);
  const untried = rules.filter(lacksCases);
  const ignored = rules.filter(({ finding }) => finding === 'ignored');
  const { shorter, removed } = withoutUnneeded(content, rules);
  const saving = estimateTokens(content) - estimateTokens(shorter);
  const offers: RuleOffer[] = [
    {
      kind: 'reword',
      rules: numbersOf(ignored),
      sentence: t`Search for a wording of ${plural(ignored.length, 'ignored rule')} that Claude follows. It is kept only if the answers score better.`,
    },
    {
      kind: 'trim',
      rules: isBlank(parseSkill(shorter).value.body) ? [] : numbersOf(removed),
      sentence: t`Draft the skill without ${plural(removed.length, 'unneeded rule')}, about ${plural(saving, 'token')} shorter. Then test that the draft is no worse.`,
    },
    {
      kind: 'cases',
      rules: numbersOf(untried),
      sentence: t`Write cases for ${plural(untried.length, 'rule')} that these cases seldom or never call for.`,
    },
  ];
  return offers.filter((offer) => offer.rules.length > 0);
}

/** A passage stays if it also states a rule that is not unneeded, or leads in to other text. */
function withoutUnneeded(
  content: string,
  rules: readonly CheckedRule[],
): { shorter: string; removed: CheckedRule[] } {
  const units = outlineOf(content);
  const needed = rules
    .filter(({ finding }) => finding !== 'unneeded')
    .flatMap(({ passages }) => passages);
  const canGo = (passage: Span): boolean =>
    !needed.some((other) => overlap(other, passage)) &&
    units.some((unit) => unit.role === 'content' && covers(passage, unit));
  const removed = rules
    .map((rule) => ({ ...rule, passages: rule.passages.filter(canGo) }))
    .filter(({ passages }) => passages.length > 0);
  return {
    removed,
    shorter: trimmed(
      units,
      removed.flatMap(({ passages }) => passages),
    ),
  };
}

function rulesOffered(
  { offers, rules, skill }: RulesReport,
  kind: RuleOffer['kind'],
): CheckedRule[] {
  const offer = offers.find((one) => one.kind === kind);
  if (offer) return rules.filter(({ number }) => offer.rules.includes(number));
  const why = {
    cases: t`Every rule of ${skill.label} already has cases that test it.`,
    reword: t`No rule of ${skill.label} was found to be ignored.`,
    trim: t`${skill.label} has no unneeded rule that can be taken out by itself.`,
  };
  throw new AssayError('BAD_USAGE', why[kind]);
}

/** A draft without the unneeded rules. It makes no call. */
export async function trimUnneeded(project: Project, report: RulesReport): Promise<SkillDraft> {
  rulesOffered(report, 'trim');
  const { variant, content } = sourceIn(await sourcesOf(project), report.skill.variant);
  const { shorter, removed } = withoutUnneeded(content, report.rules);
  return newDraft(project, shorter, {
    method: 'trimmed',
    base: variant,
    removed: removed.flatMap(({ number, passages }) =>
      passages.map(({ text }) => ({
        id: passageId(variant, text),
        variant,
        text,
        title: t`rule ${number}`,
      })),
    ),
  });
}

/** What to generate, so that the project's first baseline calls for the rules that lack cases. */
export function casesForRules({ config }: Project, report: RulesReport): GenerateRequest {
  const rules = rulesOffered(report, 'cases');
  // A case that spelt a rule out would have the control follow it too, and make it seem unneeded.
  const situations = unique(
    rules.map(({ when, text }) => when || `A task in which this matters: ${text}`),
  );
  return {
    goal: `Write cases in which these situations arise, spread evenly over them. One case may hold several, where that is natural. The input must only bring the situation about, and never say how to handle it.\n\n${situations.map((one) => `- ${one}`).join('\n')}`,
    skill: report.skill.id,
    extend: config.baselines[0]?.ref_id,
    mode: config.agent ? 'agent' : 'prompt',
    count: Math.min(MOST_CASES, CASES_FOR_A_RULE * situations.length),
  };
}

/** The passages that a rewording is to change. */
export function passagesToReword(report: RulesReport): string[] {
  return rulesOffered(report, 'reword').flatMap(({ passages }) => passages.map(({ text }) => text));
}
