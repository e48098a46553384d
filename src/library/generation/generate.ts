import { basename, resolve } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, isBlank, oneLine, plural } from '../../base/text';
import { z } from '../../base/zod';
import type { TestCase } from '../../formats/case';
import { needsAgent } from '../../formats/checks/read';
import { parseJson } from '../../formats/json';
import type { Mode } from '../../formats/mode';
import { modeOfSkill } from '../../formats/needs/skill-mode';
import { parseSkill } from '../../formats/skill';
import { isForAgentsOnly } from '../../formats/surroundings/fields';
import type { RunContext } from '../../runner/context';
import { planShortJob, type ShortJob } from '../../runner/short-job';
import { promptTokens } from '../../runner/task';
import { readUserFile, statOf } from '../../system/files';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { Asset } from '../../workspace/assets';
import { discardDraft, DRAFT_ENDING, newDraftPath, writeDraft } from '../../workspace/drafts';
import type { JobScope } from '../../workspace/jobs';
import { BASELINES } from '../baselines/baselines';
import { addCases, readEditedCases } from '../baselines/cases';
import { findEntry } from '../catalogue';
import type { Library } from '../library';
import { revise } from '../manage';
import { resolveSource } from '../resolve';
import { openingOf, SKILLS } from '../skills';
import { MB, pasted, type ReadOptions, readTextFile, referenceTo, type Source } from '../source';
import { record, storeSource } from '../store-source';
import { BATCH, mixOf, writeCases, type WritingOrder } from './case-writer';
import { casesPrompt } from './generate-prompt';
import { settingFor } from './generate-surroundings';
import { queriesPrompt } from './trigger-prompt';
import { nextOrder, QUERY_BATCH, writeQueries } from './trigger-writer';

export const DEFAULT_COUNT = 10;
export const MOST_GENERATED = 200;
export const caseCount = z.int().min(1).max(MOST_GENERATED);

export interface GenerateRequest extends ReadOptions {
  /** A description of the task, and the path of a file of requirements. */
  goal?: string | undefined;
  requirements?: string | undefined;
  /** The skill that the cases are for, and the baseline that they are added to. */
  skill?: string | Source<SkillBody> | undefined;
  extend?: string | undefined;
  /** A baseline to take after, which is left as it is. */
  like?: string | undefined;
  /** Keeps the cases that Claude fails with no skill. */
  hard?: boolean | undefined;
  name?: string | undefined;
  count: number;
  /** The mode that the cases are for. By default the skill and the baseline decide. */
  mode?: Mode | undefined;
  /** Writes queries that should and should not load the skill, in place of cases. */
  triggers?: boolean | undefined;
  /** Where the draft goes. The cases that it has already are kept, and count.  */
  draftPath?: string;
}

/** Generated cases, on disk and waiting for review. */
export interface CasesDraft {
  path: string;
  cases: TestCase[];
  /** Of hard cases: how many were tried with no skill, how many of those were kept for failing, and how many were faulty. */
  screened?: { tried: number; kept: number; dropped: number };
}

const draftHead = z.object({
  name: z.string(),
  description: z.string().default(''),
  extends: z.string().optional(),
});

/** A request that has been read and checked. */
export interface PreparedGeneration {
  order: WritingOrder;
  skill: Source<SkillBody> | undefined;
  path: string;
  scope: Extract<JobScope, { kind: 'cases' }>;
  /** Records the sources in the library, and gives what saves the draft. */
  openDraft: () => Promise<(cases: TestCase[]) => Promise<void>>;
}

export async function prepareGeneration(
  library: Library,
  request: GenerateRequest,
): Promise<PreparedGeneration> {
  if (request.extend && request.like)
    throw new AssayError(
      'BAD_USAGE',
      t`Either add cases to a baseline, or make a new one like it, but not both.`,
    );
  const model = request.extend ?? request.like;
  const base = model ? await resolveSource(library, BASELINES, model, request) : undefined;
  const existing = base?.body.cases ?? [];
  const ownSkill =
    existing.length > 0 && existing.every(isQuery) ? base?.body.source_skill?.id : undefined;
  const triggers = request.triggers ?? ownSkill !== undefined;
  const reference = request.skill ?? (triggers ? ownSkill : undefined);
  const skill = reference ? await resolveSource(library, SKILLS, reference) : undefined;
  if (triggers && !skill?.description)
    throw new AssayError(
      'BAD_USAGE',
      t`Queries are written for a skill that has a description.`,
      t`Name one with --skill.`,
    );
  const requirements =
    request.requirements && (await readTextFile(request.requirements, t`requirements file`));
  const goal = [request.goal, requirements, base?.description].filter(Boolean).join('\n\n');
  if (isBlank(goal) && !base && !skill?.description) {
    const lack = skill
      ? t`"${skill.name}" has no description to write cases from.`
      : t`There is nothing to write cases from.`;
    throw new AssayError('BAD_USAGE', lack, t`Describe the task, with --goal in the terminal.`);
  }

  const skillBody = skill && parseSkill(skill.body.content).value.body;
  const mode = request.mode ?? modeFor(skill?.body, existing);
  const setting = skill && settingFor(skill, mode);
  const brief = {
    goal,
    skillName: skill?.name ?? '',
    skillDescription: skill?.description ?? '',
    setting,
  };
  const written = await casesIn(request.draftPath);
  const order = { written, brief, mode, count: request.count, existing, skillBody };
  const name =
    request.name ??
    (base && request.like ? `${base.name}, ${request.hard ? 'harder' : 'more'}` : base?.name) ??
    (skill ? `${skill.name} ${triggers ? 'triggers' : 'cases'}` : openingOf(goal, 40));
  const path = request.draftPath ?? newDraftPath(library.workspace, name);
  return {
    order,
    skill,
    path,
    scope: {
      ...{ kind: 'cases', draft: basename(path), name, mode, triggers, count: request.count },
      ...{ goal: request.goal, inputColumn: request.inputColumn, hard: request.hard },
      requirements: request.requirements && resolve(request.requirements),
      skill: skill && referenceTo(skill),
      [request.like ? 'like' : 'extend']: base && referenceTo(base),
    },
    openDraft: async () => {
      const source = skill && (await storeSource(library, SKILLS, skill)).asset.meta;
      const extended = request.extend && base && (await storeSource(library, BASELINES, base));
      const head = {
        name,
        description: oneLine(request.goal ?? skill?.description ?? '', 500),
        extends: extended ? extended.asset.meta.id : undefined,
        source_skill: source && { id: source.id, name: source.name },
        ...(request.like && { rubric: base?.body.rubric, rubric_weight: base?.body.rubric_weight }),
      };
      return (cases) => writeDraft(library.workspace, path, { ...head, cases });
    },
  };
}

