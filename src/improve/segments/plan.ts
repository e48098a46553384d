import { AssayError } from '../../base/errors';
import { orderByHash } from '../../base/hash';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { round } from '../../base/values';
import { type CompareRequest, prepareComparison } from '../../compare/plan/comparison';
import { freeze } from '../../compare/plan/freeze';
import { planWork, type ProjectPlan } from '../../compare/plan/plan';
import { answerNoise } from '../../compare/plan/quote';
import type { Library } from '../../library/library';
import { sourcePathOf } from '../../library/links';
import type { RunContext } from '../../runner/context';
import { balancedMixes } from '../../stats/factorial';
import { detectableGap } from '../../stats/power';
import { runPromptFile, runSkillFile } from '../../workspace/projects/project';
import { inputHash } from '../../workspace/provenance';
import type { Files } from '../../workspace/storage';
import { unsealedTrials } from '../drafts/sealed';
import { textHash } from '../sources';
import { AMPLE_CASES, basisOf, FEWEST_CASES, fitToBudget, type SizeRequest } from './design';
import { pinnedIn } from './parts';

/** With a third of them sealed, this many leave enough. */
const FEWEST_IN_BASELINE = 15;

export interface SegmentsRequest
  extends SizeRequest, Omit<CompareRequest, 'skills' | 'repeats' | 'control' | 'hooks' | 'shard'> {
  skill: string;
}

export class TooFewCasesError extends AssayError<'BAD_USAGE'> {
  readonly lacking: number;

  constructor(unsealed: number, all: number) {
    const lacking = Math.max(1, Math.round(AMPLE_CASES * 1.5) - all);
    super(
      'BAD_USAGE',
      t`Measuring parts takes ${FEWEST_CASES} cases besides the held-back ones, which makes ${FEWEST_IN_BASELINE} in all. There are ${unsealed}, out of ${all}.`,
      t`To have more written: assay baseline generate --extend <baseline> --count ${lacking}`,
    );
    this.lacking = lacking;
  }
}

/** Plans a project whose variants are balanced mixes of one skill's parts, on unsealed cases. */
export async function planSegments(
  context: RunContext,
  library: Library,
  request: SegmentsRequest,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  const comparison = { ...request, skills: [request.skill], repeats: 1, control: false };
  const prepared = await prepareComparison(context, library, comparison, signal);
  const { projectDraft } = prepared;
  const [skill] = projectDraft.skills;
  if (!skill) throw new RangeError('No skill was resolved.');
  const unsealed = unsealedTrials(projectDraft);
  if (unsealed.length < FEWEST_CASES)
    throw new TooFewCasesError(unsealed.length, projectDraft.trials.length);

  const { body, origin } = skill.source;
  const pool = orderByHash(unsealed, ({ message }) => message, 'segments');
  const { parts, cases, notes } = await fitToBudget(context, prepared, body, pool, request);
  const name = request.name?.trim()
    ? projectDraft.settings.name
    : oneLine(t`Parts of ${skill.variant.label}`, 100);
  const basis = basisOf(prepared, body, parts, cases, request);
  const { quote, commands } = await planWork(context, {
    ...basis,
    name,
    notes: [...notes, ...prepared.notes],
  });

  const runs = basis.design.variants;
  const study = {
    kind: 'segments' as const,
    source_path: 'file' in origin ? sourcePathOf(library, origin.file) : undefined,
    content_hash: textHash(body.content),
    parts,
    pinned: pinnedIn(body.content, request),
    cases: cases.map(({ id }) => id),
    inputs: cases.map(({ testCase }) => inputHash(testCase.input)),
    runs: runs.map(({ key, only = [] }) => ({ key, cases: [...only] })),
  };
  const files: Files = {};
  for (const { key, prompt, native } of runs) {
    files[runPromptFile(key)] = prompt;
    if (native) files[runSkillFile(key)] = native.skill.content;
  }
  const size = balancedMixes(parts.length, false).length;
  const noise = (2 * answerNoise(cases)) / Math.sqrt(size);
  return {
    commands,
    quote: {
      ...quote,
      cases: cases.length,
      scope: t`${plural(parts.length, 'part')} of ${skill.variant.label}, in ${size} combinations on each of ${plural(cases.length, 'case')}`,
      detectableGap: round(detectableGap(noise, cases.length, parts.length), 1),
    },
    canSkipCommands: !request.skipExec,
    accept: () =>
      freeze(library, {
        ...projectDraft,
        settings: { ...projectDraft.settings, name, study },
        skills: [{ ...skill, files }],
      }),
  };
}
