// All the reading of results that the editor does. It runs on a thread of its own, since a large
// project takes seconds, which the extension host shares with every other extension.
import { isDeepStrictEqual } from 'node:util';
import { gradeBlind, setOverride } from '../../audit/reviews';
import { caseDetail } from '../../compare/case-detail';
import { findSlot } from '../../compare/find-slot';
import { Ledger } from '../../compare/ledger';
import { summarise } from '../../compare/summary';
import { choose } from '../../improve/drafts/workbench';
import { exportReport, type ExportOptions } from '../../reports/export/export';
import type { ReportFormat } from '../../reports/export/formats';
import { showingsIn } from '../../reports/showings';
import { openProject, type ProjectConfig } from '../../workspace/project';
import { writeText } from '../../workspace/storage';
import { Workspace } from '../../workspace/workspace';
import type { Content, Report, ToHost } from '../dashboard/protocol';
import type { Sight } from '../dashboard/sight';
import { viewOf } from '../dashboard/views';
import { kindOf } from '../../compare/kinds';
import { t } from '../../base/l10n';
import { IterationFolder } from '../../workspace/iteration';

interface Opened {
  ledger: Ledger;
  report?: Report | undefined;
}

const opened = new Map<string, Opened>();

const layoutOf = ({ skills, cases, repeats }: ProjectConfig): unknown => [skills, cases, repeats];

/** As it is on disk now. Only what has changed is read again. */
async function open(dir: string): Promise<Opened> {
  const [project, known] = [await openProject(dir), opened.get(dir)];
  if (
    !known ||
    !isDeepStrictEqual(layoutOf(known.ledger.project.config), layoutOf(project.config))
  ) {
    const fresh = { ledger: await Ledger.load(project) };
    opened.set(dir, fresh);
    return fresh;
  }
  const isSame = isDeepStrictEqual(known.ledger.project.config, project.config);
  known.ledger.project.config = project.config;
  if ((await known.ledger.catchUp()) || !isSame) known.report = undefined;
  return known;
}

export const reading = {
  async content(dir: string, sight: Sight): Promise<Content> {
    const found = await open(dir);
    const { ledger } = found;
    const { tabs } = kindOf(ledger.project.config);
    const tab = tabs.includes(sight.tab) ? sight.tab : tabs[0];
    const log = await new IterationFolder(ledger.project).read().catch(() => undefined);
    const hasStopped = log?.status === 'paused' || log?.status === 'interrupted';
    return {
      unfinished: hasStopped ? t`Its iteration has work left.` : undefined,
      report: (found.report ??= summarise(ledger)),
      tabs,
      tab,
      view: await viewOf(ledger, { ...sight, tab }),
      detail: sight.caseId === undefined ? undefined : await caseDetail(ledger, sight.caseId),
    };
  },

  /** Stores what the user has chosen or graded on the page. */
  async record(
    dir: string,
    message: Extract<ToHost, { type: 'choose' | 'grade' | 'override' }>,
  ): Promise<void> {
    const found = await open(dir);
    const { ledger } = found;
    found.report = undefined;
    if (message.type === 'choose') await choose(ledger, message.choice);
    if (message.type === 'grade' && message.score !== null)
      await gradeBlind(ledger, message.id, message.score);
    if (message.type === 'override') {
      const slot = findSlot(ledger.design, message.variant, message.caseId, message.repeat);
      await setOverride(ledger, slot, message.override);
    }
  },

  async exportTo(
    file: string,
    dir: string,
    format: ReportFormat,
    options: ExportOptions,
  ): Promise<void> {
    await writeText(
      file,
      await exportReport(await Ledger.load(await openProject(dir)), format, options),
    );
  },

  async showings(root: string): ReturnType<typeof showingsIn> {
    return showingsIn(await Workspace.open(root));
  },

  forget(dir: string): void {
    opened.delete(dir);
  },
};
