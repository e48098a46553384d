// A public format, like compare/report.ts: fields may be added, never renamed or removed.
import type { Lines } from '../../formats/parts/places';
import type { RuleFinding, RuleTally, SkillRule } from '../../workspace/projects/rules';

export type { RuleFinding };

/** One rule of a skill, and what the answers did with it. */
export interface CheckedRule extends SkillRule, RuleTally {
  /** From 1, in the order of the text. */
  number: number;
  /** Where the skill first says it. */
  lines: Lines;
  /** The finding, in a sentence. */
  note: string;
  /** One answer that shows the finding. The quote is empty when no one passage does. */
  example: { case_id: string; variant: string; quote: string } | null;
}

/** Something that can be done about the findings. */
export interface RuleOffer {
  kind: 'cases' | 'reword' | 'trim';
  /** The numbers of the rules that it is for. */
  rules: number[];
  sentence: string;
}

export interface RulesReport {
  skill: { id: string; variant: string; label: string };
  /** The unsealed cases whose answers are all checked, and those that have answers to check. */
  checked_cases: number;
  planned_cases: number;
  rules: CheckedRule[];
  sentence: string;
  offers: RuleOffer[];
  problems: string[];
  model: string;
  usage: { calls: number; cost_usd: number };
}

/** A project's skill, with its findings once it has been checked. */
export interface SkillWithRules {
  variant: string;
  label: string;
  report: RulesReport | undefined;
}
