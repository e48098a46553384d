import { findProject, ResultStore, summarise } from '../../compare';
import { creditOf, proofOf } from '../../improve';
import { triggersOf } from '../../triggers';
import { Workspace } from '../../workspace';
import { segmentsText } from '../improve/text';
import type { CommonOptions } from '../options';
import type { CommandReply } from '../output';
import { nextCommands } from './next-commands';
import { footer, reportText, titleOf } from './report-text';
import { triggersText } from './trigger-text';

export async function loadStore(project: string, options: CommonOptions): Promise<ResultStore> {
  return ResultStore.load(await findProject(await Workspace.open(options.workspace), project));
}

/** A project's report, in the form that fits its kind. */
export async function replyWith(store: ResultStore, more: object = {}): Promise<CommandReply> {
  const report = summarise(store);
  const { project, progress, usage, reused } = report;
  if (project.kind === 'segments') {
    const credit = await creditOf(store);
    return {
      json: { project, progress, usage, reused, ...credit, ...more },
      text: [titleOf(project), segmentsText(credit, project), footer(report)].join('\n\n'),
    };
  }
  const found = triggersOf(store);
  if (found) {
    return {
      json: { project, progress, usage, reused, ...found, ...more },
      text: [titleOf(project), triggersText(found), footer(report)].join('\n\n'),
    };
  }
  const proof = proofOf(store);
  const commands = await nextCommands(store, report.verdict.next_step);
  return {
    json: { ...report, proof, ...more },
    text: reportText(report, proof?.sentence, commands),
  };
}
