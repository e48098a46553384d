// Public formats, like compare/report.ts: fields may be added, never renamed or removed.
import type { Gap } from '../compare/report/report';
import type { OrderAgreement } from '../stats/same-order';
import type { EffortLevel, JudgeChoice } from '../workspace/settings';

/** One thing that the audit looked at. `unknown` means that there is too little to go on. */
export interface AuditFinding {
  status: 'good' | 'warning' | 'unknown';
  sentence: string;
}

/** The judge's scores against the user's, for the same answers. */
export interface Agreement {
  count: number;
  /** How far apart they are on average, either way. */
  distance: number;
  /** How far the judge is above the user. */
  offset: Gap;
  rank_correlation: number | null;
}

/** Of all pairs of an answer whose code passed and one whose code failed, how many the judge orders rightly. */
export interface Separation {
  passed: number;
  failed: number;
  percent: number;
}

/** Another judge's gradings of a sample, held against the project's own. */
export interface JudgeTrial extends AuditFinding {
  model: string;
  effort: EffortLevel;
  finding: OrderAgreement['finding'];
  /** It ranks the answers the same way, and costs less. */
  recommended: boolean;
  /** The cases that it has graded, and those that a larger sample could add. */
  cases: number;
  cases_left: number;
  /** The pairs of answers to one case that the project's judge put clearly apart. */
  pairs: number;
  percent_agreed: number;
  /** How far its scores are above the project's judge's. */
  offset: number;
  /** Its cost over that of the project's judge. */
  cost_share: number | null;
  usage: { calls: number; cost_usd: number };
}

export interface Audit {
  user: AuditFinding & { blind: Agreement | null; overrides: Agreement | null };
  /** `unaided` is from gradings that were not shown how the code ran. */
  execution: AuditFinding & { informed: Separation | null; unaided: Separation | null };
  /** `spread` is the standard deviation between gradings of one answer. */
  noise: AuditFinding & { answers: number; spread: number | null };
  /** In points for each doubling of length: as found in the answers, and when one is only repeated. */
  length: AuditFinding & { biased: boolean; observed: Gap | null; padded: Gap | null };
  /** The latest first. */
  other_judges: JudgeTrial[];
  /** Of those that are recommended, the one that saves most. */
  best_judge: JudgeChoice | null;
  /** The workspace's new comparisons use that judge already. */
  is_adopted: boolean;
  /** Why no other judge can be tried on this project, if that is so. */
  no_other_judge: string | null;
  /** How many answers the judge has graded, and how many of them the audit has probed. */
  judged: number;
  probed: number;
  usage: { calls: number; cost_usd: number };
  problems: string[];
}

/** An answer for the user to grade. Nothing in it tells which skill wrote it, or what it scored. */
export interface BlindAnswer {
  id: string;
  input: string;
  expected: string;
  assertions: string[];
  rubric: { name: string; max: number; description: string }[];
  output: string;
}

export interface HeadToHead {
  a: { variant: string; label: string };
  b: { variant: string; label: string };
  /** A win counts only when the judge chose the same answer in both orders. */
  a_wins: number;
  b_wins: number;
  ties: number;
  /** The ties in which the judge chose whichever answer stood in the same place. */
  swayed_by_order: number;
  /** Cases that are not yet judged in both orders. */
  left: number;
  p_value: number;
  /** The variant that the judge prefers by more than chance. */
  preferred: string | null;
  sentence: string;
  cases: { id: string; name: string; title: string; winner: string | null; reason: string }[];
  usage: { calls: number; cost_usd: number };
}
