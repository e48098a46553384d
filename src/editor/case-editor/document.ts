import * as vscode from 'vscode';
import { isRecord } from '../../base/values';
import {
  type Check,
  isOnlyShown,
  isRun,
  MAX_DIMENSIONS,
  needsAgent,
  parseJson,
  problemOf,
  type Scoring,
  surroundingProblems,
  withPlace,
} from '../../formats';
import { RUBRICS } from '../../grading';
import { appliedRubric, editUnfinished, readUnfinished } from '../../library';
import { type BaselineBody, DRAFT_ENDING, toJson } from '../../workspace';
import type { CaseEditorEdit, CasesPage, CheckState, RubricState } from './protocol';

export const isDraft = ({ uri }: vscode.TextDocument): boolean => uri.path.endsWith(DRAFT_ENDING);

function topOf(text: string): Record<string, unknown> {
  const { value } = parseJson(text);
  return isRecord(value) ? value : {};
}

/** All that the page shows of a document. Throws when its cases cannot be read. */
export function contentOf(document: vscode.TextDocument): Omit<CasesPage, 'reveal' | 'edits'> {
  const text = document.getText();
  const { body, scoring } = readUnfinished(text);
  return {
    type: 'cases',
    cases: body.cases,
    checks: body.cases.map(({ checks }) => checks.map(checkState)),
    problems: body.cases.map(surroundingProblems),
    rubric: isDraft(document) && topOf(text).extends ? undefined : rubricState(body, scoring),
    isDraft: isDraft(document),
    dirty: document.isDirty,
  };
}

function checkState(check: Check): CheckState {
  return {
    isRun: isRun(check, 'agent'),
    needsAgent: needsAgent({ checks: [check] }),
    isOnlyShown: isOnlyShown(check),
    problem: problemOf(check, 'agent'),
  };
}

function rubricState(body: BaselineBody, { form, problems }: Scoring): RubricState {
  const { name, rubrics, byCase, warnings } = appliedRubric(body);
  return {
    scoring: { rubric: form ?? body.rubric, rubric_weight: body.rubric_weight },
    problems: [
      // Beside its dimension, a problem needs no place.
      ...problems.map((problem) =>
        problem.dimension === undefined ? withPlace(problem) : problem,
      ),
      ...warnings.map((message) => ({ severity: 'warning' as const, message })),
    ],
    name: form?.name ?? name,
    inUse: form ? [] : rubrics,
    builtIn: RUBRICS,
    mostDimensions: MAX_DIMENSIONS,
    byCase: rubrics.length > 1 && !form ? byCase.map((one) => one.name) : [],
  };
}

/** Changes the document, unsaved. What is typed goes in as it is, finished or not. */
export async function applyEdits(
  document: vscode.TextDocument,
  edits: readonly CaseEditorEdit[],
): Promise<void> {
  const text = document.getText();
  const { cases, ...top } = topOf(text);
  let [head, { body }] = [top, readUnfinished(text)];
  for (const edit of edits) {
    if (edit.action === 'score')
      head = { ...head, rubric: undefined, rubric_weight: undefined, ...edit.scoring };
    else if (edit.action === 'clear') {
      const fields = { [edit.field]: undefined };
      body = editUnfinished(body, { action: 'change', index: edit.index, fields });
    } else body = editUnfinished(body, edit);
  }
  const edited = {
    ...head,
    cases: edits.every(({ action }) => action === 'score') ? cases : body.cases,
  };
  const change = new vscode.WorkspaceEdit();
  change.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), toJson(edited));
  await vscode.workspace.applyEdit(change);
}
