export { exportHooks } from './install';
export { findHookFiles } from './locate';
export { READY_HOOKS } from './ready';
export { pack, type ResolvedHooks, resolveHooks } from './resolve';
export { isSandboxed } from './set';
export {
  eventNamed,
  eventsOf,
  type HookSample,
  type HookTrial,
  linesFor,
  sampleFor,
  tryHooks,
} from './trial';
export { trialText } from './trial-text';
