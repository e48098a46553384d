// A large project's last report, kept so that its dashboard can paint before its results are read.
import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from '../../base/zod';
import { readJsonIfPresent, writeText } from '../storage';
import type { Project } from './project';

/** Fewer results than this are read at once anyway. */
const FEWEST_RESULTS = 1000;
/** Raised when the dashboard comes to need a field that earlier reports lack. */
const SHAPE = 3;

const pathOf = ({ workspace, dir }: Project): string =>
  workspace.localPath(`${basename(dir)}.glimpse.json`);

/** It only saves time, so a failure to keep it is none. */
export async function keepCachedReport(
  project: Project,
  report: { progress: { total: number } },
): Promise<void> {
  if (report.progress.total < FEWEST_RESULTS) return;
  const cachedReport = JSON.stringify({ of: project.config.updated_at, shape: SHAPE, report });
  await writeText(pathOf(project), cachedReport).catch(() => undefined);
}

/** Undefined when there is none, or the project has moved on. */
export async function readCachedReport(project: Project): Promise<unknown> {
  const schema = z.object({
    of: z.literal(project.config.updated_at),
    shape: z.literal(SHAPE),
    report: z.unknown(),
  });
  return (await readJsonIfPresent(pathOf(project), schema).catch(() => undefined))?.report;
}

export function forgetCachedReport(project: Project): Promise<void> {
  return rm(pathOf(project), { force: true });
}
