import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isRecord, tryJson } from '../../base/values';

/**
 * The CLI counts each skill that it loads in its config folder, and nothing turns that off. So a run gets the
 * folder `spare`, unless it needs the user's: for the login, or for variables that may say where their key goes.
 */
export async function configFolderFor(
  env: NodeJS.ProcessEnv,
  spare: string,
): Promise<string | undefined> {
  const { CLAUDE_CONFIG_DIR: own, HOME = homedir() } = env;
  const hasKey = [
    env.ANTHROPIC_API_KEY,
    env.ANTHROPIC_AUTH_TOKEN,
    env.CLAUDE_CODE_OAUTH_TOKEN,
  ].some(Boolean);
  if (!hasKey) return own;
  const config = tryJson(await readFile(join(own ?? HOME, '.claude.json'), 'utf8').catch(() => ''));
  return isRecord(config) && isRecord(config.env) && Object.keys(config.env).length > 0
    ? own
    : spare;
}
