import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { unique } from '../../base/values';
import { whyNoSandbox } from '../../claude/agent/bounds';
import type { BashAccess } from '../../claude/agent/spec';
import { isHeld, type TestCase } from '../../formats/case';
import { needsAgent } from '../../formats/checks/read';
import type { Mode } from '../../formats/mode';
import { ignoredFields, powersOf } from '../../formats/native-skill';
import { modeOfSkill } from '../../formats/needs/skill-mode';
import { isForAgentsOnly } from '../../formats/surroundings/fields';
import type { Source } from '../../library/source';
import type { RunContext } from '../../runner/context';
import type { BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import type { AgentTerms } from '../../workspace/projects/agent-run';
import { userMessageOf } from '../answer-prompt';
import { instructionNotes } from './instructions';
import type { NativeVariant } from './native';

export interface ModeRequest {
  /** `auto` takes agent mode when a skill or a case needs it. By default, only hooks and a project's instructions do. */
  mode?: Mode | 'auto' | undefined;
  /** Each adds every skill once more, with these hooks. */
  hooks?: readonly string[] | undefined;
  maxTurns?: number | undefined;
  maxCost?: number | undefined;
}

export const DEFAULT_TURNS = 30;
export const DEFAULT_COST_USD = 1;
const TO_RUN_BARE = t`To let it run without one, add --allow-unsandboxed, or turn on assay.agent.unsandboxedBash in your user settings.`;

/** Whether a prompt would leave out one of its checks or surroundings, or a file that is binary or too long. */
function isForAgent(testCase: TestCase): boolean {
  const { leftOut } = userMessageOf({ ...testCase, files: testCase.files.filter(isHeld) });
  return needsAgent(testCase) || isForAgentsOnly(testCase) || leftOut.length > 0;
}

export function modeOf(
  { mode, hooks = [] }: ModeRequest,
  skills: readonly Source<SkillBody>[],
  baselines: readonly Source<BaselineBody>[],
): Mode {
  if (hooks.length > 0 && mode === 'prompt')
    throw new AssayError(
      'BAD_USAGE',
      t`Hooks run only in agent mode.`,
      t`Use agent mode, or leave them out.`,
    );
  if (hooks.length > 0) return 'agent';
  if (mode !== 'prompt' && skills.some(({ body }) => body.place !== undefined)) return 'agent';
  if (mode !== 'auto') return mode ?? 'prompt';
  const isNeeded =
    skills.some(({ body }) => modeOfSkill(body.content) === 'agent') ||
    baselines.some(({ body }) => body.cases.some(isForAgent));
  return isNeeded ? 'agent' : 'prompt';
}

export async function termsOf(
  context: RunContext,
  request: ModeRequest,
): Promise<{ terms: AgentTerms; notes: string[] }> {
  const why = await whyNoSandbox(context.cli.env);
  const terms = {
    max_turns: request.maxTurns ?? DEFAULT_TURNS,
    max_cost_usd: request.maxCost ?? DEFAULT_COST_USD,
    bash: why === undefined || context.bareBash === true,
  };
  const note = terms.bash
    ? t`Bash runs with no sandbox, as you have allowed: the model's commands can read and change your files and use the network.`
    : t`Bash is off, since it has no sandbox. ${why ?? ''} ${TO_RUN_BARE}`;
  return { terms, notes: why === undefined ? [] : [note] };
}

/** A project that has had Bash cannot go on without it, or its results would not be alike. */
export async function bashAccess(
  context: RunContext,
  { bash }: Pick<AgentTerms, 'bash'>,
): Promise<BashAccess> {
  if (!bash) return 'off';
  const why = await whyNoSandbox(context.cli.env);
  if (why === undefined) return 'sandboxed';
  if (context.bareBash) return 'bare';
  throw new AssayError(
    'SANDBOX_FAILED',
    t`This project's agents use Bash, which has no sandbox here. ${why}`,
    TO_RUN_BARE,
  );
}

/** Where a test as an agent departs from the skill's real use. */
export function agentNotes({ skill, given }: NativeVariant, withPowers: boolean): string[] {
  if (skill.type === 'instructions') return instructionNotes(skill);
  const ignored = ignoredFields(skill.content);
  const withheld = withPowers ? [] : unique(powersOf(skill.content).map(({ kind }) => kind));
  return [
    given &&
      skill.type === 'skill' &&
      t`Claude cannot choose it by a description, so it is called by name`,
    ignored.length > 0 && t`its front matter's ${listOf(ignored, 7)} will have no effect`,
    withheld.length > 0 &&
      t`it is tested without its ${listOf(withheld)}, because you have not allowed that`,
  ].filter((note) => note !== false);
}
