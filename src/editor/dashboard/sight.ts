import type { Tab } from './protocol';

/** What the user has open on one dashboard. */
export interface Sight {
  tab: Tab;
  caseId: string | undefined;
  /** The answers that they would not grade blind. */
  skipped: string[];
  /** The id of the project to hold this one against. */
  against: string | undefined;
}
