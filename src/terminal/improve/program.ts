import { type Command, Option } from 'commander';
import { z } from '../../base/zod';
import { FEWEST_CASES, partCount, QUICK_PARTS } from '../../improve';
import { caseCount } from '../../library';
import { modelName, roundCount, SEARCH_MODES, targetScore } from '../../workspace';
import {
  checked,
  collect,
  PROJECT,
  withComparisonOptions,
  withExecOptions,
  withRunOptions,
  YES,
} from '../options';
import type { CommandReply, ReplySink } from '../output';
import { analyze, recompose, segments, trim } from './commands';
import { apply, listDrafts, save, showDraft, testDraft } from './draft-commands';
import { iterate } from './iterate-command';

const MODEL = ['--model <model>', '(default: sonnet)', checked(modelName)] as const;
const ordinal = checked(z.int().min(1), Number);

/** Adds the commands that explain a comparison and build a better skill. */
export function addImproveCommands(assay: Command, answer: ReplySink): void {
  const handle = (
    command: Command,
    handler: (subject: string, options: never) => Promise<CommandReply>,
  ): void => {
    command.action((subject: string) => answer(handler(subject, command.optsWithGlobals<never>())));
  };
  const onProject = (parent: Command, name: string, description: string): Command =>
    parent
      .command(name)
      .description(description)
      .argument(...PROJECT);

  handle(
    withRunOptions(onProject(assay, 'analyze', 'have a model explain why the scores differ'))
      .option(...MODEL)
      .option('--show', 'print the stored analysis, with no call'),
    analyze,
  );
  handle(
    withComparisonOptions(
      assay
        .command('segments')
        .description('measure what each part of a skill is worth')
        .argument('<skill>', 'a path or a name'),
    )
      .option('--quick', `about ${QUICK_PARTS} parts, on few cases`)
      .option(
        '--parts <n>',
        'at most this many (default: as the budget allows)',
        checked(partCount, Number),
      )
      .option(
        '--cases <n>',
        'unsealed cases to use (default: as the budget allows)',
        checked(z.int().min(FEWEST_CASES), Number),
      )
      .option(
        '--pin <place>',
        'lines, as 12 or 12-20, or words that are always present; repeatable',
        collect,
      )
      .option('--within <place>', 'divide only these lines')
      .option('--list', 'print the parts, with no call'),
    segments,
  );
  handle(
    withRunOptions(
      onProject(assay, 'recompose', "have a model merge a project's skills into a draft"),
    )
      .option(...MODEL)
      .option(
        '--keep <passage>',
        'its id or its words, in place of those proposed; repeatable',
        collect,
      )
      .option('--rule <text>', 'what else to keep or avoid, in plain words; repeatable', collect)
      .option('--base <variant>', 'the skill to start from (default: the best)')
      .option('--list', 'print the passages, with no call'),
    recompose,
  );
  handle(
    onProject(assay, 'trim', 'draft a measured skill without some of its parts').option(
      '--remove <numbers>',
      'as 3,7 (default: those that hurt)',
      (text: string, earlier?: number[]) => [...(earlier ?? []), ...text.split(',').map(ordinal)],
    ),
    trim,
  );

  const iterating = withExecOptions(
    onProject(
      assay,
      'iterate',
      'search for a better skill by small edits, and prove it on the sealed cases',
    ),
  )
    .option(
      '--rounds <n>',
      'at most this many (default: 15, 6 or 9, by mode)',
      checked(roundCount, Number),
    )
    .addOption(
      new Option('--mode <mode>', '1, 3 or 2 candidates a round (default: standard)').choices(
        SEARCH_MODES,
      ),
    )
    .option('--target <score>', 'stop once the search reaches it', checked(targetScore, Number))
    .option('--base <variant>', 'the skill to start from (default: the best)')
    .addOption(
      new Option('--draft <n>', 'start from this draft').argParser(ordinal).conflicts('base'),
    )
    .option(
      '--keep <passage>',
      'its id or its words, in place of those ticked; repeatable',
      collect,
    )
    .option('--rule <text>', 'what else to keep or avoid, in plain words; repeatable', collect)
    .option('--max-tokens <n>', '(default: 1.25 times the longest source)', ordinal)
    .option(
      '--more-cases <n>',
      'first write this many more sealed cases',
      checked(caseCount, Number),
    )
    .option('--model <model>', 'that writes the edits (default: sonnet)', checked(modelName))
    .option('--seed <text>', 'fixes the split of the cases, and every draw')
    .option('--finish', 'end the unfinished search, and prove its champion')
    .addOption(
      new Option('--restart', 'give up the unfinished search, and start anew').conflicts('finish'),
    )
    .option('--show', 'print the latest iteration, with no call');
  handle(iterating, iterate);

  const draft = assay
    .command('draft')
    .description('work with what recompose, trim and iterate have made');
  const onDraft = (name: string, description: string): Command =>
    onProject(draft, name, description).option('--draft <n>', '(default: the latest)', ordinal);
  handle(onProject(draft, 'list', "list a project's drafts"), listDrafts);
  handle(onDraft('show', 'print it against its base'), showDraft);
  handle(
    withExecOptions(onDraft('test', 'run it and its sources afresh on the sealed cases')).option(
      '--repeats <n>',
      'answers to each case',
      Number,
    ),
    testDraft,
  );
  handle(onDraft('save', 'add it to the library as a new skill').option('--name <name>'), save);
  handle(
    onDraft('apply', "write it to a source's own file")
      .option('--to <skill>', '(default: its base)')
      .option(...YES),
    apply,
  );
}
