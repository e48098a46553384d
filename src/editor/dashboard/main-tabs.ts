import { kindOf } from '../../compare';
import { hasRules, IterationFolder, type Project, readAnalysis, readDrafts } from '../../workspace';
import type { DashboardTab, Report } from './protocol';

/** A damaged file counts too, since its tab is where the user learns of it. */
const isStored = (reading: Promise<unknown>): Promise<boolean> => reading.then(Boolean, () => true);

/** A project's first tab, and those that hold findings or work that the user has begun. */
export async function mainTabsOf(
  project: Project,
  { health }: Pick<Report, 'health'>,
): Promise<DashboardTab[]> {
  const hasContent: Partial<Record<DashboardTab, boolean>> = {
    analysis: await isStored(readAnalysis(project.dir)),
    rules: await hasRules(project.dir),
    recompose: (await readDrafts(project)).some(({ record }) => record.method === 'recomposed'),
    iterate: await isStored(new IterationFolder(project).read()),
    baseline: health.length > 0,
  };
  return kindOf(project.config).tabs.filter((tab, index) => index === 0 || hasContent[tab]);
}
