// Types only: an iteration as `assay iterate --json`, `iteration_report.json` and the dashboard have it.
import type { Gap, Report } from '../../compare/report/report';
import type { SearchMode, StopReason, Strategy } from '../../workspace/projects/iteration-log';

/** `led` was the champion for a while. `kept` is the best on some case, and may yet be merged. */
export type CandidateStatus =
  'source' | 'champion' | 'led' | 'kept' | 'beaten' | 'dropped' | 'rejected' | 'testing';

/** On the search's own cases, which chose it. It flatters, and is never quoted as a gain. */
export interface SearchScore {
  avg_score: number | null;
  interval: Gap['interval'] | null;
}

export interface CandidateRow extends SearchScore {
  id: string;
  label: string;
  round: number;
  parent: string | null;
  strategy: Strategy | null;
  fate: CandidateStatus;
  /** The edit in the proposer's words, and why it was rejected. */
  summary: string;
  objection: string | null;
  answers: number;
  tokens: number;
  /** The cases on which it scored clearly below its parent. */
  worse: WorseCase[];
}

export interface WorseCase {
  case_id: string;
  name: string;
  title: string;
  before: number;
  after: number;
}

/** The champion against the best source, on fresh answers to the sealed cases. */
export interface SealedGain {
  /** Null until the proof is complete, and when there was nothing to prove. */
  gain: number | null;
  interval: Gap['interval'] | null;
  /** The gain is proven, and the champion's draft is still the text that it was proven for. */
  improved: boolean;
  /** The champion's draft has been edited since. */
  outdated: boolean;
  cases: number;
  against: string;
  /** The tests on these sealed cases, up to this one. */
  looks: number | null;
  project_id: string | null;
  worse: WorseCase[];
}

export interface IterationReport {
  project: Report['project'];
  iteration: number;
  status: 'running' | 'paused' | 'completed' | 'interrupted';
  /** Why work is left. */
  halt: { code: string; message: string } | null;
  /** Why the search ended. */
  stop_reason: StopReason | null;
  /** The finding, and how far the search went. */
  sentence: string;
  progress: string;
  subject: 'body' | 'description';
  mode: SearchMode;
  total_rounds: number;
  max_rounds: number;
  stop_threshold: number | null;
  cases: { training: number; validation: number };
  best: {
    id: string;
    label: string;
    round: number;
    content: string;
    tokens: number;
    draft: number | null;
  };
  sealed: SealedGain;
  /** The champion at the start and after each round, and what had been spent by then. */
  rounds: (SearchScore & { round: number; champion: string; cost_usd: number })[];
  candidates: CandidateRow[];
  usage: { calls: number; input_tokens: number; output_tokens: number; cost_usd: number };
  budget_usd: number;
}
