// All the reading of results that the editor does. It runs on a thread of its own, since a large
// project takes seconds, which the extension host shares with every other extension.
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { gradeBlind, setOverride } from '../../audit';
import { t } from '../../base/l10n';
import { caseDetail, findSlot, kindOf, ResultStore, summarise } from '../../compare';
import { choose, type DraftTest, testsOf } from '../../improve';
import {
  type ExportOptions,
  exportReport,
  type Headline,
  headlineOf,
  isWholeComparison,
  measurementsIn,
  type ReportFormat,
} from '../../reports';
import {
  IterationFolder,
  listProjects,
  openProject,
  type ProjectConfig,
  Workspace,
  writeText,
} from '../../workspace';
import { mainTabsOf } from '../dashboard/main-tabs';
import type { DashboardContent, DashboardRequest, Report } from '../dashboard/protocol';
import { viewOf, type ViewState } from '../dashboard/views';

interface Opened {
  store: ResultStore;
  report?: Report | undefined;
}

type Change = Extract<DashboardRequest, { type: 'choose' | 'grade' | 'override' }>;

const queues = new Map<string, PQueue>();
const opened = new Map<string, Opened>();
/** The running projects that the tree follows. Apart, or it would use up the news that a dashboard waits for. */
const followed = new Map<string, Opened>();

const layoutOf = ({ skills, cases, repeats }: ProjectConfig): unknown => [skills, cases, repeats];

/** As it is on disk now. Only what has changed is read again. */
async function open(dir: string, among = opened): Promise<Opened> {
  const [project, known] = [await openProject(dir), among.get(dir)];
  if (
    !known ||
    !isDeepStrictEqual(layoutOf(known.store.project.config), layoutOf(project.config))
  ) {
    const fresh = { store: await ResultStore.load(project) };
    among.set(dir, fresh);
    return fresh;
  }
  const isSame = isDeepStrictEqual(known.store.project.config, project.config);
  known.store.project.config = project.config;
  if ((await known.store.catchUp()) || !isSame) known.report = undefined;
  return known;
}

/** A reading that overlapped a change would keep the report from before it, and see no news afterwards. */
function inTurn<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const queue = queues.get(dir) ?? new PQueue({ concurrency: 1 });
  queues.set(dir, queue);
  return queue.add(work);
}

async function contentOf(dir: string, viewState: ViewState): Promise<DashboardContent> {
  const found = await open(dir);
  const { store } = found;
  const { tabs } = kindOf(store.project.config);
  const tab = tabs.includes(viewState.tab) ? viewState.tab : tabs[0];
  const log = await new IterationFolder(store.project).read().catch(() => undefined);
  const hasStopped = log?.status === 'paused' || log?.status === 'interrupted';
  const report = (found.report ??= summarise(store));
  return {
    unfinished: hasStopped
      ? t`The search for a better version stopped before it finished.`
      : undefined,
    report,
    tabs,
    mainTabs: await mainTabsOf(store.project, report),
    tab,
    view: await viewOf(store, { ...viewState, tab }),
    detail: viewState.caseId === undefined ? undefined : await caseDetail(store, viewState.caseId),
  };
}

async function record(dir: string, message: Change): Promise<void> {
  const found = await open(dir);
  const { store } = found;
  found.report = undefined;
  if (message.type === 'choose') await choose(store, message.choice);
  if (message.type === 'grade' && message.score !== null)
    await gradeBlind(store, message.id, message.score);
  if (message.type === 'override') {
    const slot = findSlot(store.design, message.variant, message.caseId, message.repeat);
    await setOverride(store, slot, message.override);
  }
}

export const reading = {
  content(dir: string, viewState: ViewState): Promise<DashboardContent> {
    return inTurn(dir, () => contentOf(dir, viewState));
  },

  /** Stores what the user has chosen or graded on the page. */
  record(dir: string, message: Change): Promise<void> {
    return inTurn(dir, () => record(dir, message));
  },

  async exportTo(
    file: string,
    dir: string,
    format: ReportFormat,
    options: ExportOptions,
  ): Promise<void> {
    await writeText(
      file,
      await exportReport(await ResultStore.load(await openProject(dir)), format, options),
    );
  },

  async draftTests(dir: string): Promise<DraftTest[]> {
    return testsOf(await openProject(dir));
  },

  async measurements(root: string): ReturnType<typeof measurementsIn> {
    return measurementsIn(await Workspace.open(root));
  },

  /** By folder: who leads in each running comparison of these workspaces, and how each finished one came out. */
  async headlines(roots: string[]): Promise<Map<string, Headline>> {
    const found = new Map<string, Headline | undefined>();
    const running: string[] = [];
    for (const root of roots) {
      // A folder that is no workspace has no projects, and its tree says why.
      const workspace = await Workspace.open(root).catch(() => undefined);
      if (!workspace) continue;
      for (const { project, headline } of (await measurementsIn(workspace)).measurements)
        found.set(project.dir, headline);
      for (const project of (await listProjects(workspace)).items.filter(isWholeComparison))
        if (project.config.status === 'running') running.push(project.dir);
    }
    for (const dir of followed.keys()) if (!running.includes(dir)) followed.delete(dir);
    for (const dir of running) {
      const one = await open(dir, followed).catch(() => undefined);
      if (one) found.set(dir, headlineOf((one.report ??= summarise(one.store))));
    }
    return new Map([...found].flatMap(([dir, headline]) => (headline ? [[dir, headline]] : [])));
  },

  async forget(dir: string): Promise<void> {
    await inTurn(dir, () => Promise.resolve(opened.delete(dir)));
  },
};
