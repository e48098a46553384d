import { hashOf } from '../../base/hash';
import { isBlank } from '../../base/text';
import type { EarlierMessage } from '../../claude/worker';
import { surroundingsKey } from '../../formats/surroundings/fields';
import { addUsage, estimateCost, NO_USAGE, TYPICAL_OUTPUT_TOKENS } from '../../runner/task';
import { filledPrompt, imagesOf } from '../answer-prompt';
import type { Solution, Solve, Solver } from './solver';

/** Replies with no tools, with the skill as the system prompt. */
export const PROMPT_SOLVER: Solver = {
  kind: 'answer',
  messageOf: ({ message }) => message,
  cacheKey: ({ message, testCase, calls }) => {
    const more = [...surroundingsKey(testCase), ...imagesOf(testCase), ...(calls ? [calls] : [])];
    return more.length > 0 ? hashOf(message, more) : message;
  },
  estimate: ({ tokens, price, past }) => ({
    usd: (past?.discount ?? 1) * estimateCost('test_exec', tokens, price, past?.outputTokens),
    judgedTokens: past?.outputTokens ?? TYPICAL_OUTPUT_TOKENS.test_exec,
  }),
  guessedSeconds: 20,
  endedEmpty: ({ text }) => isBlank(text),
  open: () => Promise.resolve(converse),
};

/** Each turn is a call of its own, which is given all the turns before it. */
const converse: Solve = async (runner, task, { trial }, conversation) => {
  const { testCase, calls } = trial;
  const system = filledPrompt(task.system, testCase.input, calls === 'skill');
  const opening = { role: 'user' as const, content: task.input, images: imagesOf(testCase) };
  const solution: Solution = { text: conversation.lastReply ?? '', usage: NO_USAGE, durationMs: 0 };
  if (conversation.lastReply !== undefined && !(await conversation.hearUser(false)))
    return solution;
  for (;;) {
    const history: EarlierMessage[] = [...(testCase.history ?? []), opening, ...conversation.turns];
    const { content: input, images } = history.pop() ?? opening;
    const outcome = await runner.text({ ...task, system, history, input, images });
    const { call } = outcome;
    Object.assign(solution, {
      call,
      text: call?.text ?? '',
      usage: addUsage(solution.usage, outcome.usage),
      durationMs: solution.durationMs + (call?.durationMs ?? 0),
    });
    if (!outcome.ok) return { ...solution, error: outcome.error };
    if (!(await conversation.follow(solution.text, solution))) return solution;
  }
};
