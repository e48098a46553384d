import type { Design } from '../design';
import { AGENT_SOLVER } from './agent';
import { PROMPT_SOLVER } from './prompt';
import type { Solver } from './solver';
import { TRIGGER_SOLVER } from './trigger';

export function solverOf({ agent, variants }: Design): Solver {
  if (!agent) return PROMPT_SOLVER;
  return variants.some(({ native }) => native?.rivals) ? TRIGGER_SOLVER : AGENT_SOLVER;
}
