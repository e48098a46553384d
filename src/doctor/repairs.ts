import { rename } from 'node:fs/promises';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { cliVersion, inspectCli } from '../claude/inspect';
import { joinModel, LOGIN, splitModel } from '../claude/providers/profile';
import { profileFrom } from '../claude/providers/resolve';
import { addProfile, changeUserSettings, profileIn } from '../claude/providers/user-file';
import { findProject } from '../compare/find-project';
import { withLock } from '../compare/run/run';
import { policyFor, type RunContext, withConnection } from '../runner/context';
import { chatLockName, findChat, listChats, saveChat } from '../workspace/chats';
import { tryLock } from '../workspace/lock';
import { updateProject } from '../workspace/projects/project';
import type { Workspace } from '../workspace/workspace';
import type { Repair } from './finding';

export interface RepairContext {
  context: RunContext;
  workspace: Workspace;
  signal: AbortSignal;
  /** For a front end that has a place for secrets. */
  keepSecret?: (profile: string, secret: string) => PromiseLike<void>;
}

/** Carries a repair out, and says what was done. */
export async function mend(
  repair: Repair & { name?: string },
  toolkit: RepairContext,
): Promise<string> {
  const { context, workspace, signal } = toolkit;
  const { cli } = context;
  switch (repair.action) {
    case 'choose_cli': {
      const version = await cliVersion({ ...cli, command: repair.path }, signal);
      await changeUserSettings(cli.env, () => ({ cli: repair.path }));
      return t`Claude Code ${version} at ${repair.path} is used from now on.`;
    }
    case 'set_default':
      await changeUserSettings(cli.env, (file) => {
        if (repair.profile !== LOGIN) profileIn(file, repair.profile);
        return { default_profile: repair.profile };
      });
      return t`New work uses "${repair.profile}".`;
    case 'switch_auth':
      await changeUserSettings(cli.env, (file) => ({
        profiles: {
          ...file.profiles,
          [repair.profile]: { ...profileIn(file, repair.profile), auth: repair.auth },
        },
      }));
      return t`"${repair.profile}" sends its secret as ${repair.auth}.`;
    case 'import_profile':
      return importProfile(repair.name ?? 'imported', toolkit);
    case 'apply_to_project':
      return applyToProject(repair.profile, repair.project, toolkit);
    case 'clear_conversation':
      return clearConversation(workspace, repair.id);
  }
}

async function importProfile(
  name: string,
  { context: { cli }, signal, keepSecret }: RepairContext,
): Promise<string> {
  const env = { ...cli.env, ...(await inspectCli(cli, signal)).inherited.env };
  const profile = profileFrom(env);
  if (!profile)
    throw new AssayError(
      'NOT_FOUND',
      t`Neither the environment nor your Claude settings name a provider.`,
    );
  await addProfile(cli.env, name, profile);
  const secret = env[profile.secret_env ?? ''];
  if (secret) await keepSecret?.(name, secret);
  await changeUserSettings(cli.env, () => ({ default_profile: name }));
  return t`New work uses "${name}".`;
}

/** Answers of two models must not be ranked as one's, so a project that has any keeps its models. */
async function applyToProject(
  profile: string,
  reference: string,
  { context, workspace, signal }: RepairContext,
): Promise<string> {
  return withLock(await findProject(workspace, reference), async (store) => {
    const { project } = store;
    const { cli_config, name, simulated } = project.config;
    const results = store.slots.flatMap((slot) => store.get(slot) ?? []);
    const { scenarios } = await policyFor(
      { ...context, profile, flags: cli_config.settings },
      workspace,
    );
    const wanted = [
      results.some(({ status }) => status === 'completed')
        ? cli_config.model
        : scenarios.test_exec.model,
      results.some(({ scores }) => scores) ? cli_config.judge_model : scenarios.scoring.model,
    ].map((one) => joinModel(profile, splitModel(one).model));
    const [model = '', judge_model = ''] = await withConnection(
      context,
      { simulated, signal, models: wanted },
      ({ info }) => wanted.map((one) => info.model(one).id),
    );
    await updateProject(project, {
      cli_config: { ...cli_config, model, judge_model },
      stop_reason: null,
    });
    return t`"${name}" goes on with ${model}, judged by ${judge_model}.`;
  });
}

/** Nothing is deleted: a damaged record is set aside, and a whole one only forgets the CLI's copy. */
async function clearConversation(workspace: Workspace, id: string): Promise<string> {
  const damaged = (await listChats(workspace)).broken.find(({ file }) => file === `${id}.json`);
  if (damaged) {
    const path = workspace.path('chats', damaged.file);
    await rename(path, `${path}.damaged`);
    return t`The record was set aside as ${`${path}.damaged`}.`;
  }
  const record = await findChat(workspace, id);
  const lock = await tryLock(workspace, chatLockName(record.id));
  if (!lock)
    throw new AssayError('PROJECT_BUSY', t`This conversation is open in another terminal.`);
  await saveChat(workspace, { ...record, session: null }).finally(lock.release);
  return t`"${record.name}" will be rebuilt from its record.`;
}
