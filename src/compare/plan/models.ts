import { t } from '../../base/l10n';
import type { CliInfo, ModelInfo } from '../../claude/inspect';
import type { Mode } from '../../formats/mode';
import type { Library } from '../../library/library';
import {
  modelsOf,
  policyFor,
  profileOf,
  type RunContext,
  withConnection,
} from '../../runner/context';
import { onProfile, type Policy } from '../../runner/policy';
import type { Variant } from '../design';

/** The models of a new comparison. `others` answer beside its own, each once. */
export async function lineUp(
  context: RunContext,
  { workspace }: Library,
  {
    simulated,
    alsoModels = [],
  }: { simulated: boolean; alsoModels?: readonly string[] | undefined },
  signal: AbortSignal,
): Promise<{ policy: Policy; info: CliInfo; others: ModelInfo[] }> {
  const [policy, profile] = [await policyFor(context, workspace), await profileOf(context)];
  const wanted = alsoModels.map((model) => onProfile(model, profile));
  const models = [...modelsOf(policy), ...wanted];
  const info = await withConnection(context, { simulated, signal, models }, (found) => found.info);
  const others = new Map(wanted.map(info.model).map((model) => [model.id, model]));
  others.delete(info.model(policy.scenarios.test_exec.model).id);
  return { policy, info, others: [...others.values()] };
}

/** An agent needs tools, so where a model has none, all are tested as prompts. */
export function modeWithin(
  models: readonly ModelInfo[],
  mode: Mode,
): { mode: Mode; notes: string[] } {
  const toolless = models.find(({ abilities }) => abilities.tools === false);
  if (!toolless || mode === 'prompt') return { mode, notes: [] };
  return {
    mode: 'prompt',
    notes: [t`${toolless.id} has no tools, so this runs in prompt mode, without any hooks.`],
  };
}

/** The variant on the project's own model, which is the first, and then on each other. */
export function onEachModel<T extends { variant: Variant }>(
  drafted: T,
  models: readonly ModelInfo[],
): T[] {
  if (models.length === 1) return [drafted];
  return models.map(({ id }, index) => {
    const label = `${drafted.variant.label} · ${id}`;
    return {
      ...drafted,
      variant: { ...drafted.variant, key: label, label, model: index > 0 ? id : undefined },
    };
  });
}
