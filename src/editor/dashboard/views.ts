import { auditOf, headToHeadsOf, nextBlind } from '../../audit';
import { isAssayError } from '../../base/errors';
import { kindOf, ResultStore } from '../../compare';
import {
  afterParts,
  creditOf,
  draftsOf,
  followUpOf,
  iterationOf,
  leadsOf,
  proofNow,
  recomposeInputsOf,
  skillsWithRules,
  tooEasyToIterate,
  unsealedTable,
} from '../../improve';
import { diffProjects, environmentOf, factsOf, linkTo } from '../../reports';
import { triggersOf } from '../../triggers';
import { listProjects, readAnalysis } from '../../workspace';
import type { DashboardTab, TabView } from './protocol';

/** What the user has open on one dashboard. */
export interface ViewState {
  tab: DashboardTab;
  caseId: string | undefined;
  /** The answers that they would not grade blind. */
  skipped: string[];
  /** The id of the project to hold this one against. */
  against: string | undefined;
}

/** What one tab shows beyond the report, or why it cannot be shown yet. */
export async function viewOf(
  store: ResultStore,
  { tab, skipped, against }: ViewState,
): Promise<TabView> {
  const { project } = store;
  try {
    switch (tab) {
      case 'results':
        return { tab, proof: await proofNow(store) };
      case 'analysis':
        return {
          tab,
          leads: leadsOf(unsealedTable(store)),
          analysis: await readAnalysis(project.dir),
        };
      case 'rules':
        return { tab, skills: await skillsWithRules(store), drafts: await draftsOf(project) };
      case 'recompose':
        return { tab, inputs: await recomposeInputsOf(store), drafts: await draftsOf(project) };
      case 'iterate':
        return {
          tab,
          iteration: await iterationOf(store),
          drafts: await draftsOf(project),
          isReady: project.config.status === 'completed',
          tooEasy: tooEasyToIterate(store),
        };
      case 'parts': {
        const credit = await creditOf(store);
        return { tab, credit, next: afterParts(store, credit), drafts: await draftsOf(project) };
      }
      case 'triggers':
        return { tab, found: triggersOf(store), next: await followUpOf(store) };
      case 'judge':
        return {
          tab,
          audit: await auditOf(store),
          headToHeads: await headToHeadsOf(store),
          blind: nextBlind(store, skipped),
        };
      case 'baseline':
        return { tab };
      case 'environment':
        return await environmentView(store, against);
    }
  } catch (error) {
    if (!isAssayError(error)) throw error;
    return { tab: 'unavailable', message: error.advice };
  }
}

async function environmentView(store: ResultStore, against: string | undefined): Promise<TabView> {
  const { workspace, dir, config } = store.project;
  const others = (await listProjects(workspace)).items.filter(
    (other) =>
      other.dir !== dir &&
      other.config.simulated === config.simulated &&
      kindOf(other.config).isRanked,
  );
  const other = others.find(({ config: { id } }) => id === against);
  return {
    tab: 'environment',
    facts: factsOf(await environmentOf(store)),
    others: others.map(linkTo),
    diff: other && (await diffProjects(await ResultStore.load(other), store)),
  };
}
