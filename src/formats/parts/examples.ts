import { BREAK } from './blocks';
import type { Unit } from './outline';

const LABEL_END = String.raw`(\s+\d+|\s+examples?)?\s*(\([^)]*\))?[*_]*\s*([:：]|[-–—]\s|$)`;
const OPENS = new RegExp(
  String.raw`^[^\p{L}]*(for (example|instance)\b|e\.g\.|examples?\b[^.\n]{0,60}[:：]|(for )?例如|比如|举例|[示范正反]例|例[:：]|(examples?|good|bad|better|right|wrong|(in)?correct|before|after)${LABEL_END})`,
  'iu',
);
const TICKED_QUOTE = /^[\s*+-]*[✅❌✓✗✔✘]\S?\s*["“`]/u;
/** Alone, "Output: JSON" is a rule. After an example, it is the rest of that example. */
const GOES_ON = /^[^\p{L}]*(input|output|result|user|assistant|q|a|输入|输出)[*_]*\s*[:：]/iu;
const REMARK = /^>\W*(note|warning|important|tip|caution)\b/i;

/** The content that illustrates the content before it. Apart, each would measure as idle, and a trim would orphan one. */
export function examplesIn(units: readonly Unit[]): Set<Unit> {
  const examples = new Set<Unit>();
  let [hasRule, isInTag, wasExample] = [false, false, false];
  let [level, reach] = [0, 0];
  for (const unit of units) {
    const { kind, role, rank, start } = unit;
    const text = unit.text.trim();
    const isNamed = OPENS.test(text) || TICKED_QUOTE.test(text);
    if (kind === 'frame') {
      if (/^<\/?[\w-]*example/i.test(text)) isInTag = !text.startsWith('</');
      else hasRule &&= isInTag;
      continue;
    }
    const isExample: boolean =
      isInTag ||
      start < reach ||
      (kind === 'heading'
        ? // A section of examples beside the rules' own illustrates no one of them.
          isNamed && level > 1 && rank > level
        : isNamed ||
          kind === 'code' ||
          (text.startsWith('>') && !REMARK.test(text)) ||
          (wasExample && (rank === BREAK.sentence || GOES_ON.test(text))));
    if (isExample) reach = Math.max(reach, unit.reach);
    else if (kind === 'heading') level = rank;

    if (role === 'content') {
      if (isExample && hasRule) examples.add(unit);
      hasRule = true;
    } else if (!isExample && rank !== BREAK.sentence) {
      // "Write dates like this:" is itself the rule, and stays for as long as its example does.
      hasRule = false;
    }
    wasExample = isExample;
  }
  return examples;
}
