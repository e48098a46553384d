import type { DashboardTab } from './protocol';

/** What the user has open on one dashboard. */
export interface ViewState {
  tab: DashboardTab;
  caseId: string | undefined;
  /** The answers that they would not grade blind. */
  skipped: string[];
  /** The id of the project to hold this one against. */
  against: string | undefined;
}
