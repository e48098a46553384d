import { unique } from '../../base/values';
import type { GenerateRequest } from '../../library/generation/generate';
import { harderCountFor, mainBaselineOf } from '../report/next-step';
import type { ResultStore } from '../result-store';
import { countingOf } from '../scheme';

/** What to generate when a project's cases are too easy, and the skills to compare on the result. */
export function harderCasesFor(store: ResultStore): { request: GenerateRequest; skills: string[] } {
  const { config } = store.project;
  const skills = unique(
    config.skills.map(({ ref_id, version }) =>
      config.skills.filter((one) => one.ref_id === ref_id).length > 1 &&
      /^(v\d+|git:\w+)$/.test(version)
        ? `${ref_id}@${version}`
        : ref_id,
    ),
  );
  const request = {
    hard: true,
    like: mainBaselineOf(store) ?? undefined,
    // Conventions of one skill would count against its rivals.
    skill: skills.length === 1 ? skills[0] : undefined,
    count: harderCountFor(store),
    mode: countingOf(config).mode,
  };
  return { request, skills };
}
