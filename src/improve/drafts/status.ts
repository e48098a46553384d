import { join } from 'node:path';
import { t } from '../../base/l10n';
import { estimateTokens, oneLine } from '../../base/text';
import { ResultStore } from '../../compare/result-store';
import { parseSkill } from '../../formats/skill';
import { readSkillContent } from '../../workspace/asset-kinds';
import { listProjects, type Project } from '../../workspace/projects/project';
import {
  draftText,
  readDraft,
  readDrafts,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { afterTest } from '../follow-up/after-test';
import type { DraftStatus, DraftSummary, DraftTest, Proof } from '../report';
import { sourcesOf, textHash } from '../sources';
import { missingFrom } from './kept';
import { hasEnded, proofOf } from './proof';
import { holdersOf } from './standing';

/** The hash of the text that a test froze. Its finding holds for no other. */
export async function testedHash({ dir, config }: Project): Promise<string> {
  return textHash(await readSkillContent(join(dir, config.skills[0]?.local_path ?? '')));
}

/** The projects that test this one's drafts, the newest first. */
export async function proofProjectsOf({ workspace, config }: Project): Promise<Project[]> {
  return (await listProjects(workspace)).items.filter(
    ({ config: { study, rescored_from } }) =>
      study?.kind === 'proof' && study.project_id === config.id && !rescored_from,
  );
}

export function draftTestedBy({ config: { study } }: Project): number | undefined {
  return study?.kind === 'proof' ? study.draft : undefined;
}

/** The tests of a project's drafts that have ended, the newest first. One that is damaged is left out. */
export async function testsOf(project: Project): Promise<DraftTest[]> {
  const read = async (test: Project): Promise<DraftTest[]> => {
    const store = await ResultStore.load(test);
    const [proof, draft] = [proofOf(store), draftTestedBy(test)];
    if (!proof || !draft || !hasEnded(store)) return [];
    const { outcome, sentence } = proof;
    const text_hash = await testedHash(test);
    return [{ project_id: test.config.id, draft, text_hash, outcome, sentence }];
  };
  const tests = (await proofProjectsOf(project)).map((test) => read(test).catch(() => []));
  return (await Promise.all(tests)).flat();
}

/** Whether a draft's text is no longer the one with this hash. A draft that is gone contradicts nothing. */
export function hasLeft(project: Project, number: number, hash: string): Promise<boolean> {
  return readDraft(project, number)
    .then(draftText)
    .then(
      (text) => textHash(text) !== hash,
      () => false,
    );
}

/** What a test of a draft shows, whether the draft is still the text that was tested, and what to do with it. */
export async function proofNow(store: ResultStore): Promise<Proof | undefined> {
  const { workspace, config } = store.project;
  const [proof, { study }] = [proofOf(store), config];
  if (!proof || study?.kind !== 'proof') return undefined;
  const home = (await listProjects(workspace)).items.find(
    (one) => one.config.id === study.project_id,
  );
  const outdated = !!home && (await hasLeft(home, study.draft, await testedHash(store.project)));
  const warning = t`Draft ${study.draft} was edited after this test, which holds only for the text as it was.`;
  const now = {
    ...proof,
    outdated,
    sentence: outdated ? `${warning} ${proof.sentence}` : proof.sentence,
  };
  // A draft that is gone or damaged leaves the finding as it is, with nothing to act on.
  const next_step = await (home &&
    readDraft(home, study.draft)
      .then((draft) => afterTest(store, now, draft))
      .catch(() => null));
  return { ...now, next_step: next_step ?? null };
}

/** Whether this text of a draft has been tested, and applied. `tests` are those of its project. */
export async function statusOf(
  draft: SkillDraft,
  content: string,
  tests: readonly DraftTest[],
): Promise<DraftStatus> {
  const { project, number, record } = draft;
  const text_hash = textHash(content);
  const test =
    tests.find((one) => one.text_hash === text_hash) ?? tests.find((one) => one.draft === number);
  const sources = await sourcesOf(project);
  const applied = (await holdersOf(draft)).map(({ id, name, application }) => ({
    skill_id: id,
    name: name ?? sources.find(({ meta }) => meta.id === id)?.meta.name ?? id,
    version: application?.version ?? null,
    outdated: (application ? textHash(application.text) : record.applied[id]) !== text_hash,
    interrupted: application?.is_finished === false,
  }));
  const tested = test ? { ...test, outdated: test.text_hash !== text_hash } : null;
  const words = [
    testInWords(tested) + (tested && project.config.simulated ? t` (simulated)` : ''),
    ...(applied.length > 0 ? applied.map(applicationInWords) : [t`not applied`]),
  ];
  return { text_hash, test: tested, applied, status: words.join(' · ') };
}

function testInWords(test: DraftStatus['test']): string {
  if (!test) return t`not tested`;
  if (test.outdated) return t`edited since its test`;
  return {
    better: t`tested: a proven gain`,
    no_worse: t`tested: no worse`,
    worse: t`tested: worse`,
    not_shown: t`tested: no proven gain`,
    incomplete: t`tested: too few cases were scored`,
  }[test.outcome];
}

function applicationInWords(one: DraftStatus['applied'][number]): string {
  const skill = [oneLine(one.name, 40), one.version].filter(Boolean).join(' ');
  if (one.interrupted)
    return t`stopped while it was being applied as ${skill}; apply it again to finish`;
  return one.outdated ? t`edited since it was applied as ${skill}` : t`applied as ${skill}`;
}

/** Of the drafts that are applied to a skill, the one that was applied last. */
export async function lastApplied(project: Project): Promise<SkillDraft | undefined> {
  const appliedAt = ({ record }: SkillDraft): string => record.applications.at(-1)?.at ?? '';
  const drafts = await readDrafts(project);
  for (const draft of drafts.sort((a, b) => appliedAt(b).localeCompare(appliedAt(a))))
    if ((await holdersOf(draft)).length > 0) return draft;
  return undefined;
}

export async function describeDraft(
  draft: SkillDraft,
  tests?: readonly DraftTest[],
): Promise<DraftSummary> {
  const { number, file, record } = draft;
  const content = await draftText(draft);
  const tokens = estimateTokens(parseSkill(content).value.body);
  return {
    number,
    method: record.method,
    created_at: record.created_at,
    file,
    tokens,
    missing: missingFrom(content, record.kept),
    ...(await statusOf(draft, content, tests ?? (await testsOf(draft.project)))),
  };
}

/** The newest first. One that is damaged is left out. */
export async function draftsOf(project: Project): Promise<DraftSummary[]> {
  const all = await readDrafts(project);
  const tests = all.length > 0 ? await testsOf(project) : [];
  const drafts = all.map((draft) => describeDraft(draft, tests).catch(() => undefined));
  return (await Promise.all(drafts)).filter((draft) => draft !== undefined);
}
