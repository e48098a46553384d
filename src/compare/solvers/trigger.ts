import { TRIGGER_TURNS_GUESS } from '../../runner/task';
import type { AgentSummary } from '../../workspace/projects/agent-run';
import { AGENT_SOLVER, estimateAgent } from './agent';
import type { Solver } from './solver';

/** An agent that is stopped at its choice of a skill. Only that choice is scored. */
export const TRIGGER_SOLVER: Solver = {
  ...AGENT_SOLVER,
  kind: 'trigger',
  estimate: (basis) => estimateAgent(basis, TRIGGER_TURNS_GUESS),
  guessedSeconds: 12,
  open: async (...opened) => {
    const solve = await AGENT_SOLVER.open(...opened);
    return async (...asked) => {
      const solution = await solve(...asked);
      const { error, run } = solution;
      return !error && run ? { ...solution, text: choiceInWords(run.summary) } : solution;
    };
  },
  endedEmpty: (answer) => {
    const { skill, taken_by, cut_off } = answer.run?.summary ?? {};
    const wasStopped = skill === 'chosen' || taken_by !== undefined || cut_off === true;
    return !wasStopped && AGENT_SOLVER.endedEmpty(answer);
  },
  decide: ({ checks, testCase }, { agent, actual_output: reason }) => {
    const passed = (agent?.skill === 'chosen') === (testCase.should_trigger ?? true);
    return checks.map(({ index }) => ({ index, passed, reason }));
  },
};

/** For the user to read in the place of an answer. */
function choiceInWords({ skill, taken_by }: AgentSummary): string {
  if (skill === 'chosen') return 'Loaded the skill.';
  return taken_by === undefined ? 'No skill was loaded.' : `Another skill was loaded: ${taken_by}.`;
}
