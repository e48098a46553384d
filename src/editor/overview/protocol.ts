// Types only: all that the extension and the overview page know of each other.
import type { Board, BoardFilter, SkillStanding } from '../../reports/report';

export type { Gap } from '../../compare/report/report';
export type * from '../../reports/report';

export type OverviewTab = 'skills' | 'leaderboard';

/** What VS Code keeps of the page while it is hidden, and over a reload. */
export interface OverviewPageState {
  tab: OverviewTab;
  filter: BoardFilter;
}

export interface SkillRow extends SkillStanding {
  /** A better version waits for review, which comes before its other next step. */
  hasDraft: boolean;
}

export type OverviewUpdate =
  | (OverviewPageState & {
      type: 'overview';
      /** The first of those that fit the filter's name, and how many there are. */
      skills: SkillRow[];
      skillCounts: { fitting: number; all: number };
      boards: Board[];
      /** The values that the filters can take. */
      choices: { tag: string[]; purpose: string[]; baseline: string[] };
      /** What the last reading of usage covered, if there has been one. */
      usage: string | undefined;
      problems: string[];
      /** What a check is doing now. */
      step: string | undefined;
      /** How a check or a rerun stands, when it has work left and is not running. */
      unfinished: string | undefined;
    })
  | { type: 'failure'; message: string };

export type OverviewRequest =
  | { type: 'ready' }
  | ({ type: 'show' } & OverviewPageState)
  | { type: 'check' | 'rerunStale' | 'pause' | 'resume' | 'stop' | 'more' }
  | { type: 'readUsage'; allProjects: boolean }
  | { type: 'project' | 'skill'; id: string }
  | { type: 'nextStep'; skillId: string };
