// The report is a public format: `assay --json` prints it and the dashboard draws it.
// Fields may be added, never renamed or removed. docs/reference/json.md describes them.
import type { ChatMessage } from '../../formats/case';
import type { CodeOutcome } from '../../formats/checks/kinds';
import type { Mode } from '../../formats/mode';
import type { Need, Want } from '../../formats/needs/need';
import type { StandInCall } from '../../formats/surroundings/stand-ins';
import type { Flag } from '../../grading/flags';
import type { Interval } from '../../stats/interval';
import type { AgentSummary, Step, ToolStep } from '../../workspace/projects/agent-run';
import type { ConversationTurn } from '../../workspace/projects/conversation';

export interface Gap {
  mean: number;
  interval: Interval;
}

/** What a variant's agents did, over all its results. */
export interface AgentActivity {
  runs: number;
  /** The runs in which the skill was loaded. Null for the control. */
  skill_loaded: number | null;
  /** The runs in which Claude chose it, and it could not be loaded. */
  failed_loads: number;
  avg_turns: number;
  avg_tool_calls: number;
  denials: number;
  /** The runs that ended with a Stop hook still failing. */
  gates_failed: number;
}

/** How a variant's turns and cost differ from another's, in percent, case by case. */
export interface TurnsAndCost {
  /** The other variant. */
  against: string;
  /** Null when the other took none, or cost nothing. */
  turns: Gap | null;
  cost: Gap | null;
  sentence: string;
}

export interface RankedVariant {
  rank: number;
  /** Unique in the project, unlike `skill_id`, which two versions of a skill share. */
  variant: string;
  label: string;
  control: boolean;
  skill_id: string;
  skill_name: string;
  skill_version: string;
  /** The name of the hooks that it ran with. */
  hooks: string | null;
  /** Over the compared cases, like the interval, the breakdown and the lift. */
  avg_score: number | null;
  interval: Interval | null;
  score_breakdown: Record<string, number>;
  /** The share of assertions passed, in percent. */
  assertions_passed: number | null;
  /** The same for checks of every type. */
  checks_passed: number | null;
  /** For the cases that run the answer's code. An answer passes when all its runs do. */
  execution: {
    passed: number;
    runs: number;
    pass_at: { k: number; percent: number }[];
    /** The ids of the cases that passed in some repeats and failed in others. */
    flaky_cases: string[];
  } | null;
  /** Null in prompt mode. */
  agent: AgentActivity | null;
  /** It was loaded as a CLAUDE.md, an AGENTS.md or a rules file. Only then can it have `turns_and_cost`. */
  instructions: boolean;
  turns_and_cost: TurnsAndCost | null;
  lift: Gap | null;
  /** For checks that are marked so: the percentage passed, and its lift over the control. */
  criteria: Partial<Record<'outcome' | 'convention', { passed: number; lift: Gap | null }>>;
  scored_cases: number;
  unscored_cases: number;
  /** Answers that scored 0 for a refusal, an empty answer, a limit or a timeout. */
  failed_answers: number;
  flagged_answers: number;
  /** The ids of the cases that passed in some repeats and failed in others, by a check or by their score. */
  flaky_cases: string[];
  /** What its answers cost, wherever they were bought, without the judge. */
  cost_usd: number;
  avg_duration_ms: number | null;
  /** How often the user had to reply, for a mean answer. Null when no case lets them. */
  user_turns: number | null;
  /** Set when a race dropped it. Its figures are then over the cases that it ran. */
  dropped: Dropped | null;
}

export interface Dropped {
  round: number;
  after_cases: number;
  /** The variant that beat it, and by how much. */
  by: string;
  gap: Gap;
  reason: string;
}

/** What to do about a comparison that has no winner. */
export interface NextStep {
  kind: 'cases' | 'repeats' | 'accept' | 'harder';
  sentence: string;
  /** For `cases` and `harder`: how many to get, and the baseline that most have come from. */
  cases: number | null;
  baseline_id: string | null;
  /** For `repeats`: how many in all. */
  repeats: number | null;
  /** What it would buy, at the project's own mean costs. Writing cases is not included. */
  results: number;
  cost_usd: number;
}

export type VerdictKind = 'winner' | 'helps' | 'hurts' | 'equivalent' | 'undecided' | 'incomplete';

/** Why a test can say nothing fair of a skill. */
export interface Untestable {
  variant: string;
  needs: Need[];
  sentence: string;
}

/** A steady lead over the nearest rival, counted in cases. It may be far too small to make a winner. */
interface Edge {
  variant: string;
  better: number;
  worse: number;
  tied: number;
}

/** Which to take when no variant has won. */
export interface Choice {
  variant: string;
  by: 'score' | 'cost' | 'tokens' | 'time';
  sentence: string;
}

export interface Verdict {
  kind: VerdictKind;
  sentence: string;
  /** Set for `winner` and `helps`. */
  winner_skill_id: string | null;
  winner_variant: string | null;
  /** Set while it is `incomplete` and one variant is ahead. A lead so far is no win. */
  leader: { variant: string; label: string } | null;
  /** The leader's lead over the rival that decided the verdict. */
  gap: Gap | null;
  identical: boolean;
  /** For `undecided`: the cases in all that would settle it, and those that differ most. */
  cases_needed: number | null;
  differences: { case_id: string; name: string; title: string; gap: number; why: string }[];
  /** Set only when there is no winner. */
  edge: Edge | null;
  choice: Choice | null;
  /** The cases on which the winner, or else the variant that is ahead, is far behind its nearest rival. */
  much_worse: Verdict['differences'];
  /** The cases are too easy: every variant's median score is at least 95. */
  saturated: boolean;
  next_step: NextStep | null;
  /** Set when it is `incomplete` for something that the test lacks, which resuming cannot mend. */
  untestable: Untestable | null;
  /** 1, and one more for each extension. */
  look: number;
  /** Of the gap's interval, from 0 to 1: 0.95, and more after a race or an extension. */
  confidence: number | null;
}

