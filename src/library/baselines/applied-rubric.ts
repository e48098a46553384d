import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { unique } from '../../base/values';
import { checksOf } from '../../formats/checks/read';
import type { Rubric } from '../../formats/rubric';
import { describeRubrics, rubricChooser, rubricOf } from '../../grading/choose-rubric';
import type { BaselineBody } from '../../workspace/asset-kinds';
import { storedSource } from '../resolve';
import type { StoredSource } from '../stored-items';
import { BASELINES } from './baselines';

/** Which rubric scores a baseline's cases, unless a comparison names another. */
export interface AppliedRubric {
  /** "General", or "Code (12 cases), Checks only (3 cases)". */
  name: string;
  /** The baseline names none, so the cases decide. */
  automatic: boolean;
  /** Both of these, as a phrase. */
  summary: string;
  /** Each rubric in use, once, and then each case's. */
  rubrics: Rubric[];
  byCase: Rubric[];
  /** What keeps cases from getting a score. */
  warnings: string[];
}

export function appliedRubric({ rubric, cases }: BaselineBody): AppliedRubric {
  const byCase = cases.map(rubricChooser(cases, rubric));
  const used = rubric ? [rubricOf(rubric)] : byCase;
  const name = oneLine(describeRubrics(used));
  const origin = typeof rubric === 'object' ? t`the baseline's own` : t`named by the baseline`;
  const chosen = name ? t`${name}, chosen from the cases` : t`to be chosen from the cases`;
  const unscored = cases.filter(
    (one, index) =>
      byCase[index]?.dimensions.length === 0 &&
      !checksOf(one, 'agent').some(({ weight }) => weight > 0),
  );
  const warning = t`with no rubric and no check that counts, ${plural(unscored.length, 'case')} cannot be scored`;
  return {
    name,
    automatic: !rubric,
    summary: rubric ? `${name}, ${origin}` : chosen,
    rubrics: unique(used),
    byCase,
    warnings: unscored.length > 0 ? [warning] : [],
  };
}

/** For a baseline that has just been imported. */
export async function appliedToStored({ asset, version }: StoredSource): Promise<AppliedRubric> {
  return appliedRubric((await storedSource(BASELINES, asset, version)).body);
}
