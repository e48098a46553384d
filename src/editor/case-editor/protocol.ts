// Types only: all that the extension and the case editor's page know of each other.
import type { CaseEdit, Check, Mock, TestCase } from '../../formats/case';
import type { RunnableCheck } from '../../formats/checks/kinds';
import type { DimensionForm, LevelForm, Rubric, RubricForm } from '../../formats/rubric';

export type { Check, DimensionForm, LevelForm, Mock, Rubric, RubricForm, TestCase };
export type CheckTypeOption = RunnableCheck['type'];

export interface CheckState {
  /** In either mode. */
  isRun: boolean;
  needsAgent: boolean;
  /** It is shown and not counted, whatever its weight, since only a skill could pass it. */
  isOnlyShown: boolean;
  problem: string | undefined;
}

/** What the rubric's view edits. With no rubric, the cases decide. */
interface ScoringForm {
  rubric?: string | RubricForm | undefined;
  rubric_weight?: number | undefined;
}

export interface ShownRubricProblem {
  severity: 'error' | 'warning';
  message: string;
  /** The position of the dimension that it is in. */
  dimension?: number | undefined;
}

export interface RubricState {
  scoring: ScoringForm;
  problems: ShownRubricProblem[];
  /** The rubrics that apply, in words and in full. */
  name: string;
  inUse: Rubric[];
  builtIn: readonly Rubric[];
  mostDimensions: number;
  /** The name of each case's rubric, when they differ. */
  byCase: string[];
}

/** What to bring into view. */
export type Reveal = { caseId: string } | 'rubric';

export interface CasesPage {
  type: 'cases';
  cases: TestCase[];
  /** For each check of each case. */
  checks: CheckState[][];
  /** For each case: what is wrong with its conversation or surroundings. */
  problems: string[][];
  /** A draft that extends a baseline has no rubric of its own. */
  rubric: RubricState | undefined;
  isDraft: boolean;
  dirty: boolean;
  reveal: Reveal | undefined;
  /** How many of the page's edits this includes. */
  edits: number;
}

export type CaseEditorUpdate = CasesPage | { type: 'failure'; message: string };

export type CaseEditorEdit =
  | CaseEdit
  /** Messages travel as JSON, so a change cannot take a field away by setting it to `undefined`. */
  | { action: 'clear'; index: number; field: string }
  | { action: 'score'; scoring: ScoringForm };

export type CaseEditorRequest =
  | { type: 'ready' | 'save' | 'discard' | 'showJson' | 'draftRubric' }
  | { type: 'edit'; edit: CaseEditorEdit };
