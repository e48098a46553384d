// Types only. It is a public format: `assay improve --json` prints it.
import type { Gap } from '../../compare/report/report';

export interface ImprovementReport {
  skill: { id: string; name: string };
  /** `no_gain` follows a search, and `nothing_to_gain` spares one. */
  outcome: 'improved' | 'no_gain' | 'nothing_to_gain' | 'untestable' | 'unfinished';
  /** What was found, and what to do now. */
  text: string;
  /** The comparison with no skill, which also holds the rules, the search and the draft. */
  project_id: string | null;
  /** The number of the draft with the best version, when the search found one. */
  draft: number | null;
  /** Of that draft over the skill, on the held-back cases. */
  gain: Gap | null;
  /** The project of that final test. */
  test_project_id: string | null;
}
