export type { Approval } from './agent/spec';
export { type CliInfo, cliVersion, inspectCli } from './inspect';
export type { Cli } from './launch';
export { DEFAULT_COMMAND, OFFICIAL_EXTENSION } from './locate';
export { PRESETS } from './providers/presets';
export {
  AUTH_STYLES,
  endpoint,
  LOGIN,
  needsSecret,
  pinned,
  type Profile,
  profileName,
  splitModel,
} from './providers/profile';
export { addProfile, readUserSettings, removeProfile, userFilePath } from './providers/user-file';
