import { basename } from 'node:path';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { draftsOf, type DraftSummary } from '../../improve';
import type { Survey } from '../../reports';
import { type Project, readDrafts } from '../../workspace';

/** The drafts of a project that start from this skill, and not from its rivals. */
export async function draftsFrom(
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

/** The newest draft of the skill as it is now, if its gain is proven and it has not been applied. */
export async function waitingDraft(
  { measurements }: Survey,
  skillId: string,
): Promise<DraftSummary | undefined> {
  const current = measurements.filter(
    ({ ranked, stale, project }) =>
      ranked.skill_id === skillId && !stale.includes('skill') && !project.config.simulated,
  );
  const drafts = await Promise.all(current.map(({ project }) => draftsFrom(project, skillId)));
  const [draft] = drafts.flat().sort((a, b) => b.created_at.localeCompare(a.created_at));
  const isProven = draft?.test?.outcome === 'better' && !draft.test.outdated;
  return isProven && draft.applied.length === 0 ? draft : undefined;
}
