import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { findProject, planExtension, ResultStore } from '../../compare';
import { baselinesOf, findDraft, type FollowUp, followUpOf, skillsOf, trim } from '../../improve';
import { DEFAULT_COUNT } from '../../library';
import type { Project } from '../../workspace';
import { quoteAndRun } from '../compare/compare';
import { loadStore, projectDir, runPlan } from '../compare/projects';
import { quoteTriggers } from '../compare/triggers';
import { nothingToDo } from '../dialogs';
import { quoteTest } from '../drafts/commands';
import { showReview } from '../drafts/review';
import type { Host } from '../host';
import { generateAndReview } from '../library/baselines';
import type { CommandTarget } from '../library/pick-entries';
import { contextFromSettings } from '../settings';
import { quoteMeasurement } from './measure';

/** Takes the step that a measurement of parts, a trigger test or a draft's test ends in. */
export async function followUp(host: Host, target: CommandTarget): Promise<void> {
  const store = await loadStore(await projectDir(host, target, ({ config }) => !!config.study));
  const step = await followUpOf(store);
  if (!step) throw nothingToDo(t`The project has to finish first.`);
  const { workspace, config } = store.project;
  const project =
    step.project_id === config.id ? store.project : await findProject(workspace, step.project_id);
  await take(host, project, step);
}

async function take(host: Host, project: Project, step: FollowUp): Promise<unknown> {
  const { simulated, agent, study, repeats } = project.config;
  const [skills, baselines] = [skillsOf(project), baselinesOf(project)];
  const again = { baselines, simulated, mode: agent ? 'agent' : 'prompt' } as const;
  const growth = {
    extend: baselines[0],
    skill: skills.at(-1) ?? '',
    count: step.cases ?? DEFAULT_COUNT,
  };
  const draft = (): ReturnType<typeof findDraft> => findDraft(project, step.draft ?? undefined);

  switch (step.kind) {
    case 'keep':
      throw nothingToDo(step.sentence);
    case 'queries': {
      await generateAndReview(host, { ...growth, triggers: true });
      const withLibrary = study?.kind === 'triggers' && study.rivals.length > 0;
      return quoteTriggers(host, { skills, baselines, simulated, repeats, withLibrary });
    }
    case 'iterate':
      return vscode.commands.executeCommand('assay.iterate', project.dir);
    case 'trim':
      return showReview(await trim(await ResultStore.load(project), step.parts));
    case 'compare':
      return quoteAndRun(host, await host.library(), { ...again, skills, control: true });
    case 'harder': {
      if (!study) return vscode.commands.executeCommand('assay.writeHarderCases', project.dir);
      const request = { ...growth, hard: true };
      await generateAndReview(host, request);
      return quoteMeasurement(host, { ...again, skill: growth.skill });
    }
    case 'cases':
      await addCases(host, project, (await generateAndReview(host, growth)).meta.id);
      return quoteTest(
        host,
        await findDraft((await loadStore(project.dir)).project, step.draft ?? undefined),
      );
    case 'test':
      return quoteTest(host, await draft(), step.repeats ?? undefined);
    case 'review':
      return showReview(await draft());
    case 'apply':
    case 'undo':
      return vscode.commands.executeCommand(
        `assay.draft.${step.kind}`,
        vscode.Uri.file((await draft()).file),
      );
  }
}

async function addCases(host: Host, project: Project, baseline: string): Promise<void> {
  const [library, store] = await Promise.all([host.library(), ResultStore.load(project)]);
  const [context, request] = [contextFromSettings(), { skills: [], baselines: [baseline] }];
  await runPlan(
    host,
    context,
    ({ signal }) => planExtension(context, library, store, request, signal),
    {
      asks: 'always',
      question: ({ name }) => t`Extend "${name}"?`,
    },
  );
}
