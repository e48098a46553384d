import { toJson } from '../workspace/storage';

export const HOOKS_FILE = 'hooks/hooks.json';
export const MANIFEST = '.claude-plugin/plugin.json';
export const ROOT = '${CLAUDE_PLUGIN_ROOT}';

/**
 * Where a script came from, and the folder of a set that its copy is in. Claude Code looks for
 * skills, servers and programs only at a plugin's top, so nothing below these can load.
 */
export const ORIGINS = ['plugin', 'project'] as const;
export type Origin = (typeof ORIGINS)[number];

export const jsonFile = (value: object): Buffer => Buffer.from(toJson(value));
