import { findVariant } from '../../compare/find-slot';
import { ResultStore } from '../../compare/result-store';
import type { SearchParams } from '../../workspace/projects/iteration-log';
import { rulesOf, storedRules } from './findings';
import { passagesToReword } from './offers';
import type { RulesReport } from './report';

type RuleParams = Pick<SearchParams, 'rule_findings' | 'reword' | 'kept'>;

/** What a search is told of its base's rules. To reword a rule, it must be free to change its passages. */
export async function ruleParamsOf(
  store: ResultStore,
  { base, params: { kept } }: { base: string; params: Pick<SearchParams, 'kept'> },
  reword: boolean | undefined,
): Promise<RuleParams> {
  if (reword) {
    const report = await storedRules(store, base);
    const freed = passagesToReword(report);
    const isFreed = (text: string): boolean =>
      freed.some((one) => one.includes(text) || text.includes(one));
    return {
      rule_findings: findingsIn(report),
      reword,
      kept: kept.filter(({ text }) => !isFreed(text)),
    };
  }
  const report = await rulesOf(store, findVariant(store.design, base));
  return { kept, ...(report && { rule_findings: findingsIn(report) }) };
}

function findingsIn({ rules }: RulesReport): SearchParams['rule_findings'] {
  return rules
    .filter(({ finding }) => finding !== 'unclear')
    .map(({ finding, text, passages }) => ({ finding, text, passage: passages[0]?.text ?? '' }));
}
