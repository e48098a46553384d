import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import {
  addProfile,
  endpoint,
  LOGIN,
  needsSecret,
  PRESETS,
  type Profile,
  profileName,
  readUserSettings,
  removeProfile,
  userFilePath,
} from '../../claude';
import { modelName, openProject } from '../../workspace';
import { projectDir } from '../compare/projects';
import { askForText, askToPick, problemIn } from '../dialogs';
import type { Host } from '../host';
import { NO_TARGET } from '../library/pick-entries';
import { notify } from '../messages';
import { vault } from '../vault';
import { repair } from './doctor';

type Row = vscode.QuickPickItem & { act: () => Promise<unknown> };

async function choose(title: string, rows: Row[]): Promise<void> {
  await (await askToPick(rows, { title })).act();
}

async function ask(
  title: string,
  schema: z.ZodType<string>,
  more: vscode.InputBoxOptions = {},
): Promise<string> {
  const validateInput = (text: string): string | undefined => problemIn(schema, text.trim());
  return (await askForText({ title, validateInput, ignoreFocusOut: true, ...more })).trim();
}

const filled = z.string().min(1);

const askSecret = (): Promise<string> =>
  ask(t`API key`, filled, {
    password: true,
    prompt: t`It is kept in VS Code's secret storage, and in no file.`,
  });

export async function manageProfiles(host: Host): Promise<void> {
  const { profiles, default_profile } = await readUserSettings(process.env);
  const rowOf = (name: string, profile?: Profile): Row => ({
    label: `$(${name === default_profile ? 'check' : 'blank'}) ${name}`,
    description: profile?.base_url ?? profile?.kind ?? t`Claude Code's own login and settings`,
    act: () => manage(host, name, profile),
  });
  await choose(t`Provider profiles`, [
    rowOf(LOGIN),
    ...Object.entries(profiles).map(([name, profile]) => rowOf(name, profile)),
    { label: `$(add) ${t`Add a profile...`}`, act: () => add() },
    {
      label: `$(cloud-download) ${t`Import a profile from environment variables`}`,
      act: async () =>
        repair(host, {
          action: 'import_profile',
          name: await ask(t`Name of the profile`, profileName),
        }),
    },
  ]);
}

function manage(host: Host, name: string, profile: Profile | undefined): Promise<void> {
  const applyIt = async (): Promise<void> => {
    const dir = await projectDir(host, NO_TARGET, ({ config }) => config.status !== 'completed');
    const project = (await openProject(dir)).config.id;
    await repair(host, { action: 'apply_to_project', profile: name, project });
  };
  const own: Row[] = [
    { label: t`Set its key...`, act: async () => vault.keep(name, await askSecret()) },
    {
      label: t`Edit its models, abilities and prices`,
      act: async () => vscode.window.showTextDocument(vscode.Uri.file(userFilePath(process.env))),
    },
    {
      label: t`Remove it`,
      act: () => vault.forget(name).then(() => removeProfile(process.env, name)),
    },
  ];
  return choose(name, [
    {
      label: t`Make it the default`,
      act: () => repair(host, { action: 'set_default', profile: name }),
    },
    { label: t`Apply it to an unfinished project...`, act: applyIt },
    ...(profile ? own : []),
  ]);
}

async function add(): Promise<void> {
  const choices = Object.entries(PRESETS).map(([label, base]) => ({
    label,
    base,
    description: base.base_url ?? '',
  }));
  const { label: preset, base } = await askToPick(choices, { title: t`Provider` });
  const name = await ask(t`Name of the profile`, profileName, { value: preset });
  const profile: Profile = { ...base, preset };
  if (base.kind === 'gateway') {
    profile.base_url = await ask(t`Address of its Messages API, without /v1`, endpoint, {
      value: base.base_url,
    });
    const [value = ''] = Object.keys(base.models);
    const model = await ask(t`Model`, modelName.or(z.literal('')), {
      value,
      prompt: t`Leave it blank if the provider knows Claude's own names.`,
    });
    profile.models = model ? { [model]: base.models[model] ?? {} } : {};
  }
  if (base.region) profile.region = await ask(t`Region`, filled, { value: base.region });
  if (base.kind === 'vertex') profile.account = await ask(t`Google Cloud project`, filled);
  const secret = needsSecret(profile) ? await askSecret() : undefined;
  await addProfile(process.env, name, profile);
  if (secret) await vault.keep(name, secret);
  notify(
    'info',
    t`Added "${name}". Make it the default, or name one of its models as ${`${name}::sonnet`}.`,
    [t`Provider profiles...`, 'assay.profiles'],
  );
}
