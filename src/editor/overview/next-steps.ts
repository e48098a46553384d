import type { LibraryEntry } from '../../library';
import { measuredIn, type SkillStanding, type Survey } from '../../reports';

type Action = SkillStanding['next_step']['action'];

/** The command that takes each next step, and whether it is about the skill's project. */
const STEPS: Record<Action, [command: string, on: 'skill' | 'project']> = {
  check: ['assay.checkSkills', 'skill'],
  mend: ['assay.open', 'skill'],
  read: ['assay.openDashboard', 'project'],
  measure: ['assay.improve', 'skill'],
  archive: ['assay.archive', 'skill'],
  triggers: ['assay.testTriggers', 'skill'],
  extend: ['assay.takeNextStep', 'project'],
  harder: ['assay.writeHarderCases', 'project'],
  iterate: ['assay.improve', 'skill'],
};

export function commandOfStep(
  survey: Survey,
  entry: LibraryEntry,
  action: Action,
): [command: string, argument: unknown] {
  const [command, on] = STEPS[action];
  const project = measuredIn(survey, entry.id).measurement?.project;
  return [command, on === 'skill' ? { entry } : project?.dir];
}
