import { relative } from 'node:path';
import { oneLine } from '../../base/text';
import { findProject } from '../../compare';
import { baselinesOf, type FollowUp, harderCasesFor, skillsOf } from '../../improve';
import { judgeOf, type Project } from '../../workspace';

/** A project's file may come from anywhere, and these lines are meant to be pasted into a shell. */
const asWord = (id: string): string => id.replace(/[^\w@:-]/g, '');

/** A gateway's or a cloud's names have dots and slashes. */
const asModel = (id: string): string => id.replace(/[^\w@:./-]/g, '');

/** A step's sentence, and under it the commands that take it. */
export async function followUpText(
  from: Project,
  step: FollowUp | null | undefined,
): Promise<string> {
  if (!step) return '';
  const project =
    step.project_id === from.config.id ? from : await findProject(from.workspace, step.project_id);
  return [`Next: ${oneLine(step.sentence, 1000)}`, ...commandsFor(project, step)].join('\n  ');
}

export function commandsFor(
  project: Project,
  step: Pick<FollowUp, 'kind'> & Partial<FollowUp>,
): string[] {
  const { workspace, config } = project;
  const id = asWord(config.id).slice(0, 8);
  const [skills, baselines] = [skillsOf(project).map(asWord), baselinesOf(project).map(asWord)];
  const onCases = `${skills.join(' ')} ${baselines.map((one) => `--baseline ${one}`).join(' ')}`;
  const again = `${onCases}${config.simulated ? ' --simulate' : ''}`;
  const inMode = `--mode ${config.agent ? 'agent' : 'prompt'}`;
  const grow = `--extend ${baselines[0] ?? ''} --skill ${skills.at(-1) ?? ''}`;
  const draft = (action: string): string => `draft ${action} ${id} --draft ${step.draft ?? ''}`;
  const extend = `extend ${id} --baseline ${baselines[0] ?? ''}`;
  const { study, repeats } = config;
  const asBefore = `${study?.kind === 'triggers' && study.rivals.length > 0 ? ' --with-library' : ''}${repeats > 1 ? ` --repeats ${repeats}` : ''}`;

  const commands: Record<FollowUp['kind'], string[]> = {
    keep: [],
    queries: [
      `baseline generate --triggers ${grow} --count ${step.cases ?? ''}`,
      `triggers ${again}${asBefore}`,
    ],
    iterate: [`iterate ${id}`],
    trim: [`trim ${id} --remove ${step.parts?.join(',') ?? ''}`, `draft test ${id}`],
    compare: [`compare ${again} ${inMode}`],
    harder: study
      ? [`baseline generate --hard ${grow}`, `parts ${again} ${inMode}`]
      : harderComparison(project, skills),
    cases: [`baseline generate ${grow} --count ${step.cases ?? ''}`, extend, draft('test')],
    test: [draft('test') + (step.repeats ? ` --repeats ${step.repeats}` : '')],
    review: [draft('show')],
    apply: [draft('apply')],
    undo: [draft('undo')],
  };
  const root = relative(process.cwd(), workspace.root) || '.';
  const where = root === 'workspace' ? '' : ` --workspace ${oneLine(JSON.stringify(root), 500)}`;
  return commands[step.kind].map((command) => `assay ${command}${where}`);
}

function harderComparison(project: Project, skills: readonly string[]): string[] {
  const { like = '', skill, count, mode } = harderCasesFor(project);
  const { id, control, cli_config: frozen } = project.config;
  const models = ` --model ${asModel(frozen.model)} --judge-model ${asModel(frozen.judge_model)} --effort ${asWord(frozen.effort)} --judge-effort ${judgeOf(frozen).effort}`;
  const name = `harder-${asWord(id).slice(0, 8)}`;
  return [
    `baseline generate --hard --like ${asWord(like)}${skill ? ` --skill ${asWord(skill)}` : ''} --count ${count} --mode ${mode} --name ${name}`,
    `compare ${skills.join(' ')} --baseline ${name} --mode ${mode}${models}${control ? '' : ' --no-control'}`,
  ];
}
