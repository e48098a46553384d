// Types only: all that the extension and a skill's page know of each other.
import type { RuleFinding } from '../../improve/rules/report';
import type { SkillStanding } from '../../reports/report';

export type { RuleFinding };
export type { SkillStanding } from '../../reports/report';

/** What VS Code keeps of the page over a reload. */
export interface SkillPageState {
  skillId: string;
}

export interface SkillContent {
  standing: SkillStanding;
  description: string;
  /** Where its file is, if it has one. */
  path: string | undefined;
  /** The one thing to do now. With no `button`, that is nothing. */
  next: { sentence: string; button?: string | undefined };
  /** Claude loads a project's instructions always, so their use is not counted. */
  hasUsage: boolean;
  rules: { text: string; finding: RuleFinding; name: string; note: string }[];
  areRulesStale: boolean;
  /** The newest first. `score` is from its last test against no skill. */
  versions: { version: string; summary: string; score: number | undefined }[];
  drafts: { file: string; title: string; created_at: string; status: string }[];
}

export type SkillPageUpdate =
  | (SkillContent & {
      type: 'skill';
      /** What Improve or a check is doing with it now. */
      step: string | undefined;
    })
  | { type: 'failure'; message: string };

export type SkillAction =
  'check' | 'compare' | 'improve' | 'open' | 'results' | 'readUsage' | 'checkRules' | 'restore';

export type SkillPageRequest =
  | { type: 'ready' | 'next' | 'pause' | 'stop' | SkillAction }
  | { type: 'changes'; version: string }
  | { type: 'review'; file: string };
