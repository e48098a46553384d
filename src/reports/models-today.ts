import type { CliInfo } from '../claude/inspect';
import { joinModel, LOGIN, splitModel } from '../claude/providers/profile';
import { ALIASES, modelBehind } from '../claude/providers/resolve';
import { readUserSettings } from '../claude/providers/user-file';
import { policiesToday, type RunContext } from '../runner/context';
import type { ProjectConfig } from '../workspace/projects/project';
import type { Workspace } from '../workspace/workspace';

export interface ModelsToday {
  model: string;
  judge: string;
  /** Never while the CLI cannot say what an alias stands for. */
  haveChanged: boolean;
}

/** The models that a project's settings come to today. It needs no profile's secret. */
export async function modelsToday(
  context: RunContext,
  workspace: Workspace,
): Promise<(config: ProjectConfig, info: CliInfo | undefined) => ModelsToday> {
  const policyOf = await policiesToday(context, workspace);
  const { profiles } = await readUserSettings(context.cli.env);

  const idOf = (name: string, frozen: string, info: CliInfo | undefined): string => {
    const { profile = LOGIN, model } = splitModel(name);
    if (profile === LOGIN) return info?.model(model).id ?? model;
    const [known, alias] = [profiles[profile], ALIASES.find((one) => model.startsWith(one))];
    const listed = alias ? known && model === alias && modelBehind(alias, known) : model;
    if (listed) return joinModel(profile, listed);
    return splitModel(frozen).profile === profile
      ? frozen
      : joinModel(profile, info?.model(model).name ?? model);
  };

  return (config, info) => {
    const { test_exec, scoring } = policyOf(config).scenarios;
    const { model: was, judge_model: judgeWas } = config.cli_config;
    const [model, judge] = [idOf(test_exec.model, was, info), idOf(scoring.model, judgeWas, info)];
    return { model, judge, haveChanged: !!info && (model !== was || judge !== judgeWas) };
  };
}
