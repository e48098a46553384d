import { kindOf, type ProjectKindName } from '../compare/kinds';
import type { Ledger } from '../compare/ledger';
import { summarise } from '../compare/summary';
import { proofOf } from '../improve/drafts/proof';
import { creditOf } from '../improve/segments/credit';
import { triggersOf } from '../triggers/tally';

type Found = { sentence: string } | undefined;

const FINDERS: Record<ProjectKindName, (ledger: Ledger) => Found | Promise<Found>> = {
  comparison: (ledger) => summarise(ledger).verdict,
  segments: creditOf,
  triggers: triggersOf,
  proof: proofOf,
};

/** What a project of any kind has found, in a sentence. */
export async function findingOf(ledger: Ledger): Promise<string> {
  return (await FINDERS[kindOf(ledger.project.config).name](ledger))?.sentence ?? '';
}