export async function planGeneration(
  context: RunContext,
  library: Library,
  request: GenerateRequest,
  signal: AbortSignal,
): Promise<ShortJob<CasesDraft>> {
  const { order, path, scope, openDraft } = await prepareGeneration(library, request);
  const { triggers, count } = scope;
  return planShortJob(
    context,
    library.workspace,
    {
      name: t`Generating cases`,
      scope,
      scenario: 'baseline_gen',
      prompts: promptSizes(order, triggers),
      work: async (runner, onStep) => {
        const save = await openDraft();
        const keep = async (soFar: TestCase[]): Promise<void> => {
          if (soFar.length > 0) await save(soFar);
          onStep(t`${soFar.length} of ${count} cases`);
        };
        const { cases, error } = await (triggers ? writeQueries : writeCases)(runner, order, keep);
        const shortfall = error ?? (cases.length < count ? ranOut(cases.length) : undefined);
        if (shortfall && cases.length === 0) throw shortfall;
        const sentence = t`${plural(cases.length, 'case')} are written, and wait for your review.`;
        return { value: { path, cases }, stop: shortfall, sentence, file: path };
      },
    },
    signal,
  );
}

export const ranOut = (count: number): AssayError =>
  new AssayError(
    'TOO_FEW_CASES',
    t`The model ran out of distinct cases after ${count}.`,
    t`Describe the task more widely.`,
  );

export async function casesIn(draft: string | undefined): Promise<TestCase[]> {
  if (!draft || !(await statOf(draft))) return [];
  return readEditedCases((await readUserFile(draft, 100 * MB)).toString()).cases;
}

const isQuery = ({ should_trigger }: TestCase): boolean => should_trigger !== undefined;

export function promptSizes(order: WritingOrder, triggers: boolean): number[] {
  const { brief, mode, count, existing, written = [], skillBody } = order;
  const perBatch = triggers
    ? [promptTokens(queriesPrompt(nextOrder(order, [])))]
    : [
        promptTokens(casesPrompt(brief, mixOf(BATCH[mode]), existing, mode)),
        ...(skillBody ? [estimateTokens(skillBody) + 3000] : []),
      ];
  const batches = Math.ceil(
    Math.max(0, count - written.length) / (triggers ? QUERY_BATCH : BATCH[mode]),
  );
  return Array.from({ length: batches }, () => perBatch).flat();
}

function modeFor(skill: SkillBody | undefined, existing: readonly TestCase[]): Mode {
  const hasFixtures = existing.some(
    (one) => one.files.length > 0 || needsAgent(one) || isForAgentsOnly(one),
  );
  return hasFixtures || skill?.place !== undefined ? 'agent' : modeOfSkill(skill?.content ?? '');
}

/** Stores a reviewed draft, as a new baseline or as the next version of the one that it extends. */
export async function acceptDraft(library: Library, path: string): Promise<Asset> {
  if (!path.endsWith(DRAFT_ENDING))
    throw new AssayError('BAD_USAGE', t`${path} is not a draft.`, t`Import it instead.`);
  const text = (await readUserFile(path, 100 * MB)).toString();
  const body = readEditedCases(text);
  const { name, description, extends: baseId } = draftHead.parse(parseJson(text).value);
  let asset: Asset;
  if (baseId) {
    const { dir } = await record(library, BASELINES, await findEntry(library, 'baseline', baseId));
    asset = await revise(library, BASELINES, dir, (old) => ({
      ...addCases(old, body.cases),
      rubric: body.rubric ?? old.rubric,
      rubric_weight: body.rubric_weight ?? old.rubric_weight,
      source_skill: body.source_skill ?? old.source_skill,
    }));
  } else {
    ({ asset } = await storeSource(library, BASELINES, pasted(name, description, body)));
  }
  await discardDraft(path);
  return asset;
}
