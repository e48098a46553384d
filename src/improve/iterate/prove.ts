import { withConsentFor } from '../../compare/commands';
import { readDesign } from '../../compare/design';
import { type ProjectOutcome, runProject } from '../../compare/run/run';
import type { JobControls } from '../../runner/job';
import type { IterationLog } from '../../workspace/projects/iteration-log';
import type { Project } from '../../workspace/projects/project';
import {
  draftText,
  readDraft,
  readDrafts,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { newDraft } from '../drafts/draft';
import { planProof } from '../drafts/plan-proof';
import { draftTestedBy, proofProjectsOf, testedHash, testsOf } from '../drafts/status';
import { textHash } from '../sources';
import type { IterationContext } from './context';
import { championOf } from './search/standings';
import { contentOf } from './subject';

export const championContent = (log: IterationLog): string => contentOf(log, championOf(log).text);

/** Whether the search has ended with anything but one of the sources. */
export function hasChampion(log: IterationLog): boolean {
  const { text } = championOf(log);
  return !log.candidates.some(
    (one) => one.round === 0 && !one.id.startsWith('draft_') && one.text === text,
  );
}

/** This iteration's first test of the champion's own text. A later one is the user's own, and another look. */
export async function proofProjectOf(
  project: Project,
  log: IterationLog,
): Promise<Project | undefined> {
  if (log.draft === null || log.was_tested) return undefined;
  const hash = textHash(championContent(log));
  for (const test of (await proofProjectsOf(project)).reverse()) {
    const isOurs = draftTestedBy(test) === log.draft && test.config.created_at >= log.started_at;
    if (isOurs && (await testedHash(test)) === hash) return test;
  }
  return undefined;
}

/** The draft that has the champion's text already, as its start does when no edit won. Or else a new one. */
async function championDraft(project: Project, log: IterationLog): Promise<SkillDraft> {
  const content = championContent(log);
  for (const draft of await readDrafts(project)) {
    const text = await draftText(draft).catch(() => '');
    if (draft.record.base === log.base && textHash(text) === textHash(content)) return draft;
  }
  return newDraft(project, content, {
    method: 'iterated',
    base: log.base,
    kept: log.params.kept,
    rules: log.params.rules,
    model: log.proposer_model,
  });
}

/**
 * Makes the champion a draft, and has it and the best source answer the sealed cases once each.
 * A text that has been tested is not tested again, unless new cases could prove what the old did not.
 */
export async function prove(
  { context, store: { project }, folder, log, allowed }: IterationContext,
  controls: JobControls,
): Promise<ProjectOutcome | undefined> {
  const content = championContent(log);
  if (log.draft === null) {
    const test = (await testsOf(project)).find(({ text_hash }) => text_hash === textHash(content));
    log.was_tested = !!test && (log.more_cases === 0 || test.outcome === 'better');
    log.draft = (await championDraft(project, log)).number;
    await folder.write(log);
  }
  if (log.was_tested) return undefined;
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
