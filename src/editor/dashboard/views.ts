import { auditOf } from '../../audit/audit';
import { nextBlind } from '../../audit/reviews';
import { headToHeadsOf } from '../../audit/tally';
import { isAssayError } from '../../base/errors';
import { Ledger } from '../../compare/ledger';
import { leadsOf, unsealedTable } from '../../improve/analysis/leads';
import { draftsOf } from '../../improve/drafts/draft';
import { proofOf } from '../../improve/drafts/proof';
import { workbenchOf } from '../../improve/drafts/workbench';
import { iterationOf } from '../../improve/iterate/summary';
import { creditOf } from '../../improve/segments/credit';
import { environmentOf, factsOf } from '../../reports/environment';
import { diffProjects, linkTo } from '../../reports/project-diff';
import { triggersOf } from '../../triggers/tally';
import { readAnalysis } from '../../workspace/analysis';
import { listProjects } from '../../workspace/project';
import type { TabView } from './protocol';
import type { Sight } from './sight';
import { kindOf } from '../../compare/kinds';

/** What one tab shows beyond the report, or why it cannot be shown yet. */
export async function viewOf(ledger: Ledger, { tab, skipped, against }: Sight): Promise<TabView> {
  const { project } = ledger;
  try {
    switch (tab) {
      case 'results':
        return { tab, proof: proofOf(ledger) };
      case 'analysis':
        return {
          tab,
          leads: leadsOf(unsealedTable(ledger)),
          analysis: await readAnalysis(project.dir),
        };
      case 'recompose':
        return { tab, bench: await workbenchOf(ledger), drafts: await draftsOf(project) };
      case 'iterate':
        return {
          tab,
          iteration: await iterationOf(ledger),
          isReady: project.config.status === 'completed',
        };
      case 'parts':
        return { tab, credit: await creditOf(ledger), drafts: await draftsOf(project) };
      case 'triggers':
        return { tab, found: triggersOf(ledger) };
      case 'judge':
        return {
          tab,
          audit: await auditOf(ledger),
          headToHeads: await headToHeadsOf(ledger),
          blind: nextBlind(ledger, skipped),
        };
      case 'baseline':
        return { tab };
      case 'environment':
        return await environmentView(ledger, against);
    }
  } catch (error) {
    if (!isAssayError(error)) throw error;
    return { tab: 'unavailable', message: error.advice };
  }
}

async function environmentView(ledger: Ledger, against: string | undefined): Promise<TabView> {
  const { workspace, dir, config } = ledger.project;
  const others = (await listProjects(workspace)).items.filter(
    (other) =>
      other.dir !== dir &&
      other.config.simulated === config.simulated &&
      kindOf(other.config).isRanked,
  );
  const other = others.find(({ config: { id } }) => id === against);
  return {
    tab: 'environment',
    facts: factsOf(await environmentOf(ledger)),
    others: others.map(linkTo),
    diff: other && (await diffProjects(await Ledger.load(other), ledger)),
  };
}
