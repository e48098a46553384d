import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens } from '../../base/text';
import { unique } from '../../base/values';
import { readDesign } from '../../compare/design';
import { locate } from '../../formats/parts/places';
import { parseSkill } from '../../formats/skill';
import { readAnalysis } from '../../workspace/projects/analysis';
import type { Project } from '../../workspace/projects/project';
import {
  createDraft,
  draftNumbers,
  type DraftRecord,
  draftText,
  readDraft,
  readDrafts,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { inputHash, type Provenance } from '../../workspace/provenance';
import type { DraftSummary, DraftTest } from '../report';
import { anyPersonal, sourcesOf } from '../sources';
import { missingFrom } from './kept';
import { unsealedTrials } from './sealed';
import { holdersOf } from './standing';
import { statusOf, testsOf } from './status';

type Making = Pick<DraftRecord, 'method' | 'base'> &
  Partial<Pick<DraftRecord, 'kept' | 'removed' | 'rules' | 'model'>>;

/** Stores a draft, whose review begins against its base. */
export async function newDraft(
  project: Project,
  content: string,
  { method, base, kept = [], removed = [], rules = '', model = null }: Making,
): Promise<SkillDraft> {
  const created_at = new Date().toISOString();
  const record = {
    method,
    created_at,
    base,
    against: base,
    kept,
    removed,
    rules,
    model,
    applied: {},
    applications: [],
  };
  return createDraft(project, content, record, anyPersonal(await sourcesOf(project)));
}

/** The latest, unless a number is given. */
export async function findDraft(project: Project, number?: number): Promise<SkillDraft> {
  const numbers = await draftNumbers(project);
  const wanted = number ?? numbers.at(-1);
  if (wanted && numbers.includes(wanted)) return readDraft(project, wanted);
  throw new AssayError(
    'NOT_FOUND',
    t`"${project.config.name}" has no draft${number ? ` ${number}` : ''}.`,
    t`Recompose or trim first.`,
  );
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

export async function provenanceOf(draft: SkillDraft): Promise<Provenance> {
  const { project, record } = draft;
  const [content, design] = await Promise.all([draftText(draft), readDesign(project)]);
  const claimed =
    (await readAnalysis(project.dir).catch(() => undefined))?.advantage_segments ?? [];
  const passages = [
    ...record.kept,
    ...claimed
      .filter(({ id }) => !record.kept.some((one) => one.id === id))
      .map((one) => ({ ...one, text: one.content })),
  ];
  const from = (
    variant: string,
    list: readonly { id: string; variant: string; text: string }[],
    isThere: boolean,
  ): { id: string; content: string }[] =>
    list
      .filter((one) => one.variant === variant && !!locate(content, one.text) === isThere)
      .map(({ id, text }) => ({ id, content: text }));
  return {
    type: record.method,
    source_project_id: project.config.id,
    source_project_name: project.config.name,
    simulated: project.config.simulated,
    model: record.model,
    user_retention_rules: record.rules,
    source_skills: (await sourcesOf(project)).map(({ variant, meta }) => ({
      skill_id: meta.id,
      skill_name: meta.name,
      skill_version: meta.version,
      base: variant === record.base,
      contributed_segments: from(variant, passages, true),
      removed_segments: from(variant, record.removed, false),
    })),
    built_on: unique([
      ...project.config.skills.flatMap(({ built_on = [] }) => built_on),
      ...unsealedTrials(design).map(({ testCase }) => inputHash(testCase.input)),
    ]),
    created_at: new Date().toISOString(),
  };
}
