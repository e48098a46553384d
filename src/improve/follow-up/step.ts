import { t } from '../../base/l10n';
import { dollars } from '../../base/text';
import { round, unique } from '../../base/values';
import { meanCost } from '../../compare/report/bill';
import { ResultStore } from '../../compare/result-store';
import type { Project } from '../../workspace/projects/project';
import type { FollowUp } from '../report';

/** A step with the fields that its kind does not use left blank. */
export function stepOn(
  { config }: Project,
  kind: FollowUp['kind'],
  sentence: string,
  more: Partial<FollowUp> = {},
): FollowUp {
  const blank = { cases: null, repeats: null, parts: [], draft: null, cost_usd: null };
  return { kind, sentence, project_id: config.id, ...blank, ...more };
}

/** The price of so many more results, at this project's own mean cost. */
export function priceOf(store: ResultStore, results: number): { cost_usd: number; price: string } {
  const { simulated, paid_by } = store.project.config;
  const cost_usd = round(results * meanCost(store.held), 6);
  const unit = simulated ? t` simulated` : paid_by === 'subscription' ? t` at list prices` : '';
  return { cost_usd, price: t`about ${dollars(cost_usd)}${unit}` };
}

/** How the library knows a project's skills: one alone as it is now, and several as they were. */
export function skillsOf({ config }: Project): string[] {
  const skills = config.skills.filter(({ model }) => !model);
  return unique(
    skills.map(({ ref_id, version }) => (skills.length > 1 ? `${ref_id}@${version}` : ref_id)),
  );
}

export function baselinesOf({ config }: Project): string[] {
  return unique(config.baselines.map(({ ref_id }) => ref_id));
}