export type CellState =
  'pending' | 'answered' | 'scored' | 'failed' | 'unscored' | 'broken' | 'skipped';

export interface Cell {
  state: CellState;
  /** The mean over the repeats that have a score. */
  score: number | null;
  /** In a trigger test: in how many of its runs the skill was loaded. Its score says whether that was right. */
  loaded?: { runs: number; of: number } | undefined;
  flags: Flag[];
  marks: (
    'overridden' | 'gradings_differ' | 'flaky' | 'cut_for_judge' | 'skill_missed' | 'denied'
  )[];
}

export interface CaseRow {
  id: string;
  name: string;
  /** What to show: its name, or for a case with none, the start of its input. */
  title: string;
  category: string;
  sealed: boolean;
  /** By variant. */
  cells: Record<string, Cell>;
}

export interface HealthFinding {
  kind: 'too_small' | 'all_pass' | 'all_fail' | 'control_passes' | 'near_duplicates';
  message: string;
  /** `detail` names the check, or the case that this one repeats. */
  cases: { id: string; name: string; title: string; detail: string }[];
}

export interface Report {
  project: {
    id: string;
    name: string;
    /** `segments` measures a skill's parts, `proof` tests a draft, and `triggers` a description. */
    kind: 'comparison' | 'segments' | 'proof' | 'triggers';
    mode: Mode;
    status: 'pending' | 'running' | 'paused' | 'completed' | 'interrupted';
    /** `resets_at` is when the subscription's limit that paused it ends, in ISO 8601. */
    stop_reason: { code: string; message: string; resets_at?: string | undefined } | null;
    folder: string;
    created_at: string;
    simulated: boolean;
    /** Made by SkillManager: it can be read, and never run. */
    read_only: boolean;
    model: string;
    judge_model: string;
    repeats: number;
    judge_samples: number;
    rescored_from: { id: string; name: string } | null;
    /** How many of a race's rounds have been decided. It can be over before the last. */
    race: { rounds: number; closed: number; over: boolean } | null;
    /** What each added: variants, and so many cases and repeats. */
    extensions: { at: string; variants: string[]; cases: number; repeats: number }[];
    shard: { index: number; count: number } | null;
    baselines: string[];
    /** In the order given, the control last. */
    variants: string[];
  };
  progress: { done: number; total: number };
  /** The results that a race has made needless. They are not in `progress`. */
  spared: { results: number; sentence: string } | null;
  verdict: Verdict;
  ranking: RankedVariant[];
  /** How many cases have a score for every variant that is still running. */
  compared_cases: number;
  dimensions: { key: string; name: string; max: number; rubric: string }[];
  cases: CaseRow[];
  /** The cases that no variant could pass here. They are not among `cases`, and were never bought. */
  left_out: { id: string; name: string; needs: Want[] }[];
  health: HealthFinding[];
  /** For the answers and gradings that this project bought. A subscriber's dollars are what the calls would cost at list prices. */
  usage: {
    calls: number;
    input_tokens: number;
    output_tokens: number;
    cost_usd: number;
    /** The CLI did not know a model's price. */
    cost_guessed?: true | undefined;
    list_price_equivalent: boolean;
  };
  /** What it took from the cache, and what that had cost. */
  reused: { answers: number; gradings: number; saved_usd: number };
  /** What a reader should know before trusting the figures. */
  problems: string[];
}

/** One case in full: what was asked, and every answer with its grades. */
export interface CaseDetail {
  id: string;
  name: string;
  title: string;
  category: string;
  sealed: boolean;
  history: ChatMessage[];
  input: string;
  /** What its simulated user knows. Null when it has none. */
  brief: string | null;
  expected: string;
  answers: AnswerDetail[];
}

export interface AnswerDetail {
  variant: string;
  repeat: number;
  state: CellState;
  score: number | null;
  /** What was said between the input and the output. */
  conversation: ConversationTurn[];
  output: string;
  /** When the answer was bought, if it came from the cache. */
  cached_at: string | null;
  /** The scores of earlier answers that it has replaced. */
  replaced_scores: number[];
  /** Why it failed or has no score. */
  note: string;
  /** The judge's reply, when it could not be read. */
  judgeRaw: string;
  flags: Flag[];
  /** The agent's files that the judge did not see whole. */
  cut_for_judge: string[];
  /** What the parts add up to. It is the score, unless the user has overridden it. */
  computed: number | null;
  override: { score: number; note: string } | null;
  /** The rubric's part. Like a check's, its share is of the score, in percent. */
  rubric: { name: string; score: number; share: number } | null;
  grades: { key: string; name: string; score: number; max: number; reason: string }[];
  /** The judge's score in each grading, where there were several. */
  gradings: { scores: number[]; differ: boolean } | null;
  checks: CheckDetail[];
  /** Null in prompt mode. */
  agent: AgentDetail | null;
}

export type TimelineStep = Exclude<Step, ToolStep> | (ToolStep & { subject: string });

export interface AgentDetail extends Pick<AgentSummary, 'skill' | 'turns' | 'denials' | 'changes'> {
  gate_passed: boolean | null;
  /** Its calls that no stand-in fitted. */
  unanswered: StandInCall[];
  timeline: TimelineStep[];
}

export interface CheckDetail {
  text: string;
  share: number;
  required: boolean;
  passed: boolean;
  reason: string;
  quote?: string | undefined;
  misquoted?: boolean | undefined;
  outcome?: CodeOutcome | undefined;
  output?: string | undefined;
  code?: string | undefined;
}
