import { withConsentFor } from '../../compare/commands';
import { readDesign } from '../../compare/design';
import type { ResultStore } from '../../compare/result-store';
import { type ProjectOutcome, runProject } from '../../compare/run/run';
import type { JobControls } from '../../runner/job';
import type { IterationLog } from '../../workspace/projects/iteration-log';
import { listProjects, type Project } from '../../workspace/projects/project';
import { readDraft } from '../../workspace/projects/skill-drafts';
import { newDraft } from '../drafts/draft';
import { planProof } from '../drafts/plan-proof';
import { proofOf } from '../drafts/proof';
import type { IterationContext } from './context';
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
  { context, store: { project }, folder, log, allowed }: IterationContext,
  controls: JobControls,
): Promise<ProjectOutcome> {
  const content = contentOf(log, championOf(log).text);
  if (log.draft === null) {
    const { number } = await newDraft(project, content, {
      method: 'iterated',
      base: log.base,
      kept: log.params.kept,
      rules: log.params.rules,
      model: log.proposer_model,
    });
    log.draft = number;
    await folder.write(log);
  }
  let proof = await proofProjectOf(project, log);
  if (!proof) {
    const request = {
      repeats: 1,
      against: log.rival,
      moreCases: await folder.moreCases(),
      content,
    };
    const draft = await readDraft(project, log.draft);
    proof = await (await planProof(context, draft, request, controls.signal)).accept();
  }
  return runProject(withConsentFor(context, allowed, await readDesign(proof)), proof, controls);
}
