import { casesToSettle } from '../../stats/decision';
import { estimateGap } from '../../stats/interval';
import { CONTROL } from '../design';
import type { ResultStore } from '../result-store';
import { meanCost } from './bill';
import { ScoreTable } from './score-table';

/** Roughly what it would still cost for a skill's lift over the control to become clear, if it held. */
export function costToFinding(store: ResultStore): number {
  const table = new ScoreTable(store);
  const [skill = CONTROL] = store.design.variants;
  const { mean, spread } = estimateGap(table.scores(skill), table.scores(CONTROL));
  const needed = casesToSettle({ mean: Math.abs(mean), spread }, store.project.config.margin);
  return Math.max(1, needed - table.compared.length) * meanCost(store.held);
}
