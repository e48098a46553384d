import { basename } from 'node:path';
import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { STEP_BUTTONS } from '../../base/terms';
import { oneLine } from '../../base/text';
import { draftsOf, type DraftSummary, findingName, ruleMarksOn, ruleNote } from '../../improve';
import { currentSource, historyOf, isInstructions, type LibraryEntry, SKILLS } from '../../library';
import { measuredIn, type SkillStanding, standingsOf, type Survey } from '../../reports';
import { improveJobId, listProjects, type Project, readDrafts } from '../../workspace';
import { commandOfStep } from '../overview/next-steps';
import { versionSummary } from '../trees/library-rows';
import type { SkillPageHost } from './page-host';
import type { SkillContent } from './protocol';

/** A page's content, with the command that takes its next step. */
export interface ComposedSkill {
  content: SkillContent;
  nextCommand: [command: string, argument: unknown] | undefined;
  /** The project behind its standing. */
  projectDir: string | undefined;
}

type NextStepOffer = SkillContent['next'] & { command?: ComposedSkill['nextCommand'] };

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
    (await resumption(host, entry)) ?? reviewOffer(drafts) ?? usualStep(survey, entry, standing);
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

/** The drafts of a project that start from this skill, and not from its rivals. */
async function draftsFrom(
  project: Project,
  skillId: string,
): Promise<(DraftSummary & { title: string })[]> {
  const { name, skills } = project.config;
  const variants = skills.flatMap(({ ref_id, local_path }) =>
    ref_id === skillId ? basename(local_path) : [],
  );
  const own = (await readDrafts(project)).filter(({ record }) => variants.includes(record.base));
  return (own.length > 0 ? await draftsOf(project) : [])
    .filter(({ number }) => own.some((one) => one.number === number))
    .map((draft) => ({ ...draft, title: t`Draft ${draft.number}, from "${oneLine(name)}"` }));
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

/** Only the newest draft is offered, since an older one has been passed over. */
function reviewOffer(drafts: readonly DraftSummary[]): NextStepOffer | undefined {
  const [draft] = drafts.toSorted((a, b) => b.created_at.localeCompare(a.created_at));
  if (draft?.test?.outcome !== 'better' || draft.test.outdated || draft.applied.length > 0)
    return undefined;
  return {
    sentence: `${t`A better version waits for your review.`} ${draft.test.sentence}`,
    button: t`Review the Changes`,
    command: ['assay.draft.open', vscode.Uri.file(draft.file)],
  };
}

function usualStep(survey: Survey, entry: LibraryEntry, standing: SkillStanding): NextStepOffer {
  const { action, sentence } = standing.next_step;
  return { sentence, button: STEP_BUTTONS[action], command: commandOfStep(survey, entry, action) };
}
