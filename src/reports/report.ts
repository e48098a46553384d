// Types only. They are public formats: `assay --json` prints them, and the pages draw them.
import type { CaseDetail, Gap, Report } from '../compare/report/report';
import type { Mode } from '../formats/mode';
import type { Need } from '../formats/needs/need';
import type { Proof } from '../improve/report';
import type { SkillUsage } from '../workspace/usage';

/** What has changed since a score was measured. */
export type Staleness = 'skill' | 'baseline' | 'model';

export interface ProjectLink {
  id: string;
  name: string;
  created_at: string;
}

/** `scored` is for a skill that only SkillManager has run, which had no control. */
export type SkillFinding =
  'helps' | 'unclear' | 'no_gain' | 'hurts' | 'untestable' | 'scored' | 'untested';

/** Whether one skill is worth keeping. */
export interface SkillStanding {
  id: string;
  name: string;
  /** Its plugin, or the folder that holds it. */
  group: string | null;
  finding: SkillFinding;
  /** The version that was measured, and its score, as on the leaderboard. */
  version: string | null;
  score: Gap | null;
  lift: Gap | null;
  /** For generated cases: the lift on their outcomes, without the skill's own conventions. */
  outcome_lift: Gap | null;
  cases: number;
  tokens: number;
  /** Null until usage has been read, and for what Claude never loads as a skill. */
  usage: SkillUsage | null;
  /** The mode that it was tested in, or else the one that fits it. */
  mode: Mode;
  model: string | null;
  stale: Staleness[];
  /** What the linter found, or why it cannot be read. */
  lint: { severity: 'error' | 'warning'; message: string }[];
  needs: Need[];
  /** All that the report of its project warns of. */
  warnings: string[];
  next_step: {
    action:
      | 'check'
      | 'mend'
      | 'read'
      | 'measure'
      | 'extend'
      | 'harder'
      | 'iterate'
      | 'archive'
      | 'triggers';
    sentence: string;
  };
  project: ProjectLink | null;
}

export interface BoardRow {
  rank: number;
  skill_id: string;
  label: string;
  version: string;
  score: Gap;
  lift: Gap | null;
  /** Only a paired test that it loses sets it apart from the leader. */
  clearly_behind: boolean;
  score_breakdown: Record<string, number>;
  /** For one answer, without the judge. */
  cost_usd: number;
  tokens: number;
  /** One score for each of its versions, the oldest first. */
  trend: { version: string; score: Gap }[];
  stale: Staleness[];
  project: ProjectLink;
}

/** Skills that answered the same cases on the same model, under the same rubric and judge. */
export interface Board {
  key: string;
  baselines: { id: string; name: string; version: string }[];
  cases: number;
  mode: Mode;
  model: string;
  judge_model: string;
  effort: string;
  judge_effort: string;
  simulated: boolean;
  made_by: string | null;
  dimensions: Report['dimensions'];
  control: Gap | null;
  rows: BoardRow[];
}

export interface BoardFilter {
  /** A part of the skill's name. */
  name?: string | undefined;
  tag?: string | undefined;
  purpose?: string | undefined;
  /** A name or id. */
  baseline?: string | undefined;
  /** Only projects of the last so many days. */
  days?: number | undefined;
  freshness?: 'fresh' | 'stale' | undefined;
}

/** All that a project's scores depend on. */
export interface Environment {
  cli_versions: string[];
  cli_args: string[];
  model: string;
  judge_model: string;
  effort: string;
  judge_effort: string;
  mode: Mode;
  repeats: number;
  judge_samples: number;
  margin: number;
  seed: string;
  /** The rest of what was set for it, by dotted name. */
  settings: Record<string, string | number | boolean>;
  skills: Pinned[];
  baselines: Pinned[];
  rubrics: Pinned[];
}

export interface Pinned {
  name: string;
  version: string;
  /** SHA-256, over its text and all its files. */
  hash: string;
}

export interface Fact {
  label: string;
  value: string;
}

export interface ProjectDiff {
  before: ProjectLink;
  after: ProjectLink;
  simulated: boolean;
  differences: { label: string; before: string | null; after: string | null }[];
  variants: {
    label: string;
    /** Those with the same input that both have a score for. */
    cases: number;
    change: Gap | null;
    sentence: string;
    better: CaseChange[];
    worse: CaseChange[];
  }[];
}

export interface CaseChange {
  /** In the later project. */
  id: string;
  name: string;
  title: string;
  before: number;
  after: number;
}

export interface Gate {
  kind: 'fail_under' | 'regression';
  variant: string;
  passed: boolean;
  sentence: string;
}

/** All that an exported report holds. */
export interface ReportFile {
  report: Report;
  proof: Proof | undefined;
  facts: Fact[];
  details: CaseDetail[];
}
