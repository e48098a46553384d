import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { z } from '../../base/zod';
import { ResultStore } from '../../compare';
import {
  casesForRules,
  planRulesCheck,
  skillsWithRules,
  storedRules,
  trimUnneeded,
} from '../../improve';
import { loadStore } from '../compare/projects';
import { oneOf } from '../dialogs';
import { showReview } from '../drafts/review';
import { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { generateAndReview } from '../library/baselines';
import type { CommandTarget } from '../library/pick-entries';
import { notify } from '../messages';
import { comparisonFor } from './improve';
import { iterateOn } from './iterate';

/** What a button of the Rules tab asks for. */
const request = z.object({
  dir: z.string(),
  variant: z.string(),
  action: z.enum(['check', 'cases', 'reword', 'trim']),
});

export async function showRules(host: Host, target: CommandTarget): Promise<void> {
  host.dashboards.show((await comparisonFor(host, target)).project.dir, 'rules');
}

/** From the palette or a project's row it checks a skill's rules. From the Rules tab it may act on them. */
export async function checkRules(host: Host, target: CommandTarget): Promise<void> {
  const { data: asked } = request.safeParse(target.clicked);
  const store = asked ? await loadStore(asked.dir) : await comparisonFor(host, target);
  const variant = asked?.variant ?? (await pickSkill(store));
  switch (asked?.action ?? 'check') {
    case 'check':
      return check(host, store, variant);
    case 'cases':
      return writeCasesFor(host, store, variant);
    case 'reword':
      return iterateOn(host, store, { base: variant, reword: true });
    case 'trim':
      await showReview(await trimUnneeded(store.project, await storedRules(store, variant)));
  }
}

async function pickSkill(store: ResultStore): Promise<string> {
  const choices = (await skillsWithRules(store)).map(({ variant, label, report }) => ({
    variant,
    label: oneLine(label),
    description: report?.sentence ?? '',
  }));
  return (
    await oneOf(choices, t`Which skill's rules should be checked?`, t`Run the project first.`)
  ).variant;
}

async function check(host: Host, store: ResultStore, variant: string): Promise<void> {
  const { dir } = store.project;
  host.dashboards.show(dir, 'rules');
  const { stop } = await runShortJob(host, (context, signal) =>
    planRulesCheck(context, store, variant, signal),
  ).finally(() => host.dashboards.reload(dir));
  if (stop) throw stop;
}

async function writeCasesFor(host: Host, store: ResultStore, variant: string): Promise<void> {
  const { project } = store;
  await generateAndReview(host, casesForRules(project, await storedRules(store, variant)));
  notify('info', t`The cases are saved. Add them to the project, and then check its rules again.`, [
    t`Extend Project`,
    'assay.extendProject',
    project.dir,
  ]);
}
