import { resolve } from 'node:path';
import { oneLine } from '../../base/text';
import { ENOUGH_CASES } from '../../compare';
import { findDraft } from '../../improve';
import {
  improveCaseCount,
  type Improvement,
  type ImproveRequest,
  planImprovement,
} from '../../jobs';
import { entryOfSkill } from '../../library';
import { statOf } from '../../system';
import { roundCount } from '../../workspace';
import { AssayCommand } from '../assay-command';
import { execute, workspaceFlag } from '../jobs/execute';
import { paragraphs } from '../layout';
import {
  collect,
  type CommonOptions,
  contextOf,
  openLibrary,
  type RunOptions,
  SKIP_EXEC,
  withExecOptions,
  withModelOptions,
} from '../options';
import type { CommandReply } from '../output';
import { draftAsDiff } from './draft-commands';

interface ImproveOptions extends RunOptions, Omit<ImproveRequest, 'skill' | 'baselines'> {
  baseline?: string[];
}

export function addImproveCommand(assay: AssayCommand): void {
  const improving = assay
    .subcommand('improve', 'build a better version of a skill, test it, and show you the changes')
    .argument('<skill>', 'a path or a name')
    .option(
      '-b, --baseline <baseline>',
      "a file of cases or a library name; repeatable (default: the skill's own, or new ones)",
      collect,
    )
    .number(
      '--cases <n>',
      'write cases up to this number, when there are far fewer',
      improveCaseCount,
      ENOUGH_CASES,
    )
    .number('--rounds <n>', 'try at most this many edits (default: 15)', roundCount)
    .option(...SKIP_EXEC);
  withModelOptions(withExecOptions(improving), 'auto').handle(improve);
}

async function improve(reference: string, options: ImproveOptions): Promise<CommandReply> {
  const [library, context] = [await openLibrary(options), contextOf(options)];
  const { id: skill } = await entryOfSkill(library, reference);
  // The job may be resumed from another folder.
  const baselines = await Promise.all(
    (options.baseline ?? []).map(async (one) => ((await statOf(one)) ? resolve(one) : one)),
  );
  return execute(
    context,
    options,
    ({ signal, skipExec }) => {
      const request = { ...options, skill, baselines, skipExec: skipExec || options.skipExec };
      return planImprovement(context, library, request, signal);
    },
    ({ value }, more) => improvementReply(value, more, options),
  );
}

export async function improvementReply(
  { report, store }: Improvement,
  more: object,
  options: CommonOptions,
): Promise<CommandReply> {
  const json = { improvement: report, ...more };
  const text = oneLine(report.text, 2000);
  if (!store || report.outcome === 'unfinished') return { json, text };
  const id = oneLine(store.project.config.id).slice(0, 8);
  if (report.outcome !== 'improved' || report.draft === null) {
    const test = report.test_project_id && `report ${oneLine(report.test_project_id).slice(0, 8)}`;
    const details =
      test ?? (report.outcome === 'no_gain' ? `iterate ${id} --show` : `report ${id}`);
    return { json, text: `${text}\n\nTo see why: assay ${details}${workspaceFlag(options)}` };
  }
  const draft = await findDraft(store.project, report.draft);
  const apply = `To apply them: assay draft apply ${id} --draft ${draft.number}${workspaceFlag(options)}`;
  return {
    json,
    text: paragraphs(
      await draftAsDiff(draft),
      text,
      `To edit them first, open ${draft.file}\n${apply}`,
    ),
  };
}
