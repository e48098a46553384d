import { isBlank } from '../../base/text';
import { estimateCost, TYPICAL_OUTPUT_TOKENS } from '../../runner/task';
import type { Solver } from './solver';

/** One reply, with the skill as the system prompt. */
export const PROMPT_SOLVER: Solver = {
  kind: 'answer',
  messageOf: ({ message }) => message,
  cacheKey: ({ message }) => message,
  estimate: ({ tokens, price, past }) => ({
    usd: (past?.discount ?? 1) * estimateCost('test_exec', tokens, price, past?.outputTokens),
    judgedTokens: past?.outputTokens ?? TYPICAL_OUTPUT_TOKENS.test_exec,
  }),
  guessedSeconds: 20,
  endedEmpty: ({ text }) => isBlank(text),
  open: () =>
    Promise.resolve(async (runner, task) => {
      const outcome = await runner.text(task);
      return { outcome, text: outcome.call?.text ?? '' };
    }),
};
