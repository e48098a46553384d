import { join } from 'node:path';
import { offlineCli } from '../../src/claude/launch';
import { startSimulator } from '../../src/simulator/server';
import { replyIn } from '../../src/simulator/world';
import { folder, ROOT } from './files';

/** The project's own copy of the CLI. Tests never start any other. */
export const CLAUDE = join(ROOT, 'node_modules/@anthropic-ai/claude-code/bin/claude.exe');

/** A world in which "Be careful" is worth 12 points and "Be sloppy" costs 12. */
export const PLANTED = {
  seed: 'planted',
  base: 60,
  caseSpread: 5,
  noise: 2,
  habits: [
    {
      cue: /Be careful/,
      mark: 'careful work',
      points: { robustness: 6, readability: 3, conciseness: 3 },
      remark: 'It is careful.',
    },
    {
      cue: /Be sloppy/,
      mark: 'sloppy work',
      points: { functional_correctness: -12 },
      remark: 'It is sloppy.',
    },
  ],
  write: (task, habits) => ['An answer.', ...habits.map(({ mark }) => mark)].join('\n'),
};

const open = new Set();

/**
 * A simulator that records its requests, and the real CLI set up to reach only that: a cleared
 * environment, a scratch HOME and a dummy key. Assign `intercept` to inject faults, and `world` to
 * replace the world. One that `isKept` outlasts `closeApis`.
 */
export async function startApi({
  intercept = undefined,
  world = PLANTED,
  home = folder(),
  isKept = false,
} = {}) {
  const api = { requests: [], intercept, world, home };
  const simulator = await startSimulator({
    intercept: async (request) => {
      api.requests.push(request);
      return (await api.intercept?.(request, api.requests.length)) ?? replyIn(api.world, request);
    },
  });
  const close = () => (isKept || open.delete(close)) && simulator.close();
  if (!isKept) open.add(close);
  return Object.assign(api, {
    url: simulator.url,
    close,
    cli: offlineCli({ command: CLAUDE, extraArgs: [], env: process.env }, simulator.url, home),
    answers: () => api.requests.filter(({ schema }) => !schema),
    gradings: () => api.requests.filter(({ schema }) => schema),
  });
}

/** Has `closeApis` close this too. */
export function closeLater(closable) {
  const close = () => open.delete(close) && closable.close();
  open.add(close);
  return closable;
}

export const closeApis = () => Promise.all([...open].map((close) => close()));

/** Logs in as a subscriber, with a dummy token. */
export function asSubscriber(api) {
  delete api.cli.env.ANTHROPIC_API_KEY;
  api.cli.env.CLAUDE_CODE_OAUTH_TOKEN = 'simulated-token';
  return api;
}

/** Replies with these in turn, and then leaves it to the world. */
export const inTurn =
  (...replies) =>
  () =>
    replies.shift();

/** A judge's reply on the code rubric, worth 70 unless some scores are replaced. */
export function codeGrades(replaced = {}, more = {}) {
  const points = {
    functional_correctness: 21,
    robustness: 14,
    readability: 10,
    conciseness: 11,
    complexity_control: 7,
    format_compliance: 7,
    ...replaced,
  };
  const scores = Object.entries(points).map(([key, score]) => [key, { reason: 'Because.', score }]);
  return { assertions: [], scores: Object.fromEntries(scores), ...more };
}
