import { signTest } from '../../stats/counts';
import { USUAL_RISK } from '../../stats/interval';
import type { RuleFinding, RuleTally, RuleVerdict } from '../../workspace/projects/rules';

/** What the checker said of one rule in one case. `control` is absent when the project has none. */
export interface VerdictPair {
  own: RuleVerdict;
  control: RuleVerdict | undefined;
}

/** A rule that applied in fewer cases than this gets no finding from them. */
const FEWEST = 4;
/** Advice to remove a rule takes a little more. */
const FEWEST_FOR_UNNEEDED = 5;
/** The share of cases that the checker's own slips may account for. */
const SLIPS = 0.15;
/** Shares of the cases in which a rule was followed. */
const SELDOM = 0.4;
const MOSTLY = 0.6;
const NEARLY_ALWAYS = 0.8;

const applied = (verdict: RuleVerdict): boolean => verdict === 'followed' || verdict === 'broken';

/** A case counts only if the rule applied to both answers, so one slip cannot make it seem exercised. */
export function counts({ own, control }: VerdictPair): boolean {
  return applied(own) && (control === undefined || applied(control));
}

/** The finding for one rule, from its verdicts in every checked case. */
export function tallyOf(all: readonly VerdictPair[], hasControl: boolean): RuleTally {
  const pairs = all.filter(counts);
  const count = (test: (pair: VerdictPair) => boolean): number => pairs.filter(test).length;
  const cases = pairs.length;
  const followed_with = count(({ own }) => own === 'followed');
  const without = count(({ control }) => control === 'followed');
  const gained = count(({ own, control }) => own === 'followed' && control === 'broken');
  const lost = count(({ own, control }) => own === 'broken' && control === 'followed');
  const figures = { cases, followed_with, followed_without: hasControl ? without : null };
  const found = (finding: RuleFinding): RuleTally => ({ ...figures, finding, doubt: null });
  const unclear = (doubt: RuleTally['doubt']): RuleTally => ({
    ...figures,
    finding: 'unclear',
    doubt,
  });

  if (cases < FEWEST) {
    const unpaired = all.filter(({ own }) => own !== 'not_applicable').length - cases;
    if (unpaired > SLIPS * all.length) return unclear('not_comparable');
    return cases === 0 && all.length > 0 ? found('unexercised') : unclear('few_cases');
  }
  if (followed_with <= SELDOM * cases) return found('ignored');
  if (followed_with < MOSTLY * cases) return unclear('sometimes');
  if (!hasControl) return unclear('no_control');
  // The test is for a difference either way, and only a gain is asked about.
  if (gained > lost && signTest(gained, lost) / 2 <= USUAL_RISK) return found('works');
  if (without < NEARLY_ALWAYS * cases || gained - lost > SLIPS * cases) return unclear('small_gap');
  return cases < FEWEST_FOR_UNNEEDED ? unclear('few_cases') : found('unneeded');
}
