import { t } from '../../base/l10n';
import { mean } from '../../base/values';
import { firstUntestable } from '../../compare/fairness/untestable';
import { ScoreTable } from '../../compare/report/score-table';
import { summarise } from '../../compare/report/summary';
import { ResultStore } from '../../compare/result-store';
import { rankedSkills } from '../../improve/analysis/leads';
import { unsealedTrials } from '../../improve/drafts/sealed';
import { iterationOf } from '../../improve/iterate/summary';
import { SATURATED_FROM } from '../../stats/next-step';
import { type ImprovePosition, type Improving, isFinished } from './position';
import type { ImprovementReport } from './report';

/** How Improve has ended, with the project that shows why. */
export interface Improvement {
  report: ImprovementReport;
  store: ResultStore | undefined;
}

export function improvementOf(
  { entry: { id, name } }: Improving,
  store: ResultStore | undefined,
  found: Pick<ImprovementReport, 'outcome' | 'text'> & Partial<ImprovementReport>,
): Improvement {
  const project_id = store?.project.config.id ?? null;
  return {
    store,
    report: {
      skill: { id, name },
      project_id,
      draft: null,
      gain: null,
      test_project_id: null,
      ...found,
    },
  };
}

/** Undefined while there is a step worth paying for. */
export async function endingAt(
  work: Improving,
  { store }: ImprovePosition,
): Promise<Improvement | undefined> {
  if (!store || !isFinished(store)) return undefined;
  const { name } = work.entry;
  const untestable = firstUntestable(new ScoreTable(store));
  if (untestable) {
    const text = t`${untestable.sentence} No better version was searched for, since these cases could not show one.`;
    return improvementOf(work, store, { outcome: 'untestable', text });
  }

  const search = await iterationOf(store);
  if (search && search.status !== 'completed') return undefined;
  // A gain that waits for review is not searched for again.
  if (search && (search.sealed.improved || work.done.has('search'))) {
    const { sentence, sealed, best, progress, stop_reason } = search;
    const { gain: mean, interval, improved } = sealed;
    return improvementOf(work, store, {
      outcome: improved ? 'improved' : 'no_gain',
      text: improved
        ? t`${sentence} Review the changes, and apply them if you agree.`
        : stop_reason === 'budget'
          ? t`${sentence} ${progress} A larger budget may find more.`
          : (mean ?? 0) > 0
            ? t`${sentence} Keep ${name} as it is for now. The final test says what could settle it.`
            : t`${sentence} Keep ${name} as it is.`,
      test_project_id: sealed.project_id,
      draft: best.draft,
      gain: mean !== null && interval ? { mean, interval } : null,
    });
  }

  // The held-back cases have no say in whether to search.
  const table = new ScoreTable(store, unsealedTrials(store.design));
  const [skill] = rankedSkills(table);
  const score = skill ? mean(table.among([skill]).scores(skill)) : 0;
  if (score < SATURATED_FROM) return undefined;
  const text = t`There is nothing to gain: ${name} already scores ${score.toFixed(1)} out of 100, so no search was paid for.`;
  return improvementOf(work, store, {
    outcome: 'nothing_to_gain',
    text: `${text} ${summarise(store).verdict.sentence}`,
  });
}
