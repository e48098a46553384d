// Types only: all that the extension and the dashboard page know of each other.
import type { Audit, BlindAnswer, HeadToHead } from '../../audit/report';
import type { ProjectTab } from '../../compare/kinds';
import type { CaseDetail, Report } from '../../compare/report/report';
import type { StandInCall } from '../../formats/surroundings/stand-ins';
import type { RecomposeChoice } from '../../improve/drafts/recompose-inputs';
import type { IterationReport } from '../../improve/iterate/report';
import type {
  Analysis,
  DraftSummary,
  FollowUp,
  Proof,
  RecomposeInputs,
  Segment,
  SegmentReport,
} from '../../improve/report';
import type { RuleOffer, SkillWithRules } from '../../improve/rules/report';
import type { Fact, ProjectDiff, ProjectLink } from '../../reports/report';
import type { TriggerReport } from '../../triggers/report';

export type { RecomposeChoice };
export type * from '../../triggers/report';
export type * from '../../improve/report';
export type * from '../../improve/iterate/report';
export type * from '../../improve/rules/report';
export type * from '../../audit/report';
export type * from '../../compare/report/report';
export type { CaseChange, Fact, ProjectDiff, ReportFile } from '../../reports/report';

/** What this window is doing with the project. */
export type Activity = 'idle' | 'running' | 'pausing';
export type DashboardTab = ProjectTab;

/** The open tab, with what only it shows. */
export type TabView =
  | { tab: 'results'; proof: Proof | undefined }
  | { tab: 'analysis'; leads: Analysis['leads']; analysis: Analysis | undefined }
  | { tab: 'rules'; skills: SkillWithRules[]; drafts: DraftSummary[] }
  | { tab: 'recompose'; inputs: RecomposeInputs; drafts: DraftSummary[] }
  | {
      tab: 'iterate';
      iteration: IterationReport | undefined;
      drafts: DraftSummary[];
      isReady: boolean;
      /** Says so when the best source has too few failures to aim at. */
      tooEasy: string | undefined;
    }
  | { tab: 'parts'; credit: SegmentReport; next: FollowUp | null; drafts: DraftSummary[] }
  | { tab: 'triggers'; found: TriggerReport | undefined; next: FollowUp | null }
  | { tab: 'baseline' }
  | { tab: 'environment'; facts: Fact[]; others: ProjectLink[]; diff: ProjectDiff | undefined }
  | { tab: 'unavailable'; message: string }
  | { tab: 'judge'; audit: Audit; headToHeads: HeadToHead[]; blind: BlindAnswer | undefined };

/** What the page shows of the project's files. */
export interface DashboardContent {
  report: Report;
  tabs: DashboardTab[];
  /** Those of them that always show. The others are behind "More". */
  mainTabs: DashboardTab[];
  tab: DashboardTab;
  view: TabView;
  detail: CaseDetail | undefined;
  /** Says so when its iteration has work left. */
  unfinished?: string | undefined;
}

export type DashboardUpdate =
  | (DashboardContent & {
      type: 'report';
      dir: string;
      activity: Activity;
      /** What an iteration is doing. */
      step: string | undefined;
      /** Why no call is being made, and until when. */
      waiting: string | undefined;
    })
  | { type: 'failure'; message: string };

/** The commands that the page may ask for, on its own project. */
export type DashboardAction =
  | 'exportReport'
  | 'iterate'
  | 'finishIteration'
  | 'pause'
  | 'resume'
  | 'stop'
  | 'extend'
  | 'nextStep'
  | 'rescore'
  | 'followUp'
  | 'harderCases'
  | 'probeJudge'
  | 'tryCheaperJudge'
  | 'useCheaperJudge'
  | 'headToHead'
  | 'analyze'
  | 'recompose';

/** What an agent lacked, and its case can be given. */
export type Supply = { call: StandInCall } | { hosts: string[] };

export type DashboardRequest =
  /** The page is ready, or has opened or closed a case. */
  | { type: 'show'; caseId: string | undefined }
  | { type: 'tab'; tab: DashboardTab }
  | { type: 'against'; id: string | undefined }
  | { type: 'act'; action: DashboardAction }
  | { type: 'passage'; variant: string | undefined; lines: Segment['lines'] }
  | { type: 'choose'; choice: RecomposeChoice }
  | { type: 'trim'; parts: number[] }
  | { type: 'rules'; variant: string; action: 'check' | RuleOffer['kind'] }
  | { type: 'openUp'; part: number }
  | { type: 'draft'; number: number }
  | { type: 'candidate'; id: string }
  | { type: 'project'; id: string }
  | { type: 'file'; variant: string; caseId: string; repeat: number; path: string; label: string }
  | { type: 'retry'; variant: string; caseId: string; repeat: number }
  | ({ type: 'supply'; caseId: string } & Supply)
  /** A null score skips the answer. */
  | { type: 'grade'; id: string; score: number | null }
  | {
      type: 'override';
      variant: string;
      caseId: string;
      repeat: number;
      override: { score: number; note: string } | null;
    };

/** What VS Code keeps of the page while it is hidden, and over a reload. */
export interface DashboardPageState {
  dir: string;
  tab?: DashboardTab;
}
