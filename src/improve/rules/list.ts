import { t } from '../../base/l10n';
import { containsQuote, oneLine } from '../../base/text';
import { outlineOf, type Unit } from '../../formats/parts/outline';
import type { Prompt } from '../../runner/task';
import type { RuleList, SkillRule } from '../../workspace/projects/rules';
import { fitInto, weighted } from '../fit';
import { type ListedRules, listPrompt, MOST_RULES } from './prompts';

const SKILL_TOKENS = 60_000;

/** The call that turns a skill into rules, and how to read its reply. */
export function listingOf(
  content: string,
  byAgents: boolean,
): { prompt: Prompt; read: (reply: ListedRules) => Pick<RuleList, 'rules' | 'problems'> } {
  // The model points at pieces by number, and these are the pieces that a trim can take out.
  const pieces = outlineOf(content).filter(
    ({ role, kind }) => role !== 'frame' && kind !== 'frame',
  );
  const skill = pieces.map(({ text }, index) => `[${index + 1}] ${text.trimEnd()}`).join('\n');
  const { parts, cut } = fitInto(SKILL_TOKENS, [weighted('skill', skill)]);
  return {
    prompt: listPrompt(parts.skill ?? '', byAgents),
    read(reply) {
      const { rules, problems } = traced(reply, pieces);
      if (cut.length > 0)
        problems.push(t`The skill is too long, so the model was not shown its middle.`);
      if (reply.rules.length >= MOST_RULES)
        problems.push(t`A check takes at most ${MOST_RULES} rules, and the skill may have more.`);
      return { rules, problems };
    },
  };
}

/** Keeps the rules whose quotes stand in the pieces that they name. */
function traced(reply: ListedRules, pieces: readonly Unit[]): Pick<RuleList, 'rules' | 'problems'> {
  const rules: SkillRule[] = [];
  const problems: string[] = [];
  for (const claim of reply.rules.slice(0, MOST_RULES)) {
    const [text, when] = [oneLine(claim.text, 600), oneLine(claim.when, 300)];
    const passages = pieces
      .filter((_, index) => claim.pieces.includes(index + 1))
      .map(({ start, end, text: words }) => ({ start, end, text: words.trimEnd() }));
    const stated = passages.map((passage) => passage.text).join('\n');
    if (!text || !/[\p{L}\p{N}]/u.test(claim.quote) || !containsQuote(stated, claim.quote))
      problems.push(
        t`The model listed a rule that it could not point to in the skill, so it is left out: "${oneLine(text, 120)}"`,
      );
    else if (!rules.some((other) => other.text === text && other.when === when))
      rules.push({ text, when, passages });
  }
  const startOfRule = ({ passages }: SkillRule): number => passages[0]?.start ?? 0;
  return { rules: rules.sort((a, b) => startOfRule(a) - startOfRule(b)), problems };
}
