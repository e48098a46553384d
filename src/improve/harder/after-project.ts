import { harderCountFor, mainBaselineOf } from '../../compare/report/next-step';
import type { Mode } from '../../formats/mode';
import type { GenerateRequest } from '../../library/generation/generate';
import type { Project } from '../../workspace/projects/project';
import { skillsOf } from '../follow-up/step';

/** What to generate when a comparison's cases are too easy. */
export function harderCasesFor(
  project: Project,
): GenerateRequest & { skill: string | undefined; mode: Mode } {
  const { config } = project;
  const [skill, rival] = skillsOf(project);
  return {
    hard: true,
    like: mainBaselineOf(config) ?? undefined,
    // One skill's conventions would count against its rivals.
    skill: rival ? undefined : skill,
    count: harderCountFor(config),
    mode: config.agent ? 'agent' : 'prompt',
  };
}
