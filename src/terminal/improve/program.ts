import { Option } from 'commander';
import { z } from '../../base/zod';
import { FEWEST_CASES, MERGE_SIDES, partCount, QUICK_PARTS } from '../../improve';
import { caseCount } from '../../library';
import { modelName, roundCount, SEARCH_MODES, targetScore } from '../../workspace';
import { type AssayCommand, checked } from '../assay-command';
import {
  collect,
  MODEL,
  NAME,
  withComparisonOptions,
  withExecOptions,
  withRunOptions,
  YES,
} from '../options';
import { analyze, recompose, segments, trim } from './commands';
import { apply, listDrafts, save, showDraft, testDraft, undo } from './draft-commands';
import { iterate } from './iterate-command';
import { rules } from './rules-command';

const ordinal = checked(z.int().min(1), Number);

/** Adds the commands that explain a comparison and build a better skill. */
export function addDraftingCommands(assay: AssayCommand): void {
  withRunOptions(assay.onProject('analyze', 'have a model explain why the scores differ'))
    .option(...MODEL)
    .option('--show', 'print the stored analysis, at no cost')
    .handle(analyze);

  withRunOptions(
    assay.onProject('rules', "check which of a skill's rules Claude follows, and needs"),
  )
    .option('--skill <skill>', 'the skill whose rules to check (default: the best)')
    .option(...MODEL)
    .option('--show', 'print the stored findings, at no cost')
    .addOption(
      new Option('--trim', 'draft the skill without its unneeded rules, at no cost').conflicts(
        'show',
      ),
    )
    .addOption(
      new Option('--write-cases', 'have cases written for the rules that no case tests').conflicts([
        'show',
        'trim',
      ]),
    )
    .handle(rules);

  withComparisonOptions(assay.subcommand('parts', 'measure what each part of a skill is worth'))
    .alias('segments')
    .argument('<skill>', "the skill's path or name")
    .option('--quick', `measure only about ${QUICK_PARTS} parts, on a few cases`)
    .number(
      '--parts <n>',
      'divide the skill into at most this many parts (default: as the budget allows)',
      partCount,
    )
    .number(
      '--cases <n>',
      'how many cases to use, apart from held-back ones (default: as the budget allows)',
      z.int().min(FEWEST_CASES),
    )
    .option(
      '--pin <place>',
      'never leave out these lines (as 12 or 12-20) or words; repeatable',
      collect,
    )
    .option('--within <place>', 'divide only these lines')
    .option('--list', 'print the parts, at no cost')
    .handle(segments);

  withRunOptions(assay.onProject('recompose', "have a model merge a project's skills into a draft"))
    .option(...MODEL)
    .option(
      '--keep <passage>',
      'a passage to keep, by its id or its words, in place of those proposed; repeatable',
      collect,
    )
    .option('--rule <text>', 'what else to keep or avoid, in plain words; repeatable', collect)
    .option('--base <skill>', 'the skill to start from (default: the best)')
    .option('--list', 'print the passages that can be kept, at no cost')
    .handle(recompose);

  assay
    .onProject('trim', 'draft a measured skill without some of its parts')
    .option(
      '--remove <numbers>',
      'the parts to remove, as 3,7 (default: those that hurt)',
      (text: string, earlier?: number[]) => [...(earlier ?? []), ...text.split(',').map(ordinal)],
    )
    .handle(trim);

  const iterating = assay.onProject(
    'iterate',
    'search for a better skill by small edits, and test it on held-back cases, which the editing model never sees',
  );
  withExecOptions(iterating)
    .number(
      '--rounds <n>',
      'run at most this many rounds (default: 15, 6 or 9, by mode)',
      roundCount,
    )
    .choice('--mode <mode>', 'try 1, 3 or 2 edits a round (default: standard)', SEARCH_MODES)
    .number('--target <score>', 'stop once the search reaches this score', targetScore)
    .option('--base <skill>', 'the skill to start from (default: the best version so far)')
    .addOption(
      new Option('--draft <n>', 'start from this draft').argParser(ordinal).conflicts('base'),
    )
    .option(
      '--keep <passage>',
      'a passage that no edit may touch, by its id or its words, in place of those ticked; repeatable',
      collect,
    )
    .option('--rule <text>', 'what else to keep or avoid, in plain words; repeatable', collect)
    .option('--reword', 'aim at the rules that "assay rules" found to be ignored')
    .option(
      '--max-tokens <n>',
      'the longest that the skill may get (default: 1.25 times the longest skill compared)',
      ordinal,
    )
    .number('--more-cases <n>', 'first write this many more held-back cases', caseCount)
    .option(
      '--model <model>',
      'the model that writes the edits (default: sonnet)',
      checked(modelName),
    )
    .option('--seed <text>', 'make the same random choices each time that this text is given')
    .option('--finish', 'end the unfinished search, and test its best version so far')
    .addOption(
      new Option('--restart', 'give up the unfinished search, and start anew').conflicts('finish'),
    )
    .option('--show', 'print the latest iteration, at no cost')
    .handle(iterate);

  const draft = assay.subcommand(
    'draft',
    'review, test and apply drafts, which are proposed new versions of a skill',
  );
  const onDraft = (name: string, description: string): AssayCommand =>
    draft
      .onProject(name, description)
      .option('--draft <n>', "the draft's number (default: the latest)", ordinal);
  draft.onProject('list', "list a project's drafts").handle(listDrafts);
  onDraft('show', 'print how a draft differs from the skill that it started from').handle(
    showDraft,
  );
  withExecOptions(
    onDraft(
      'test',
      'test a draft against the skills that it was made from, on the held-back cases',
    ),
  )
    .option('--repeats <n>', 'how many answers to get for each case', Number)
    .handle(testDraft);
  onDraft('save', 'add a draft to the library as a new skill')
    .option(...NAME)
    .handle(save);
  const writing = (command: AssayCommand): AssayCommand =>
    command
      .option(
        '--to <skill>',
        'the skill whose file is changed (default: the one that the draft started from)',
      )
      .choice(
        '--prefer <side>',
        'which side wins a conflict: your file, or the incoming change',
        MERGE_SIDES,
      )
      .option(...YES);
  writing(onDraft('apply', "write a draft's changes into your skill's own file")).handle(apply);
  writing(draft.onProject('undo', 'take an applied draft back out of the file'))
    .option('--draft <n>', "the draft's number (default: the one applied last)", ordinal)
    .handle(undo);
}
