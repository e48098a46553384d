import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { QuoteBasis } from '../../compare/plan/quote';
import { countingOf } from '../../compare/scheme';
import { fieldText, parseSkill } from '../../formats/skill';
import { BATCH, writeCases } from '../../library/generation/case-writer';
import { writeQueries } from '../../library/generation/trigger-writer';
import type { Runner } from '../../runner/runner';
import { estimateCost } from '../../runner/task';
import { sourceIn, sourcesOf } from '../sources';
import type { IterationContext } from './context';

const BRIEF_TOKENS = 3000;

export function moreCasesCost(
  count: number,
  { design, policy, info }: Pick<QuoteBasis, 'design' | 'policy' | 'info'>,
): { calls: number; usd: number } {
  const calls = Math.ceil(count / BATCH[design.agent ? 'agent' : 'prompt']);
  const { price } = info.model(policy.scenarios.baseline_gen.model);
  return { calls, usd: calls * estimateCost('baseline_gen', BRIEF_TOKENS, price) };
}

/**
 * Writes the further sealed cases. It runs before the first proposal, and sees the project's cases and
 * the rival's description, so the cases cannot favour any candidate.
 */
export async function writeMoreCases(
  runner: Runner,
  { store, folder, log }: IterationContext,
): Promise<void> {
  const written = await folder.moreCases();
  const { meta, content } = sourceIn(await sourcesOf(store.project), log.rival);
  const { fields, body } = parseSkill(content).value;
  const { mode, triggers } = countingOf(store.project.config);
  const order = {
    brief: {
      goal: '',
      skillName: meta.name,
      skillDescription: fieldText(fields, 'description') ?? '',
    },
    mode,
    count: log.more_cases - written.length,
    existing: [...store.design.trials.map(({ testCase }) => testCase), ...written],
    // Which queries should load a skill depends on what it does. No edit of its description changes that.
    skillBody: triggers ? body : undefined,
  };
  const { cases, error } = await (triggers ? writeQueries : writeCases)(runner, order, (batch) =>
    folder.writeMoreCases([...written, ...batch]),
  );
  if (error) throw error;
  log.more_cases = written.length + cases.length;
  if (cases.length === order.count) return;
  const message = t`Only ${log.more_cases} of the ${written.length + order.count} extra held-back cases could be written.`;
  throw new AssayError(
    'PAUSED',
    message,
    t`If you resume, the final test uses fewer cases. The quote says how many.`,
  );
}
