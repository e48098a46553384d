import { Argument, Option } from 'commander';
import { AssayError } from '../../base/errors';
import {
  addProfile,
  AUTH_STYLES,
  LOGIN,
  needsSecret,
  PRESETS,
  type Profile,
  readUserSettings,
  removeProfile,
  userFilePath,
} from '../../claude';
import { type AssayCommand, PROJECT } from '../assay-command';
import { table } from '../layout';
import { collect } from '../options';
import type { CommandReply } from '../output';
import { repair } from './doctor-command';

interface AddOptions extends Pick<Profile, 'auth' | 'region' | 'account'> {
  preset: string;
  url?: string;
  secretEnv?: string;
  model?: string[];
}

export function addProfileCommands(assay: AssayCommand): void {
  const group = assay.subcommand(
    'profile',
    'set up provider profiles, which reach a model without your Claude login',
  );
  const named = (name: string, description: string): AssayCommand =>
    group.subcommand(name, description).argument('<name>');

  group.subcommand('list', 'list the profiles').handle(list);
  const adding = named('add', 'add a profile')
    .addOption(
      new Option('--preset <preset>', 'the provider to start from')
        .choices(Object.keys(PRESETS))
        .default('gateway'),
    )
    .option('--url <address>', 'the address of the Messages API, without /v1')
    .option('--secret-env <variable>', 'the name of the variable that holds the key')
    .choice('--auth <style>', 'how the key is sent', AUTH_STYLES)
    .option(
      '--model <id>',
      'a model that it has; repeatable, and the first is its default',
      collect,
    )
    .option('--region <region>', 'the region, for Bedrock or Vertex')
    .option('--account <name>', 'the AWS profile, or the Vertex project');
  // Its options are stored, so it gets no global ones.
  adding.handle((name: string) => add(name, adding.opts()));
  named('remove', 'remove a profile').handle((name: string) =>
    removeProfile(process.env, name).then(list),
  );
  named('default', `use this profile, or "${LOGIN}", for new work`).handle((profile: string) =>
    repair({ action: 'set_default', profile }, assay.opts()),
  );
  named('auth', 'change how a profile sends its key')
    .addArgument(new Argument('<style>').choices(AUTH_STYLES))
    .handle((profile: string, auth: (typeof AUTH_STYLES)[number]) =>
      repair({ action: 'switch_auth', profile, auth }, assay.opts()),
    );
  named('apply', 'have a project go on with this profile')
    .argument(...PROJECT)
    .handle((profile: string, project: string) =>
      repair({ action: 'apply_to_project', profile, project }, assay.opts()),
    );
  group
    .subcommand(
      'import',
      'make a profile from the environment and your Claude settings, and use it',
    )
    .argument('[name]')
    .handle((name: string | undefined) => repair({ action: 'import_profile', name }, assay.opts()));
}

async function add(
  name: string,
  { preset, url, secretEnv, model, ...own }: AddOptions,
): Promise<CommandReply> {
  const base = PRESETS[preset] ?? { kind: 'gateway', models: {} };
  const profile: Profile = {
    ...base,
    ...own,
    preset,
    base_url: url ?? base.base_url,
    secret_env: secretEnv ?? base.secret_env,
    models: model
      ? Object.fromEntries(model.map((id) => [id, base.models[id] ?? {}]))
      : base.models,
  };
  if (needsSecret(profile) && !profile.secret_env)
    throw new AssayError(
      'BAD_USAGE',
      'This profile needs a key.',
      'Name the variable that holds it with --secret-env.',
    );
  await addProfile(process.env, name, profile);
  return list();
}

async function list(): Promise<CommandReply> {
  const { profiles, default_profile } = await readUserSettings(process.env);
  const file = userFilePath(process.env);
  const rows = Object.entries(profiles).map(([name, profile]) => ({ name, ...profile }));
  const listing = table<Partial<Profile> & { name: string }>(
    [
      {
        title: 'Name',
        cell: ({ name }) => (name === default_profile ? `${name} (default)` : name),
      },
      {
        title: 'Provider',
        cell: ({ base_url, kind }) => base_url ?? kind ?? "Claude Code's own",
        widest: 60,
      },
      { title: 'Key in', cell: ({ secret_env = '' }) => secret_env },
      { title: 'Models', cell: ({ models = {} }) => Object.keys(models).join(', ') },
    ],
    [{ name: LOGIN }, ...rows],
  );
  return {
    json: { profiles: rows, default_profile, file },
    text: `${listing}\n\nAbilities and prices are set in ${file}.`,
  };
}
