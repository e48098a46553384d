import type { Command } from 'commander';
import { DEFAULT_PROBES, probeCount } from '../../audit';
import { z } from '../../base/zod';
import { userScore } from '../../workspace';
import { showResult } from '../compare/result-command';
import { checked, PROJECT, withRunOptions } from '../options';
import type { ReplySink } from '../output';
import { audit, grade, headToHead, override } from './commands';

const SCORE = [
  '--score <points>',
  'from 0 to 100',
  checked(userScore, (text) => (text.trim() ? Number(text) : NaN)),
] as const;

/** Adds the commands that look into a project's grading. */
export function addAuditCommands(assay: Command, answer: ReplySink): void {
  const add = (name: string, description: string): Command =>
    assay
      .command(name)
      .description(description)
      .argument(...PROJECT);

  const auditing = add('audit', "show how far a project's judge can be believed").option(
    '--probe [answers]',
    `first buy fresh gradings of a sample, as it is and altered (default: ${DEFAULT_PROBES})`,
    checked(probeCount, Number),
  );
  withRunOptions(auditing).action((project: string) =>
    answer(audit(project, auditing.optsWithGlobals())),
  );

  const grading = add('grade', 'grade answers blind, for the audit')
    .option('--id <id>', 'the answer that --score is for')
    .option(...SCORE);
  grading.action((project: string) => answer(grade(project, grading.optsWithGlobals())));

  const onResult = (name: string, description: string): Command =>
    add(name, description)
      .argument('<variant>', 'its label, or "control"')
      .argument('<case>', 'its id')
      .option('--repeat <n>', 'which answer to the case', checked(z.int().min(1), Number), 1);
  const measurement = onResult(
    'result',
    "show one answer with its grades, and an agent's every step",
  );
  measurement.action(() => answer(showResult(measurement.args, measurement.optsWithGlobals())));

  const overriding = onResult('override', "put your own score in place of an answer's")
    .option(...SCORE)
    .option('--note <text>', 'why')
    .option('--clear', 'take the override back');
  overriding.action(() => answer(override(overriding.args, overriding.optsWithGlobals())));

  const meeting = add(
    'head-to-head',
    'have the judge choose between two variants, blind and in both orders',
  ).argument('[variants...]', 'two labels (default: the best two)');
  withRunOptions(meeting).action((project: string, names: string[]) =>
    answer(headToHead(project, names, meeting.optsWithGlobals())),
  );
}
