import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { STEP_BUTTONS } from '../../base/terms';
import { oneLine } from '../../base/text';
import { type DraftSummary, findingName, ruleMarksOn, ruleNote } from '../../improve';
import { currentSource, historyOf, isInstructions, type LibraryEntry, SKILLS } from '../../library';
import { measuredIn, type SkillStanding, standingsOf, type Survey } from '../../reports';
import { improveJobId, listProjects } from '../../workspace';
import { commandOfStep } from '../overview/next-steps';
import { versionSummary } from '../trees/library-rows';
import { draftsFrom, waitingDraft } from './drafts';
import type { SkillPageHost } from './page-host';
import type { SkillContent } from './protocol';

/** A page's content, with the command that takes its next step. */
export interface ComposedSkill {
  content: SkillContent;
  nextCommand: [command: string, argument: unknown] | undefined;
  /** The project behind its standing. */
  projectDir: string | undefined;
}

export type NextStepOffer = SkillContent['next'] & { command?: ComposedSkill['nextCommand'] };

const MOST_VERSIONS = 10;

export async function composeSkill(host: SkillPageHost, skillId: string): Promise<ComposedSkill> {
  const survey = await host.survey();
  const { library } = survey;
  const entry = survey.skills.find(({ id }) => id === skillId);
  const [standing] = await standingsOf(survey, entry ? [entry] : []);
  if (!entry || !standing)
    throw new AssayError('NOT_FOUND', t`This skill has been moved or deleted.`);

  const { items } = await listProjects(library.workspace);
  const projects = items.filter(
    ({ config }) => !config.simulated && config.skills.some(({ ref_id }) => ref_id === skillId),
  );
  // A skill that cannot be read still has a page, which says why.
  const source = await currentSource(SKILLS, entry).catch(() => undefined);
  const [marks, history, drafts] = await Promise.all([
    ruleMarksOn(source?.body.content ?? '', projects, entry.asset?.meta.source_path ?? undefined),
    historyOf(library, entry),
    Promise.all(projects.map((project) => draftsFrom(project, skillId))).then((all) => all.flat()),
  ]);
  const scoreOf = (version: string): number | undefined =>
    survey.measurements.find(
      ({ ranked, ...one }) =>
        ranked.skill_id === skillId && one.version === version && !one.project.config.simulated,
    )?.ranked.avg_score ?? undefined;

  const { command, ...next } =
    (await resumption(host, entry)) ??
    reviewOffer(await waitingDraft(survey, skillId)) ??
    usualStep(survey, entry, standing);
  return {
    nextCommand: command,
    projectDir: measuredIn(survey, skillId).measurement?.project.dir,
    content: {
      standing,
      next,
      description: oneLine(entry.description, 600),
      path: entry.file && vscode.workspace.asRelativePath(entry.file),
      hasUsage: !isInstructions(entry),
      rules: marks.map(({ rule }) => ({
        text: rule.text,
        finding: rule.finding,
        name: findingName(rule.finding),
        note: ruleNote(rule),
      })),
      areRulesStale: marks.some(({ stale }) => stale),
      versions: history.slice(0, MOST_VERSIONS).map((meta) => ({
        version: meta.version,
        summary: versionSummary(meta),
        score: scoreOf(meta.version),
      })),
      drafts: drafts.map(({ file, title, created_at, status }) => ({
        file,
        title,
        created_at,
        status,
      })),
    },
  };
}

async function resumption(
  host: SkillPageHost,
  { id }: LibraryEntry,
): Promise<NextStepOffer | undefined> {
  const { job } = (await host.jobs()).find((one) => one.job.id === improveJobId(id)) ?? {};
  if (!job) return undefined;
  if (job.status === 'running')
    return { sentence: t`It is being improved in another window or terminal.` };
  const sentence = t`Improving it has not finished. Nothing that was bought is lost.`;
  return {
    sentence: [sentence, job.stop_reason?.message].filter(Boolean).join(' '),
    button: t`Resume`,
    command: ['assay.resume', { job }],
  };
}

function reviewOffer(draft: DraftSummary | undefined): NextStepOffer | undefined {
  return (
    draft && {
      sentence: t`A better version waits for your review. ${draft.test?.sentence ?? ''} The model that edited the skill never saw those cases. Before you apply it, check that its changes agree with your other rules.`,
      button: t`Review the Changes`,
      command: ['assay.draft.open', vscode.Uri.file(draft.file)],
    }
  );
}

function usualStep(survey: Survey, entry: LibraryEntry, standing: SkillStanding): NextStepOffer {
  const { action, sentence } = standing.next_step;
  return { sentence, button: STEP_BUTTONS[action], command: commandOfStep(survey, entry, action) };
}
