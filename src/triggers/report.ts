// A public format, like the comparison's report. docs/reference/json.md describes it.
import type { Interval } from '../stats/interval';

/** A share in percent, with its 95% interval. Null when it has nothing to be a share of. */
export type Rate = { percent: number; interval: Interval } | null;

export interface TriggerMiss {
  case_id: string;
  query: string;
  should_trigger: boolean;
  /** In how many of its runs the skill was loaded, and which other skills were. */
  loaded: number;
  runs: number;
  taken_by: string[];
}

export interface SkillTriggers {
  variant: string;
  label: string;
  /** Of the queries that should load it, those that did. */
  recall: Rate;
  /** Of the queries that loaded it, those that should. */
  precision: Rate;
  /** Of the queries that should not load it, those that did. */
  false_alarms: Rate;
  scored_queries: number;
  misses: TriggerMiss[];
  /** Each other skill that was loaded, with the queries that it took: this skill's, and the rest. */
  rivals: { name: string; own_queries: number; other_queries: number }[];
}

export interface TriggerReport {
  sentence: string;
  triggers: SkillTriggers[];
  problems: string[];
}
