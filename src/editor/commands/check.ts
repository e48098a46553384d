import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import type { Entry } from '../../library/catalogue';
import { caseCount } from '../../library/generate';
import { planCheck, type CheckPlan } from '../../reports/check';
import { planStaleReruns } from '../../reports/rerun-stale';
import { measuredIn } from '../../reports/standings';
import type { Survey } from '../../reports/survey';
import type { Host } from '../host';
import { doctorFor, notify, type Action } from '../messages';
import type { Tab } from '../overview/protocol';
import { labFromSettings, modeFromSettings, setting } from '../settings';
import { standingSummary } from '../trees/library-rows';
import { sectionsOf } from '../trees/skill-groups';
import { agreeOn, runAgreed } from './batches';
import { emptyLibrary, entriesIn, type Target } from './pick-entries';
import { answered, dismissed } from './progress';

export async function checkSkills(host: Host, { selected }: Target): Promise<void> {
  const given = entriesIn(selected).filter(({ kind }) => kind === 'skill');
  const skills = given.length > 0 ? given : await tickSkills(await host.survey(true));
  const ids = new Set(skills.map(({ id }) => id));
  const terms = { ...modeFromSettings(), cases: setting('check.cases', caseCount) };
  await runInOverview(host, {
    tab: 'skills',
    plan: async (skipExec, signal, onProgress) => {
      // The user may have changed one from the quote, or since a row was drawn.
      const survey = await host.survey(true);
      const chosen = survey.skills.filter(({ id }) => ids.has(id));
      return planCheck(
        labFromSettings(),
        survey,
        { ...terms, skills: chosen, skipExec, onProgress },
        signal,
      );
    },
    idle: t`These skills are all fresh: nothing has changed since they were tested.`,
    again: [t`Go On`, 'assay.checkSkills', undefined, skills.map((entry) => ({ entry }))],
  });
}

export async function rerunStale(host: Host, { clicked }: Target): Promise<void> {
  const [survey, lab, filter] = [
    await host.survey(true),
    labFromSettings(),
    isRecord(clicked) ? clicked : {},
  ];
  await runInOverview(host, {
    tab: 'leaderboard',
    plan: (skipExec, signal) => planStaleReruns(lab, survey, { ...filter, skipExec }, signal),
    idle: t`Nothing is stale.`,
    again: [t`Go On`, 'assay.rerunStale', filter],
  });
}

async function tickSkills(survey: Survey): Promise<Entry[]> {
  const sections = sectionsOf(survey.skills.filter(({ archived }) => !archived));
  const choices = sections.flatMap(({ label: section, isOwn, groups }) =>
    groups.flatMap(({ label, entries }): (vscode.QuickPickItem & { entry?: Entry })[] => [
      {
        label: oneLine(isOwn ? label : `${section}: ${label}`),
        kind: vscode.QuickPickItemKind.Separator,
      },
      ...entries.map((entry) => ({
        entry,
        label: oneLine(entry.name),
        description: [
          standingSummary(measuredIn(survey, entry.id)),
          groups.length > 1 && oneLine(label),
        ]
          .filter(Boolean)
          .join(' · '),
        picked: isOwn,
      })),
    ]),
  );
  if (choices.length === 0) throw emptyLibrary('skill');
  const options = {
    title: t`Check My Skills`,
    placeHolder: t`Each is run against no skill. A quote comes first.`,
  };
  const picked = await answered(
    vscode.window.showQuickPick(choices, {
      ...options,
      canPickMany: true,
      matchOnDescription: true,
    }),
  );
  if (picked.length === 0) throw dismissed();
  return picked.flatMap(({ entry }) => entry ?? []);
}

interface Job {
  tab: Tab;
  plan: (
    skipExec: boolean,
    signal: AbortSignal,
    onProgress: (message: string) => void,
  ) => Promise<CheckPlan>;
  /** What to say when nothing is due. */
  idle: string;
  again: Action;
}

async function runInOverview(host: Host, { tab, plan, idle, again }: Job): Promise<void> {
  const { overview } = host;
  overview.show(tab);
  if (overview.isBusy)
    throw new AssayError(
      'PROJECT_BUSY',
      t`A check is already running.`,
      t`Let it finish, or stop it.`,
    );
  let left: string[] = [];
  const agreed = await agreeOn(host, labFromSettings(), async (...terms) => {
    const { batch, problems } = await plan(...terms);
    left = problems;
    return batch;
  });
  if (!agreed) {
    notify(left.length > 0 ? 'warning' : 'info', left.join(' ') || idle);
    return;
  }

  const cancel = new AbortController();
  const stop = (): void => cancel.abort(dismissed());
  const onProgress = (step: string): void => overview.showWork({ step: oneLine(step), stop });
  const outcome = await runAgreed(host, agreed, { signal: cancel.signal, onProgress }).finally(() =>
    overview.showWork(undefined),
  );
  if (outcome.stop && !['PAUSED', 'CANCELLED'].includes(outcome.stop.code))
    notify(
      'warning',
      t`${agreed.batch.quote.name} stopped with work left. ${outcome.stop.advice}`,
      again,
      ...doctorFor(outcome.stop),
    );
}
