import * as vscode from 'vscode';
import { closestPair, type Pair, planHeadToHead } from '../../audit/head-to-head';
import { auditOf } from '../../audit/audit';
import { DEFAULT_PROBES, planProbes } from '../../audit/probes';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { Ledger } from '../../compare/ledger';
import { isReadOnly, openProject, type Project } from '../../workspace/project';
import type { Host } from '../host';
import { labFromSettings } from '../settings';
import type { Target } from './pick-entries';
import { answered } from './progress';
import { projectDir } from './projects';
import { runErrand } from '../jobs/perform';

/** The project that a command is about, among those that can be worked on and have a judge. */
export async function ledgerFor(host: Host, { clicked }: Target): Promise<Ledger> {
  const none = t`There are no projects yet. Compare some skills first.`;
  const fits = ({ config }: Project): boolean =>
    !isReadOnly(config) && config.study?.kind !== 'triggers';
  const dir = await projectDir(host, clicked, fits, none);
  return Ledger.load(await openProject(dir));
}

export async function auditJudge(host: Host, target: Target): Promise<void> {
  host.dashboards.show((await ledgerFor(host, target)).project.dir, 'judge');
}

/** Each time, it widens the sample. */
export async function probeJudge(host: Host, target: Target): Promise<void> {
  const ledger = await ledgerFor(host, target);
  const count = (await auditOf(ledger)).probed + DEFAULT_PROBES;
  host.dashboards.show(ledger.project.dir, 'judge');
  const { stop } = await runErrand(host, labFromSettings(), (lab, signal) =>
    planProbes(lab, ledger, count, signal),
  );
  if (stop) throw stop;
}

export async function headToHead(host: Host, target: Target): Promise<void> {
  const ledger = await ledgerFor(host, target);
  const pair = await pickPair(ledger);
  host.dashboards.show(ledger.project.dir, 'judge');
  const { stop } = await runErrand(host, labFromSettings(), (lab, signal) =>
    planHeadToHead(lab, ledger, pair, signal),
  );
  if (stop) throw stop;
}

async function pickPair(ledger: Ledger): Promise<Pair> {
  const { variants } = ledger.design;
  const closest = closestPair(ledger);
  const others = variants
    .flatMap((a, index) => variants.slice(index + 1).map((b): Pair => [a, b]))
    .filter((pair) => !pair.every((variant) => closest.includes(variant)));
  if (others.length === 0) return closest;
  const choices = [closest, ...others].map((pair) => ({
    pair,
    label: pair.map(({ label }) => oneLine(label)).join(t` against `),
    description: pair === closest ? t`the two that the verdict turns on` : '',
  }));
  return (await answered(vscode.window.showQuickPick(choices, { title: t`Head-to-head` }))).pair;
}
