// Public formats, like compare/report.ts: fields may be added, never renamed or removed.
import type { Gap, Verdict } from '../compare/report/report';
import type { Lines } from '../formats/parts/places';
import type { Interval } from '../stats/interval';
import type { Analysis } from '../workspace/projects/analysis';

export type { Analysis };

/** One part of a skill, and what it was measured to do. */
export interface Segment {
  /** From 1, in the order of the text. */
  number: number;
  text: string;
  start: number;
  end: number;
  lines: Lines;
  tokens: number;
  /** It is a group, whose own parts can be measured. */
  divisible: boolean;
  /** In points. Null until a case has all its answers. */
  effect: number | null;
  interval: Interval | null;
  finding: 'helps' | 'hurts' | 'unclear';
  /** What Trim proposes: `optional` is offered, and not ticked. */
  trim: 'remove' | 'optional' | 'keep';
  /** The finding, in words. */
  note: string;
  /** The mean effect on each dimension, in its own points, with no interval. */
  dimensions: { name: string; effect: number }[];
}

export interface SegmentReport {
  skill: { id: string; name: string; version: string; tokens: number };
  /** The cases that have all their answers, and those that were to be run. */
  measured_cases: number;
  planned_cases: number;
  segments: Segment[];
  /** The whole skill's score, against what its parts add up to. */
  whole: { score: number; predicted: number; gap: Gap; adds_up: boolean } | null;
  sentence: string;
  problems: string[];
}

/** What to do after a measurement of parts, a trigger test or a draft's test. */
export interface FollowUp {
  kind:
    | 'keep'
    | 'queries'
    | 'iterate'
    | 'trim'
    | 'compare'
    | 'harder'
    | 'cases'
    | 'test'
    | 'review'
    | 'apply'
    | 'undo';
  sentence: string;
  /** The project that it acts on. After a draft's test, that is the one that holds the draft. */
  project_id: string;
  draft: number | null;
  /** How many cases or queries to add, the repeats of a further test, and the parts to leave out. */
  cases: number | null;
  repeats: number | null;
  parts: number[];
  /** Of the answers that it would buy. Writing cases is not included. */
  cost_usd: number | null;
}

/** A draft against its sources, on sealed cases. */
export interface Proof {
  /** `better` beats every source. `no_worse` trails none by as much as the margin. */
  outcome: 'better' | 'no_worse' | 'worse' | 'not_shown' | 'incomplete';
  sentence: string;
  against: { variant: string; label: string; gain: Gap }[];
  /** The cases on which the draft differs most from its base, or from the one source that it was tested against. */
  differences: { label: string; cases: Verdict['differences'] } | null;
  /** The tests on these sealed cases up to this one. Each is another chance for luck. */
  looks: number;
  /** The draft has been edited since, and the finding does not hold for it as it is. */
  outdated?: boolean;
  next_step?: FollowUp | null;
}

/** A passage that a recomposition can be told to keep word for word. */
export interface Candidate {
  id: string;
  variant: string;
  label: string;
  text: string;
  lines: Lines;
  origin: 'measured' | 'analysis' | 'selected';
  /** Its measured effect, or else why it was picked. */
  note: string;
  finding: Segment['finding'] | null;
  kept: boolean;
}

/** All that the user chooses from, before a recomposition. */
export interface RecomposeInputs {
  /** The best first. */
  sources: { variant: string; label: string; body: string }[];
  base: string;
  candidates: Candidate[];
  rules: string;
}

/** A test that has ended, and the text that it holds for. */
export interface DraftTest extends Pick<Proof, 'outcome' | 'sentence'> {
  project_id: string;
  draft: number;
  text_hash: string;
}

/** What has been done with a draft. `outdated` means that it was done with an earlier text. */
export interface DraftStatus {
  text_hash: string;
  /** The latest test of this very text, or else of this draft. */
  test: (DraftTest & { outdated: boolean }) | null;
  applied: {
    skill_id: string;
    name: string;
    version: string | null;
    outdated: boolean;
    interrupted: boolean;
  }[];
  /** Both, in a few words. */
  status: string;
}

export interface DraftSummary extends DraftStatus {
  number: number;
  method: 'recomposed' | 'trimmed' | 'iterated';
  created_at: string;
  file: string;
  tokens: number;
  /** Kept passages that its text lacks. */
  missing: string[];
}
