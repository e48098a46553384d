import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { dollars, plural } from '../../base/text';
import { ENOUGH_CASES, findProject } from '../../compare';
import {
  improveCaseCount,
  type Improvement,
  type ImproveRequest,
  type JobOutcome,
  planImprovement,
} from '../../jobs';
import { entryOfSkill } from '../../library';
import type { RunContext } from '../../runner';
import { improveJobId, readDraft, roundCount } from '../../workspace';
import { budgetOption, changeOne, numberField } from '../compare/compare-options';
import { showReview } from '../drafts/review';
import type { Host } from '../host';
import { performJob } from '../jobs/perform';
import { type CommandTarget, entriesFor, NO_TARGET, skillFor } from '../library/pick-entries';
import { type NotificationButton, notify } from '../messages';
import { contextFromSettings, modeFromSettings } from '../settings';

/** The skill that a row, a lens, a page or the open file stands for, or else the user's pick. */
async function skillIdFor(host: Host, target: CommandTarget, title: string): Promise<string> {
  if (typeof target.clicked === 'string') return target.clicked;
  const reference = await skillFor(host, target, title);
  return (await entryOfSkill(await host.library(), reference)).id;
}

export async function showSkill(host: Host, target: CommandTarget): Promise<void> {
  host.skillPage.show(await skillIdFor(host, target, t`Open a skill's page`));
}

export async function improveSkill(host: Host, target: CommandTarget): Promise<void> {
  const skill = await skillIdFor(host, target, t`Which skill do you want to improve?`);
  host.skillPage.show(skill);
  if (host.runs.withId(improveJobId(skill))) return;
  const [library, context] = [await host.library(), contextFromSettings()];
  const request: ImproveRequest = {
    ...modeFromSettings(),
    skill,
    baselines: [],
    cases: ENOUGH_CASES,
  };
  const outcome = await performJob(
    host,
    context,
    ({ signal, skipExec }) => planImprovement(context, library, { ...request, skipExec }, signal),
    {
      question: () => t`Improve this skill?`,
      run: t`Improve`,
      buttons: () => ({ [t`Change...`]: () => changeImprovement(host, context, request) }),
    },
  );
  await reportImprovement(host, outcome);
}

function changeImprovement(
  host: Host,
  context: RunContext,
  request: ImproveRequest,
): Promise<void> {
  const pickCases = async (): Promise<void> => {
    const question = {
      title: t`Improve it on which cases?`,
      kind: 'baseline',
      many: true,
    } as const;
    request.baselines = (await entriesFor(host, NO_TARGET, question)).map(({ id }) => id);
  };
  const { baselines, cases, rounds = null } = request;
  return changeOne(t`Change how the skill is improved`, [
    budgetOption(context),
    {
      label: t`Baselines`,
      description: baselines.length > 0 ? plural(baselines.length, 'baseline') : t`the skill's own`,
      change: pickCases,
    },
    numberField(t`Cases wanted`, cases, improveCaseCount, (count) => (request.cases = count)),
    numberField(t`Limit on rounds`, rounds, roundCount, (count) => (request.rounds = count)),
  ]);
}

/** Opens a better version for review. Any other ending is said on the skill's page. */
export async function reportImprovement(
  host: Host,
  { value: { report, store }, stop, spent }: JobOutcome<Improvement>,
): Promise<void> {
  if (stop) return;
  const { skill, outcome } = report;
  const text =
    spent.calls > 0 ? t`${report.text} This run cost ${dollars(spent.cost_usd)}.` : report.text;
  const number = outcome === 'improved' ? report.draft : null;
  const draft = store && number !== null ? await readDraft(store.project, number) : undefined;
  if (!host.skillPage.shows(skill.id)) {
    const button: NotificationButton = draft
      ? [t`Review the Changes`, 'assay.draft.open', vscode.Uri.file(draft.file)]
      : [t`Open Its Page`, 'assay.showSkill', skill.id];
    notify('info', `${skill.name}: ${text}`, button);
  } else if (draft) {
    notify('info', text);
    await showReview(draft);
  } else {
    const test = store && report.test_project_id;
    const shown = test ? await findProject(store.project.workspace, test) : store?.project;
    host.skillPage.show(skill.id, {
      sentence: text,
      button: test ? t`Open the Final Test` : t`Open Dashboard`,
      command: ['assay.openDashboard', shown?.dir],
    });
  }
}
