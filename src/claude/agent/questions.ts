import { z } from '../../base/zod';
import type { ToolRequest } from './permissions';
import type { AgentUser } from './spec';

const asked = z.object({
  questions: z
    .array(
      z.object({
        question: z.string(),
        options: z
          .array(z.object({ label: z.string(), description: z.string().default('') }))
          .default([]),
      }),
    )
    .default([]),
  plan: z.string().default(''),
});

export const isForUser = ({ tool_name }: ToolRequest): boolean =>
  tool_name === 'AskUserQuestion' || tool_name === 'ExitPlanMode';

/**
 * Puts an agent's questions or its plan to its user. Gives their words and our response to the
 * CLI, or undefined when they failed. `said` is what the agent has told them on its way.
 */
export async function putToUser(
  user: AgentUser,
  { tool_name, input }: ToolRequest,
  said: string,
  clean: (text: string) => string,
): Promise<{ words: string; response: object } | undefined> {
  const { questions = [], plan = '' } = asked.safeParse(input).data ?? {};
  if (tool_name === 'ExitPlanMode') {
    const review = await user.review(clean(said), clean(plan));
    if (!review) return undefined;
    const { approved, message } = review;
    const response = approved
      ? { behavior: 'allow', updatedInput: input }
      : { behavior: 'deny', message };
    return { words: message, response };
  }
  const inWords = questions.map(({ question, options }) =>
    [
      question,
      ...options.map(({ label, description }) => `- ${label}${description && `: ${description}`}`),
    ].join('\n'),
  );
  const given = await user.answer(clean(said), inWords.map(clean));
  if (!given) return undefined;
  const answers = Object.fromEntries(
    questions.map(({ question }, index) => [question, given[index]]),
  );
  return {
    words: given.join('\n'),
    response: { behavior: 'allow', updatedInput: { ...input, answers } },
  };
}
