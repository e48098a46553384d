import { t } from '../../base/l10n';
import { dollars } from '../../base/text';
import { groupBy } from '../../base/values';
import { asMix } from '../../compare/agent/native';
import { systemPromptOf } from '../../compare/answer-prompt';
import { type Design, schedule, type Trial } from '../../compare/design';
import type { PreparedComparison } from '../../compare/plan/comparison';
import { allCalls } from '../../compare/plan/due-calls';
import { estimateOf } from '../../compare/plan/estimate';
import type { QuoteBasis } from '../../compare/plan/quote';
import { outlineOf, type Span, without } from '../../formats/parts/outline';
import type { RunContext } from '../../runner/context';
import { CallHistory } from '../../runner/history';
import { balancedMixes, MOST_PARTS, type PartMix } from '../../stats/factorial';
import type { SkillBody } from '../../workspace/asset-kinds';
import { choosableParts, type PartsRequest, pinnedIn, QUICK_PARTS } from './parts';

export const FEWEST_CASES = 10;
/** Parts are grouped more coarsely before the cases go below this. */
export const AMPLE_CASES = 16;
/** The cost is an estimate, so the design leaves some of the budget over. */
const BUDGET_SHARE = 0.9;

export interface SizeRequest extends PartsRequest {
  /** By default, as many as the budget allows. */
  cases?: number | undefined;
}

/** It spells the mix out, which makes it a folder's name too. */
export function keyOf(mix: PartMix): string {
  return `mix_${mix.map(Number).join('')}`;
}

/** Every second case gets the mirror image of the design. */
export function mixesFor(parts: number, position: number): PartMix[] {
  return balancedMixes(parts, position % 2 === 1);
}

export function basisOf(
  { projectDraft, design, ...market }: PreparedComparison,
  skill: SkillBody,
  parts: readonly Span[],
  cases: Trial[],
  request: PartsRequest,
): QuoteBasis {
  const units = outlineOf(skill.content, pinnedIn(skill.content, request));
  const whole = parts.map(() => true);
  const runs = cases.flatMap(({ id }, position) =>
    [whole, ...mixesFor(parts.length, position)].map((mix) => ({ id, mix })),
  );
  const variants = groupBy(runs, ({ mix }) => keyOf(mix)).flatMap((group) => {
    const [mix, own] = [group[0]?.mix ?? whole, design.variants[0]];
    const content = without(
      units,
      parts.filter((_, part) => !mix[part]),
    );
    const only = new Set(group.map(({ id }) => id));
    const prompt = systemPromptOf({ ...skill, content }, own?.home).text;
    const native = own?.native && asMix(own.native, content);
    return own ? { ...own, key: keyOf(mix), prompt, native, only } : [];
  });
  const mixed: Design = { ...design, variants, trials: cases };
  const due = schedule(mixed, '').map((slot) => ({ slot, result: undefined }));
  // Consent is to the commands of all the project's cases.
  return { ...market, name: '', design: { ...mixed, trials: projectDraft.trials }, due, notes: [] };
}

export async function fitToBudget(
  context: RunContext,
  prepared: PreparedComparison,
  skill: SkillBody,
  pool: Trial[],
  request: SizeRequest,
): Promise<{ parts: Span[]; cases: Trial[]; notes: string[] }> {
  const market = { ...prepared, history: await CallHistory.read(prepared.workspace) };
  const ample = pool.slice(0, request.cases ?? AMPLE_CASES);
  const sizes = (request.parts ?? request.quick) ? [undefined] : [MOST_PARTS, 11, QUICK_PARTS];
  const options = sizes.map((most) => {
    const parts = choosableParts(skill.content, { ...request, parts: most ?? request.parts });
    const { design, due } = basisOf(prepared, skill, parts, ample, request);
    const slots = due.map(({ slot }) => slot);
    const { costUsd } = estimateOf(design, allCalls(design, slots), market);
    return {
      parts,
      affordable: Math.floor((BUDGET_SHARE * context.budgetUsd * ample.length) / costUsd),
    };
  });
  const [finest] = options;
  const { parts = [], affordable = 0 } =
    options.find((one) => one.affordable >= ample.length) ?? options.at(-1) ?? {};
  const most = request.quick ? Math.min(affordable, AMPLE_CASES) : affordable;
  const cases = pool.slice(0, request.cases ?? Math.max(FEWEST_CASES, most));
  const cuts = [
    parts.length !== finest?.parts.length &&
      t`groups the skill into ${parts.length} parts, not ${finest?.parts.length ?? 0}`,
    !request.cases &&
      cases.length < pool.length &&
      cases.length >= affordable &&
      t`uses ${cases.length} of the ${pool.length} cases that are not held back`,
  ].filter(Boolean);
  return {
    parts,
    cases,
    notes:
      cuts.length > 0
        ? [t`To fit the budget of ${dollars(context.budgetUsd)}, it ${cuts.join(t`, and `)}.`]
        : [],
  };
}
