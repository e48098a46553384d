import type { SecretStorage } from 'vscode';
import { readUserSettings } from '../claude';

let storage: SecretStorage | undefined;

/** With its address, so that a key never follows a name to another provider. */
async function keyOf(name: string): Promise<string> {
  const profile = (await readUserSettings(process.env)).profiles[name];
  return `profile:${name}:${profile?.base_url ?? profile?.kind ?? ''}`;
}

/** Profiles' secrets, in the editor's SecretStorage. */
export const vault = {
  open: (secrets: SecretStorage): void => void (storage = secrets),
  get: async (profile: string): Promise<string | undefined> => storage?.get(await keyOf(profile)),
  keep: async (profile: string, secret: string): Promise<void> =>
    storage?.store(await keyOf(profile), secret),
  forget: async (profile: string): Promise<void> => storage?.delete(await keyOf(profile)),
};
