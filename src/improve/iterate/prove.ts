import { withConsentFor } from '../../compare/commands';
import { type Design, readDesign } from '../../compare/design';
import type { ResultStore } from '../../compare/result-store';
import { type ProjectOutcome, runProject } from '../../compare/run/run';
import type { RunContext } from '../../runner/context';
import type { JobControls } from '../../runner/job';
import type { IterationFolder } from '../../workspace/projects/iteration';
import type { IterationLog } from '../../workspace/projects/iteration-log';
import { listProjects, type Project } from '../../workspace/projects/project';
import { createDraft, readDraft } from '../../workspace/projects/skill-drafts';
import { planProof } from '../drafts/plan-proof';
import { proofOf } from '../drafts/proof';
import { sourcesOf } from '../sources';
import { championOf } from './search/standings';
import { contentOf } from './subject';

/** Whether the search has ended with anything but one of the sources. */
export function hasChampion(log: IterationLog): boolean {
  const { text } = championOf(log);
  return !log.candidates.some(
    (one) => one.round === 0 && !one.id.startsWith('draft_') && one.text === text,
  );
}

/** A proof that could be read before its end could be stopped when it looks good. One answer that cannot be scored does not hold it up. */
export function hasEnded(proof: ResultStore): boolean {
  const { status, stop_reason } = proof.project.config;
  const isTried = stop_reason?.code === 'RESULTS_UNSCORED';
  return status === 'completed' || (isTried && proofOf(proof)?.outcome !== 'incomplete');
}

/** The first test of the champion's draft. A later one is the user's own, and another look. */
export async function proofProjectOf(
  { workspace, config }: Project,
  { draft }: IterationLog,
): Promise<Project | undefined> {
  if (draft === null) return undefined;
  return (await listProjects(workspace)).items.findLast(
    ({ config: { study, rescored_from } }) =>
      study?.kind === 'proof' &&
      study.project_id === config.id &&
      study.draft === draft &&
      !rescored_from,
  );
}

/** Makes the champion a draft, and has it and the best source answer the sealed cases once each. */
export async function prove(
  context: RunContext,
  {
    project,
    folder,
    log,
    allowed,
  }: { project: Project; folder: IterationFolder; log: IterationLog; allowed: Design },
  controls: JobControls,
): Promise<ProjectOutcome> {
  if (log.draft === null) {
    const record = {
      method: 'iterated' as const,
      created_at: new Date().toISOString(),
      base: log.base,
      against: log.base,
      kept: log.params.kept,
      removed: [],
      rules: log.params.rules,
      model: log.proposer_model,
      applied: {},
    };
    const isPersonal = (await sourcesOf(project)).some(({ meta }) => meta.personal);
    log.draft = (
      await createDraft(project, contentOf(log, championOf(log).text), record, isPersonal)
    ).number;
    await folder.write(log);
  }
  let proof = await proofProjectOf(project, log);
  if (!proof) {
    const request = { repeats: 1, against: log.rival, moreCases: await folder.moreCases() };
    const content = contentOf(log, championOf(log).text);
    const draft = await readDraft(project, log.draft);
    proof = await (
      await planProof(context, draft, { ...request, content }, controls.signal)
    ).accept();
  }
  return runProject(withConsentFor(context, allowed, await readDesign(proof)), proof, controls);
}
