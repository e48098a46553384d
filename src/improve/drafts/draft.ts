import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { readDesign } from '../../compare/design';
import { locate } from '../../formats/parts/places';
import { readAnalysis } from '../../workspace/projects/analysis';
import type { Project } from '../../workspace/projects/project';
import {
  createDraft,
  draftNumbers,
  type DraftRecord,
  draftText,
  readDraft,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { inputHash, type Provenance } from '../../workspace/provenance';
import { anyPersonal, sourcesOf } from '../sources';
import { unsealedTrials } from './sealed';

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
    t`Make one first, by recomposing, trimming or iterating.`,
  );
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
