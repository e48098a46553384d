import { mean, round, sum } from '../../base/values';
import type { Result } from '../../workspace/projects/results';
import type { Variant } from '../design';
import type { ResultStore } from '../result-store';

export interface Bill {
  results: number;
  cost_usd: number;
}

/** What it would take for each of these variants to have so many results, at its mean cost so far. */
export function billFor(store: ResultStore, variants: readonly Variant[], each: number): Bill {
  const lines = variants.map((variant) => {
    const held = store.slots
      .filter(({ of }) => of === variant)
      .flatMap((slot) => store.get(slot) ?? []);
    const results = each - held.length;
    return { results, usd: results * meanCost(held) };
  });
  return {
    results: sum(lines.map(({ results }) => results)),
    cost_usd: round(sum(lines.map(({ usd }) => usd)), 6),
  };
}

/** What came from the cache counts at the price that was paid for it. */
export function answerCost({ usage, cached }: Result): number {
  return cached?.answer_from ? cached.answer_usd : usage.answer.cost_usd;
}

/** Of one answer with its gradings. */
export function meanCost(results: readonly Result[]): number {
  const costs = results.map(
    (result) =>
      answerCost(result) +
      result.usage.judge.cost_usd +
      (result.usage.user?.cost_usd ?? 0) +
      (result.cached?.gradings_usd ?? 0),
  );
  return mean(costs) || 0;
}
