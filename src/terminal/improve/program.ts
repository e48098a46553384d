import { Option } from 'commander';
import { z } from '../../base/zod';
import { FEWEST_CASES, MERGE_SIDES, partCount, QUICK_PARTS } from '../../improve';
import { caseCount } from '../../library';
import { modelName, roundCount, SEARCH_MODES, targetScore } from '../../workspace';
import { type AssayCommand, checked } from '../assay-command';
import {
  collect,
  MODEL,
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
    .option('--show', 'print the stored analysis, with no call')
    .handle(analyze);

  withRunOptions(
    assay.onProject('rules', "check which of a skill's rules Claude follows, and needs"),
  )
    .option('--skill <variant>', '(default: the best)')
    .option(...MODEL)
    .option('--show', 'print the stored findings, with no call')
    .addOption(
      new Option('--trim', 'draft the skill without its unneeded rules, with no call').conflicts(
        'show',
      ),
    )
    .addOption(
      new Option('--write-cases', 'have cases written for the rules that lack them').conflicts([
        'show',
        'trim',
      ]),
    )
    .handle(rules);

  withComparisonOptions(assay.subcommand('segments', 'measure what each part of a skill is worth'))
    .argument('<skill>', 'a path or a name')
    .option('--quick', `about ${QUICK_PARTS} parts, on few cases`)
    .number('--parts <n>', 'at most this many (default: as the budget allows)', partCount)
    .number(
      '--cases <n>',
      'unsealed cases to use (default: as the budget allows)',
      z.int().min(FEWEST_CASES),
    )
    .option(
      '--pin <place>',
      'lines, as 12 or 12-20, or words that are always present; repeatable',
      collect,
    )
    .option('--within <place>', 'divide only these lines')
    .option('--list', 'print the parts, with no call')
    .handle(segments);

  withRunOptions(assay.onProject('recompose', "have a model merge a project's skills into a draft"))
    .option(...MODEL)
    .option(
      '--keep <passage>',
      'its id or its words, in place of those proposed; repeatable',
      collect,
    )
    .option('--rule <text>', 'what else to keep or avoid, in plain words; repeatable', collect)
    .option('--base <variant>', 'the skill to start from (default: the best)')
    .option('--list', 'print the passages, with no call')
    .handle(recompose);

  assay
    .onProject('trim', 'draft a measured skill without some of its parts')
    .option(
      '--remove <numbers>',
      'as 3,7 (default: those that hurt)',
      (text: string, earlier?: number[]) => [...(earlier ?? []), ...text.split(',').map(ordinal)],
    )
    .handle(trim);

  const iterating = assay.onProject(
    'iterate',
    'search for a better skill by small edits, and prove it on the sealed cases',
  );
  withExecOptions(iterating)
    .number('--rounds <n>', 'at most this many (default: 15, 6 or 9, by mode)', roundCount)
    .choice('--mode <mode>', '1, 3 or 2 candidates a round (default: standard)', SEARCH_MODES)
    .number('--target <score>', 'stop once the search reaches it', targetScore)
    .option('--base <variant>', 'the skill to start from (default: the last champion, or the best)')
    .addOption(
      new Option('--draft <n>', 'start from this draft').argParser(ordinal).conflicts('base'),
    )
    .option(
      '--keep <passage>',
      'its id or its words, in place of those ticked; repeatable',
      collect,
    )
    .option('--rule <text>', 'what else to keep or avoid, in plain words; repeatable', collect)
    .option('--reword', 'aim at the rules that "assay rules" found to be ignored')
    .option('--max-tokens <n>', '(default: 1.25 times the longest source)', ordinal)
    .number('--more-cases <n>', 'first write this many more sealed cases', caseCount)
    .option('--model <model>', 'that writes the edits (default: sonnet)', checked(modelName))
    .option('--seed <text>', 'fixes the split of the cases, and every draw')
    .option('--finish', 'end the unfinished search, and prove its champion')
    .addOption(
      new Option('--restart', 'give up the unfinished search, and start anew').conflicts('finish'),
    )
    .option('--show', 'print the latest iteration, with no call')
    .handle(iterate);

  const draft = assay.subcommand('draft', 'work with what recompose, trim and iterate have made');
  const onDraft = (name: string, description: string): AssayCommand =>
    draft.onProject(name, description).option('--draft <n>', '(default: the latest)', ordinal);
  draft.onProject('list', "list a project's drafts").handle(listDrafts);
  onDraft('show', 'print it against its base').handle(showDraft);
  withExecOptions(onDraft('test', 'run it and its sources afresh on the sealed cases'))
    .option('--repeats <n>', 'answers to each case', Number)
    .handle(testDraft);
  onDraft('save', 'add it to the library as a new skill').option('--name <name>').handle(save);
  const writing = (command: AssayCommand): AssayCommand =>
    command
      .option('--to <skill>', '(default: its base)')
      .choice('--prefer <side>', 'in a conflict: your file, or what comes in', MERGE_SIDES)
      .option(...YES);
  writing(onDraft('apply', "merge it into a source's own file")).handle(apply);
  writing(draft.onProject('undo', 'take an applied draft back out of the file'))
    .option('--draft <n>', '(default: the one applied last)', ordinal)
    .handle(undo);
}
