import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { hookFilesOf } from '../../compare/agent/native';
import { CONTROL, readDesign, schedule } from '../../compare/design';
import { casesOf } from '../../compare/plan/freeze';
import { checkSize } from '../../compare/plan/inputs';
import { twinNotes } from '../../compare/plan/notes';
import { planWork, type ProjectPlan } from '../../compare/plan/plan';
import type { TestCase } from '../../formats/case';
import { consult, type RunContext } from '../../runner/context';
import { assetMeta, BASELINE, SKILL } from '../../workspace/asset-kinds';
import { assetFiles } from '../../workspace/assets';
import { homeAsFiles } from '../../workspace/projects/home';
import { deriveProject, type ProjectConfig, PROMPT_FILE } from '../../workspace/projects/project';
import { rivalsIn } from '../../workspace/projects/project-config';
import type { SkillDraft } from '../../workspace/projects/skill-drafts';
import { inputHash } from '../../workspace/provenance';
import { under } from '../../workspace/storage';
import { anyPersonal, sourcesOf } from '../sources';
import { bodyOf, variantOf } from './files';
import { looksNote } from './proof';
import { assertEnoughSealed, earlierTests, furtherTrials, unseenTrials } from './sealed';

const DRAFT_KEY = 'draft';
const DRAFT_PATH = `skills/${DRAFT_KEY}`;
const MORE = {
  name: t`Written for the final test`,
  version: 'v1',
  local_path: 'baselines/more_cases',
};

export interface ProofRequest {
  repeats?: number | undefined;
  /** The one source to test it against. By default, all. */
  against?: string;
  /** Sealed cases beyond the project's own. */
  moreCases?: TestCase[];
  /** The text to test, whatever the draft's file holds by now. */
  content?: string;
}

/** Plans a project in which the draft and its sources each answer the sealed cases afresh. */
export async function planProof(
  context: RunContext,
  draft: SkillDraft,
  { repeats, against, moreCases = [], content }: ProofRequest,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  const { project, number } = draft;
  const before = project.config;
  const whole = await readDesign(project);
  const trials = [
    ...unseenTrials(project, whole),
    ...furtherTrials(project, whole.trials, moreCases),
  ];
  assertEnoughSealed(project, trials.length, t`Compare again on more cases.`);

  const [body, sources] = await Promise.all([bodyOf(draft, content), sourcesOf(project)]);
  const [id, label, now] = [randomUUID(), t`Draft ${number}`, new Date().toISOString()];
  const own = variantOf(body, { key: DRAFT_KEY, skillId: id, label }, whole, draft.record.base);
  const isRival = (key: string): boolean => key !== CONTROL.key && key === (against ?? key);
  const design = {
    ...whole,
    cache: 'off' as const,
    variants: [own, ...whole.variants.filter(({ key }) => isRival(key))],
    trials,
    repeats: repeats ?? before.repeats,
  };
  checkSize(design);
  const looks = 1 + (await earlierTests(project, trials));
  const { native, version } = own;
  const config: ProjectConfig = {
    ...before,
    ...casesOf(trials),
    id,
    name: oneLine(t`${label} of ${before.name}`, 100),
    status: 'pending',
    stop_reason: null,
    created_at: now,
    updated_at: now,
    rescored_from: undefined,
    race: undefined,
    extensions: undefined,
    shard: undefined,
    study: {
      kind: 'proof',
      project_id: before.id,
      draft: number,
      base: draft.record.base,
      inputs: trials.map(({ testCase }) => inputHash(testCase.input)),
      looks,
      source_ids: before.skills.map(({ ref_id }) => ref_id),
      rivals: rivalsIn(before),
    },
    seed: id.slice(0, 8),
    repeats: design.repeats,
    control: false,
    skills: [
      {
        ref_id: id,
        name: label,
        label,
        version,
        local_path: DRAFT_PATH,
        hooks: native?.hooks?.name,
      },
      ...before.skills.filter(({ local_path }) => isRival(basename(local_path))),
    ],
    baselines: [...before.baselines, ...(moreCases.length > 0 ? [{ ...MORE, ref_id: id }] : [])],
  };
  const work = await planWork(context, {
    name: config.name,
    workspace: project.workspace,
    design,
    due: schedule(design, config.seed).map((slot) => ({ slot, result: undefined })),
    ...(await consult(context, { ...project, config }, signal)),
    notes: [...twinNotes(design.variants), ...looksNote(looks)],
  });
  const meta = assetMeta.parse({
    id,
    name: native?.skill.name ?? label,
    type: native?.skill.type,
    version: 'v1',
    personal: anyPersonal(sources),
  });
  const moreMeta = assetMeta.parse({ id, name: MORE.name, version: MORE.version });
  const files = {
    ...under(DRAFT_PATH, {
      ...assetFiles(SKILL, meta, body),
      ...hookFilesOf(native),
      ...homeAsFiles(own.home),
      [PROMPT_FILE]: own.prompt,
    }),
    ...(moreCases.length > 0 &&
      under(MORE.local_path, assetFiles(BASELINE, moreMeta, { cases: moreCases }))),
  };
  return { ...work, accept: () => deriveProject(project, config, files, false) };
}
