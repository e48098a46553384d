import type { AgentSpec } from '../claude/agent/spec';
import type { Runner } from '../runner/runner';
import type { TaskFolder } from '../workspace/tasks';
import type { TaskPlace } from './place';

/** What every stage of one run works with. */
export interface StageContext extends TaskPlace {
  task: TaskFolder;
  runner: Runner;
  /** The Code stage's. The Plan stage has less. */
  spec: Omit<AgentSpec, 'site' | 'files'>;
  env: NodeJS.ProcessEnv;
  /** The path of a Chrome, Edge or Chromium, for a web project. */
  browser: string | undefined;
  signal: AbortSignal;
  onProgress: (message: string) => void;
}
