import { homedir } from 'node:os';
import { join } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { describeIssues, z } from '../../base/zod';
import { readJsonIfPresent, toJson, writeText } from '../../workspace/storage';
import { LOGIN, profile, type Profile, profileName } from './profile';

const userFile = z.looseObject({
  /** The CLI that `assay` starts when no flag names one. */
  cli: z.string().optional(),
  default_profile: z.string().default(LOGIN),
  profiles: z.record(profileName, profile).default({}),
});
export type UserFile = z.infer<typeof userFile>;

/** It is the user's own, outside any workspace, and the editor and `assay` share it. */
export function userFilePath(env: NodeJS.ProcessEnv): string {
  const base = [env.XDG_CONFIG_HOME, env.APPDATA].find(Boolean);
  return join(base ?? join(env.HOME ?? homedir(), '.config'), 'skill-assay', 'settings.json');
}

export async function readUserSettings(env: NodeJS.ProcessEnv): Promise<UserFile> {
  return (await readJsonIfPresent(userFilePath(env), userFile, 'verbatim')) ?? userFile.parse({});
}

export async function changeUserSettings(
  env: NodeJS.ProcessEnv,
  change: (file: UserFile) => Partial<UserFile>,
): Promise<void> {
  const before = await readUserSettings(env);
  const { data, error } = userFile.safeParse({ ...before, ...change(before) });
  if (error)
    throw new AssayError('BAD_USAGE', t`The profile cannot be used: ${describeIssues(error)}.`);
  await writeText(userFilePath(env), toJson(data));
}

export function profileIn({ profiles }: UserFile, name: string): Profile {
  const found = Object.hasOwn(profiles, name) ? profiles[name] : undefined;
  if (found) return found;
  const nextStep = t`There are ${listOf([LOGIN, ...Object.keys(profiles)], 8)}.`;
  throw new AssayError('NOT_FOUND', t`You have no provider profile "${name}".`, nextStep);
}

export function addProfile(env: NodeJS.ProcessEnv, name: string, added: Profile): Promise<void> {
  return changeUserSettings(env, ({ profiles }) => {
    const { error } = profileName.safeParse(name);
    if (error)
      throw new AssayError('BAD_USAGE', t`The profile cannot be used: ${describeIssues(error)}.`);
    if (Object.hasOwn(profiles, name))
      throw new AssayError(
        'BAD_USAGE',
        t`There is already a profile "${name}".`,
        t`Remove it first, or choose another name.`,
      );
    return { profiles: { ...profiles, [name]: added } };
  });
}

export function removeProfile(env: NodeJS.ProcessEnv, name: string): Promise<void> {
  return changeUserSettings(env, (file) => {
    profileIn(file, name);
    return {
      profiles: Object.fromEntries(Object.entries(file.profiles).filter(([one]) => one !== name)),
      default_profile: file.default_profile === name ? LOGIN : file.default_profile,
    };
  });
}
