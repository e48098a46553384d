import { join } from 'node:path';
import { z } from '../../base/zod';
import { namesIn } from '../../system/files';
import { readJsonIfPresent, writeJson, writeText } from '../storage';
import { Records } from './records';
import { usage } from './results';

export const RULE_VERDICTS = ['followed', 'broken', 'not_applicable', 'cannot_tell'] as const;
export type RuleVerdict = (typeof RULE_VERDICTS)[number];

export const RULE_FINDINGS = ['works', 'ignored', 'unneeded', 'unexercised', 'unclear'] as const;
export type RuleFinding = (typeof RULE_FINDINGS)[number];

const rule = z.object({
  /** What it asks of an answer, in the model's words. */
  text: z.string(),
  /** The situation that it is for. Empty when it holds for every task. */
  when: z.string(),
  /** Where the skill says it, in the order of the text. */
  passages: z.array(z.object({ start: z.int(), end: z.int(), text: z.string() })).min(1),
});
export type SkillRule = z.infer<typeof rule>;

const list = z.looseObject({
  rules: z.array(rule),
  /** What the model claimed and could not be found, and what it was not shown. */
  problems: z.array(z.string()),
  model: z.string(),
  usage,
});
export type RuleList = z.infer<typeof list>;

const check = z.looseObject({
  /** One for each rule of the list, in its order. */
  verdicts: z.array(z.object({ verdict: z.enum(RULE_VERDICTS), quote: z.string() })),
  /** How many verdicts became `cannot_tell`, since their quotes were not in the answer. */
  misquoted: z.int(),
  usage,
});
export type RuleCheck = z.infer<typeof check>;

const tally = z.object({
  /** The cases in which the rule applied: to both answers, if the project has a control. */
  cases: z.int(),
  /** In how many of those the skill's answer followed it, and the control's. */
  followed_with: z.int(),
  followed_without: z.int().nullable(),
  finding: z.enum(RULE_FINDINGS),
  /** Why it is `unclear`. */
  doubt: z.enum(['few_cases', 'not_comparable', 'no_control', 'sometimes', 'small_gap']).nullable(),
});
export type RuleTally = z.infer<typeof tally>;

const findings = z.object({
  content_hash: z.string(),
  source_path: z.string().optional(),
  rules: z.array(rule.extend(tally.shape)),
});
export type StoredFindings = z.infer<typeof findings>;

/** Whether the rules of any of the project's skills have been listed. */
export async function hasRules(projectDir: string): Promise<boolean> {
  return (await namesIn(join(projectDir, 'rules'))).length > 0;
}

/** `rules/<variant>/`: one skill's rules, and what each answer was found to do with them. */
export class RulesFolder {
  /** By a hash of the rules and the answer, so that neither can change under its check. */
  readonly checks: Records<RuleCheck>;
  private readonly dir: string;

  constructor(projectDir: string, variant: string) {
    this.dir = join(projectDir, 'rules', variant);
    this.checks = new Records(join(this.dir, 'checks'), check);
  }

  list(): Promise<RuleList | undefined> {
    return readJsonIfPresent(join(this.dir, 'list.json'), list);
  }

  /** The list quotes the skill, so a personal skill's stays out of git. */
  async writeList(value: RuleList, isPersonal: boolean): Promise<void> {
    if (isPersonal) await writeText(join(this.dir, '.gitignore'), '*\n');
    await writeJson(join(this.dir, 'list.json'), value);
  }

  /** Derived, for the marks in the editor, which cannot wait for a project's results to be read. */
  findings(): Promise<StoredFindings | undefined> {
    return readJsonIfPresent(join(this.dir, 'findings.json'), findings);
  }

  writeFindings(value: StoredFindings): Promise<void> {
    return writeJson(join(this.dir, 'findings.json'), findings.parse(value));
  }
}
