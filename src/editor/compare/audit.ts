import {
  assertHasRivals,
  auditOf,
  closestPair,
  DEFAULT_PROBES,
  planHeadToHead,
  planProbes,
  type VariantPair,
} from '../../audit';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { ResultStore } from '../../compare';
import { isReadOnly, type Project } from '../../workspace';
import { askToPick } from '../dialogs';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import type { CommandTarget } from '../library/pick-entries';
import { loadStore, projectDir } from './projects';

/** The project that a command is about, among those that can be worked on and have a judge. */
export async function storeFor(host: Host, target: CommandTarget): Promise<ResultStore> {
  const none = t`There are no projects yet. Compare some skills first.`;
  const fits = ({ config }: Project): boolean =>
    !isReadOnly(config) && config.study?.kind !== 'triggers';
  return loadStore(await projectDir(host, target, fits, none));
}

export async function auditJudge(host: Host, target: CommandTarget): Promise<void> {
  host.dashboards.show((await storeFor(host, target)).project.dir, 'judge');
}

/** Each time, it widens the sample. */
export async function probeJudge(host: Host, target: CommandTarget): Promise<void> {
  const store = await storeFor(host, target);
  const count = (await auditOf(store)).probed + DEFAULT_PROBES;
  host.dashboards.show(store.project.dir, 'judge');
  const { stop } = await runShortJob(host, (context, signal) =>
    planProbes(context, store, count, signal),
  );
  if (stop) throw stop;
}

export async function headToHead(host: Host, target: CommandTarget): Promise<void> {
  const store = await storeFor(host, target);
  assertHasRivals(store);
  const pair = await pickPair(store);
  host.dashboards.show(store.project.dir, 'judge');
  const { stop } = await runShortJob(host, (context, signal) =>
    planHeadToHead(context, store, pair, signal),
  );
  if (stop) throw stop;
}

async function pickPair(store: ResultStore): Promise<VariantPair> {
  const { variants } = store.design;
  const closest = closestPair(store);
  const others = variants
    .flatMap((a, index) => variants.slice(index + 1).map((b): VariantPair => [a, b]))
    .filter((pair) => !pair.every((variant) => closest.includes(variant)));
  if (others.length === 0) return closest;
  const choices = [closest, ...others].map((pair) => ({
    pair,
    label: pair.map(({ label }) => oneLine(label)).join(t` against `),
    description: pair === closest ? t`these two decide the verdict` : '',
  }));
  return (await askToPick(choices, { title: t`Head-to-head` })).pair;
}
