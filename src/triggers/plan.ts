import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine, plural } from '../base/text';
import { asOffered } from '../compare/agent/native';
import { schedule } from '../compare/design';
import { type CompareRequest, prepareComparison } from '../compare/plan/comparison';
import { freeze } from '../compare/plan/freeze';
import { resolveAll } from '../compare/plan/inputs';
import { planWork, type ProjectPlan } from '../compare/plan/plan';
import { isChoosable, nativeName, nativeText } from '../formats/native-skill';
import { frontMatterOf } from '../formats/skill';
import { catalogue } from '../library/catalogue';
import { isInstructions } from '../library/instructions';
import type { Library } from '../library/library';
import { resolveSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import type { RunContext } from '../runner/context';
import type { Rival } from '../workspace/projects/project-config';

export interface TriggersRequest extends Pick<
  CompareRequest,
  | 'skills'
  | 'baselines'
  | 'inputColumn'
  | 'expectedColumn'
  | 'name'
  | 'repeats'
  | 'seed'
  | 'simulated'
  | 'maxTurns'
  | 'fresh'
> {
  /** Offers the library's other skills too, as a user who has them all would. */
  withLibrary?: boolean | undefined;
}

/** Room to look around first. A skill that is wanted is seldom loaded later than this. */
export const TRIGGER_TURNS = 5;
const MOST_COST_USD = 0.5;

/** Plans a project that asks of each query only whether Claude loads the skill. */
export async function planTriggers(
  context: RunContext,
  library: Library,
  request: TriggersRequest,
  signal: AbortSignal,
): Promise<ProjectPlan> {
  const skills = await resolveAll(library, SKILLS, request.skills);
  const instructions = skills.find(isInstructions);
  if (instructions) throw hasNoTriggers(instructions.name);
  const { projectDraft, design, ...basis } = await prepareComparison(
    context,
    library,
    {
      ...request,
      skills,
      maxTurns: request.maxTurns ?? TRIGGER_TURNS,
      maxCost: MOST_COST_USD,
      mode: 'agent',
      rubric: 'none',
      control: false,
      // No skill is ever loaded, so nothing of its own has to run.
      skipExec: true,
      triggers: true,
    },
    signal,
  );
  for (const { source, variant } of projectDraft.skills)
    assertChoosable(variant.label, source.body.content);
  const tested = design.variants.flatMap(({ native }) => native?.skill.name ?? []);
  const rivals = request.withLibrary ? await rivalsOf(library, tested) : [];
  const variants = design.variants.map((variant) => ({
    ...variant,
    native: variant.native && asOffered(variant.native, rivals),
  }));
  const offered = { ...design, variants };

  const labels = design.trials.map(({ testCase }) => testCase.should_trigger);
  const count = (label: boolean | undefined): number =>
    labels.filter((one) => one === label).length;
  const name = request.name?.trim()
    ? projectDraft.settings.name
    : oneLine(t`Triggers of ${projectDraft.settings.name}`, 100);
  const notes = [
    count(undefined) > 0 &&
      t`${plural(count(undefined), 'case')} without should_trigger will count as needing the skill.`,
    count(false) === 0 &&
      t`No query is marked should_trigger: false, so this cannot show whether the skill loads when it should not.`,
    request.withLibrary &&
      rivals.length === 0 &&
      t`The library has no other skill with a description.`,
  ].filter((note) => typeof note === 'string');
  const due = schedule(offered, '').map((slot) => ({ slot, result: undefined }));
  const { quote } = await planWork(context, { ...basis, name, design: offered, due, notes });
  const beside = rivals.length > 0 ? t`, beside ${plural(rivals.length, 'other')},` : '';
  const times = design.repeats > 1 ? t`, ${design.repeats} times each` : '';
  const scope = t`${plural(variants.length, 'skill')}${beside} on queries that should load it (${labels.length - count(false)}) and should not (${count(false)})${times}`;
  const settings = { ...projectDraft.settings, name, study: { kind: 'triggers' as const, rivals } };
  return {
    quote: { ...quote, scope },
    commands: undefined,
    accept: () => freeze(library, { ...projectDraft, settings }),
  };
}

function hasNoTriggers(name: string): AssayError {
  const message = t`Claude does not choose ${name}. Claude Code loads it because of where the file is, so it has no triggers to test.`;
  return new AssayError('BAD_USAGE', message, t`Compare it instead.`);
}

/** Claude chooses by front matter alone, so only that is taken. A namesake is a copy of the skill, and no rival. */
async function rivalsOf(library: Library, tested: readonly string[]): Promise<Rival[]> {
  const rivals = new Map<string, Rival>();
  for (const entry of (await catalogue(library, 'skill')).entries) {
    const name = nativeName(entry.name);
    if (entry.archived || entry.missing || tested.includes(name) || rivals.has(name)) continue;
    const source = await resolveSource(library, SKILLS, entry.id).catch(() => undefined);
    if (!source || isInstructions(source) || !isChoosable(source.body.content)) continue;
    const front_matter = frontMatterOf(nativeText(source.body.content, name, false));
    rivals.set(name, { name, type: source.type === 'agent' ? 'agent' : 'skill', front_matter });
  }
  return [...rivals.values()];
}

export function assertChoosable(label: string, content: string): void {
  if (isChoosable(content)) return;
  const message = t`Claude never chooses "${label}": it has no description, or sets disable-model-invocation.`;
  throw new AssayError('BAD_USAGE', message, t`Give it a description in its front matter.`);
}
