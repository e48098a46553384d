import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { readOwnRubric } from '../../formats/import/rubric';
import type { OwnRubric } from '../../formats/rubric';
import { parseSkill } from '../../formats/skill';
import type { RunContext } from '../../runner/context';
import { planShortJob, type ShortJob } from '../../runner/short-job';
import { promptTokens } from '../../runner/task';
import { newDraftPath, writeDraft } from '../../workspace/drafts';
import type { Library } from '../library';
import { resolveSource } from '../resolve';
import { SKILLS } from '../skills';
import { referenceTo } from '../source';
import { formOfReply, rubricPrompt, rubricSchema } from './rubric-prompt';

/** A drafted rubric that waits for review, and the file that keeps it meanwhile. */
export interface RubricDraft {
  path: string;
  rubric: OwnRubric;
}

/** The model sees no case, so that sealed cases stay sealed and the rubric suits any of the kind. */
export async function planRubricDraft(
  context: RunContext,
  library: Library,
  skill: string,
  signal: AbortSignal,
): Promise<ShortJob<RubricDraft>> {
  const source = await resolveSource(library, SKILLS, skill);
  const { name, description, body } = source;
  const instructions = parseSkill(body.content).value.body;
  const task = {
    ...rubricPrompt({ name, description, instructions }),
    scenario: 'baseline_gen',
    subject: 'rubric',
    target: `rubric from ${name}`,
  } as const;
  return planShortJob(
    context,
    library.workspace,
    {
      name: t`Drafting a rubric`,
      scope: { kind: 'rubric', skill: referenceTo(source) ?? skill },
      scenario: task.scenario,
      prompts: [promptTokens(task)],
      work: async (runner, onStep) => {
        onStep(t`Reading ${name}`);
        const outcome = await runner.structured(task, rubricSchema);
        if (!outcome.ok) throw runner.stopReason ?? outcome.error;
        const { rubric } = readOwnRubric({ ...formOfReply(outcome.value), drafted_from: name });
        if (!rubric)
          throw new AssayError(
            'OUTPUT_PARSE_FAILED',
            t`The model's draft cannot be used as a rubric.`,
          );
        const path = newDraftPath(library.workspace, name, '.rubric.json');
        await writeDraft(library.workspace, path, rubric);
        return { value: { path, rubric }, sentence: t`The rubric is drafted.`, file: path };
      },
    },
    signal,
  );
}
