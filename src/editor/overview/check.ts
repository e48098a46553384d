import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { isRecord } from '../../base/values';
import type { Batch } from '../../compare';
import { batchJob, type PlanControls, type Planner } from '../../jobs';
import { caseCount, isInstructions, type LibraryEntry } from '../../library';
import {
  measuredIn,
  planCheck,
  planStaleReruns,
  standingInWords,
  type Survey,
} from '../../reports';
import type { RunContext } from '../../runner';
import { budgetOption } from '../compare/compare-options';
import { answered, dismissed, heading } from '../dialogs';
import type { Host } from '../host';
import { performJob } from '../jobs/perform';
import { browseQuote } from '../library/needs';
import { type CommandTarget, emptyLibrary, entriesIn } from '../library/pick-entries';
import { notify } from '../messages';
import { contextFromSettings, modeFromSettings, setting } from '../settings';
import { sectionsOf } from '../trees/skill-groups';

export async function checkSkills(host: Host, { selected }: CommandTarget): Promise<void> {
  if (host.runs.all.some(({ record }) => record.scope.kind === 'check')) {
    host.overview.show('skills');
    throw new AssayError(
      'PROJECT_BUSY',
      t`A check is already running.`,
      t`Let it finish, or stop it.`,
    );
  }
  const given = entriesIn(selected).filter(({ kind }) => kind === 'skill');
  const skills = given.length > 0 ? given : await tickSkills(await host.survey(true));
  const ids = new Set(skills.map(({ id }) => id));
  const terms = { ...modeFromSettings(), cases: setting('check.cases', caseCount) };
  const context = contextFromSettings();
  host.overview.show('skills');
  const idle = t`These results are up to date: nothing has changed since the skills were tested.`;
  await runBatch(host, context, idle, async ({ signal, ...controls }) => {
    // The user may have changed one from the quote, or since a row was drawn.
    const survey = await host.survey(true);
    const chosen = survey.skills.filter(({ id }) => ids.has(id));
    return planCheck(context, survey, { ...terms, ...controls, skills: chosen }, signal);
  });
}

export async function rerunStale(host: Host, { clicked }: CommandTarget): Promise<void> {
  const [survey, context] = [await host.survey(true), contextFromSettings()];
  const filter = isRecord(clicked) ? clicked : {};
  host.overview.show('leaderboard');
  await runBatch(
    host,
    context,
    t`Nothing is stale: no skill, case or model has changed since it was tested.`,
    ({ skipExec, signal }) => planStaleReruns(context, survey, { ...filter, skipExec }, signal),
  );
}

async function tickSkills(survey: Survey): Promise<LibraryEntry[]> {
  const sections = sectionsOf(survey.skills.filter(({ archived }) => !archived));
  const choices = sections.flatMap(({ label: section, isOwn, groups }) =>
    groups.flatMap(({ label, entries }): (vscode.QuickPickItem & { entry?: LibraryEntry })[] => [
      heading(oneLine(isOwn ? label : `${section}: ${label}`)),
      ...entries.map((entry) => ({
        entry,
        label: oneLine(entry.name),
        description: [
          standingInWords(measuredIn(survey, entry.id)),
          groups.length > 1 && oneLine(label),
        ]
          .filter(Boolean)
          .join(' · '),
        picked: isOwn && !isInstructions(entry),
      })),
    ]),
  );
  if (choices.length === 0) throw emptyLibrary('skill');
  const options = {
    title: t`Check My Skills`,
    placeHolder: t`Tick the skills to check. Each is compared with no skill, and you see the price first.`,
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

/** `idle` is what to say when nothing is due. */
async function runBatch(
  host: Host,
  context: RunContext,
  idle: string,
  plan: (controls: PlanControls) => Promise<Batch>,
): Promise<void> {
  const planner: Planner<undefined> = async (controls) => {
    const batch = await plan(controls);
    if (batch.parts.length > 0) return batchJob(batch);
    notify(batch.problems.length > 0 ? 'warning' : 'info', batch.problems.join(' ') || idle);
    throw dismissed();
  };
  await performJob(host, context, planner, {
    buttons: ({ skills = [] }) => ({
      [t`Show Each Skill...`]:
        skills.length > 0 ? async () => (await browseQuote(host, skills)) || 'same' : undefined,
      [t`Budget...`]: () => budgetOption(context).change(),
    }),
  });
}
