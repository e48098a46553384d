import { kindOf, type ProjectKindName } from '../compare/kinds';
import { summarise } from '../compare/report/summary';
import type { ResultStore } from '../compare/result-store';
import { proofNow } from '../improve/drafts/status';
import { creditOf } from '../improve/segments/credit';
import { triggersOf } from '../triggers/tally';

type Found = { sentence: string } | undefined;

const FINDERS: Record<ProjectKindName, (store: ResultStore) => Found | Promise<Found>> = {
  comparison: (store) => summarise(store).verdict,
  segments: creditOf,
  triggers: triggersOf,
  proof: proofNow,
};

/** What a project of any kind has found, in a sentence. */
export async function findingOf(store: ResultStore): Promise<string> {
  return (await FINDERS[kindOf(store.project.config).name](store))?.sentence ?? '';
}
