import { Option } from 'commander';
import { z } from '../../base/zod';
import {
  AUTOMATIC,
  CATEGORIES,
  EXPORT_FORMATS,
  MODES,
  NEED_KINDS,
  rubricWeight,
} from '../../formats';
import { SKILL_FORMATS } from '../../improve';
import { caseCount, DEFAULT_COUNT, DETAILS, type KindName } from '../../library';
import { modelName } from '../../workspace';
import { type ActionHandler, type AssayCommand, checked } from '../assay-command';
import { exportVersion } from '../improve/commands';
import {
  collect,
  type CommonOptions,
  EXPECTED_COLUMN,
  INPUT_COLUMN,
  MODEL,
  NAME,
  openLibrary,
  withRunOptions,
  YES,
} from '../options';
import type { CommandReply } from '../output';
import { fromCommits, fromCommitsCommand } from '../own-work/from-commits';
import { ALL_PROJECTS } from '../own-work/reading';
import { fromSessions } from '../own-work/sessions-command';
import { accept, changeCase, exportBaseline, generate } from './baseline-commands';
import { LibraryCommands } from './commands';
import { lint } from './lint-command';
import { rubric } from './rubric-command';
import { searchLibrary } from './search-command';
import { suggestTags, tag } from './tag-commands';

/** Makes a command's handler of one that gets the library first. */
type Acting = (
  handler: (library: LibraryCommands, ...args: never[]) => Promise<CommandReply>,
) => ActionHandler;

/** Adds `assay skill`, `assay baseline` and `assay search`. */
export function addLibraryCommands(assay: AssayCommand): void {
  const acting =
    (kind: KindName): Acting =>
    (handler) =>
    async (...args) =>
      handler(new LibraryCommands(await openLibrary(assay.opts<CommonOptions>()), kind), ...args);
  const act = acting('skill');

  const skill = assay.subcommand('skill', 'list, import, edit and export skills');
  addShared(skill, act);
  skill
    .subcommand('lint [skills...]', 'check front matter and links, and count tokens')
    .handle(act(lint));
  skill
    .subcommand('export <skill>', 'write a version as a SKILL.md folder or an agent file')
    .choice(
      '--format <format>',
      'the format (default: agent for a .md path, else skill)',
      SKILL_FORMATS,
    )
    .option('-o, --output <path>', "where to write it (default: the skill's name)")
    .handle(act(({ library }, name, options) => exportVersion(library, name, options)));

  const baseline = assay.subcommand(
    'baseline',
    'write, import and edit baselines, which are sets of test cases',
  );
  addShared(baseline, acting('baseline'));
  addBaselineCommands(baseline, acting('baseline'));

  withFilters(assay.subcommand('search <words...>', 'find text in skills and cases')).handle(
    act(({ library }, words, options) => searchLibrary(library, words, options)),
  );
}

function withFilters(command: AssayCommand): AssayCommand {
  return command
    .option('--tag <tag>', 'only with this tag; repeatable', collect)
    .option('--purpose <purpose>', 'only with this purpose')
    .option('--provider <provider>', 'only for this provider')
    .choice('--type <type>', 'only of this type', ['skill', 'agent', 'baseline'])
    .option('--archived', 'archived items too');
}

function addShared(group: AssayCommand, act: Acting): void {
  const one = `<${group.name()}>`;
  const importing = group
    .subcommand('import <paths...>', 'add files or folders to the library; - reads standard input')
    .option(...NAME)
    .handle(act((library, paths, options) => library.import(paths, options)));
  withFilters(group.subcommand('list', 'list what is in the library or was found on disk')).handle(
    act((library, options) => library.list(options)),
  );
  const show = group
    .subcommand(`show ${one}`, 'print one, or a version of it')
    .handle(act((library, name, options) => library.show(name, options)));
  if (group.name() === 'baseline')
    for (const command of [importing, show])
      command.option(...INPUT_COLUMN).option(...EXPECTED_COLUMN);

  group
    .subcommand(`history ${one}`, 'list its versions')
    .handle(act((library, name) => library.history(name)));
  group
    .subcommand('diff <from> [to]', 'compare two versions, or one with the present')
    .handle(act((library, from, to) => library.diff(from, to)));
  group
    .subcommand('restore <name@version>', 'bring a version back, as a new one')
    .option(...YES)
    .handle(act((library, name, options) => library.restore(name, options)));

  const edit = group.subcommand(`edit ${one}`, 'change its details');
  for (const key of DETAILS) edit.option(`--${key} <text>`, `its new ${key}`);
  edit.option('--file <path>', 'the file that it follows from now on, or "none"');
  if (group.name() === 'skill')
    edit
      .option(
        '--text <path>',
        'a file with the new text, for a skill that has no file of its own; - reads standard input',
      )
      .option(
        '--not-needed <kinds>',
        `what the skill was wrongly guessed to need, or "none": ${NEED_KINDS.join(', ')}`,
        checked(z.array(z.enum(NEED_KINDS)), (text) =>
          text === 'none' ? [] : text.split(/\s*,\s*/),
        ),
      );
  edit.handle(act((library, name, options) => library.edit(name, options)));
  group
    .subcommand(`archive ${one}`, 'hide it from lists')
    .handle(act((library, name) => library.archive(name, true)));
  group
    .subcommand(`unarchive ${one}`, 'bring it back')
    .handle(act((library, name) => library.archive(name, false)));
  group
    .subcommand(
      `delete ${one}`,
      `remove it with all its versions${group.name() === 'baseline' ? ', or discard a draft' : ''}`,
    )
    .option(...YES)
    .handle(act((library, name, options) => library.delete(name, options)));

  group
    .subcommand(
      'tag <names...>',
      'change tags, or review suggested ones; each option is repeatable',
    )
    .option('--add <tag>', 'add this tag', collect)
    .option('--remove <tag>', 'remove this tag', collect)
    .option('--approve <tag[=new]>', 'approve a suggestion, reworded if you like', collect)
    .option('--reject <tag>', 'reject this suggestion', collect)
    .option('--approve-all', 'approve the other suggestions')
    .handle(act(tag));
  withRunOptions(group.command('suggest-tags [names...]'))
    .description('have a model suggest tags; by default for all that have had none')
    .option('--model <model>', 'the model to use (default: haiku)', checked(modelName))
    .handle(act(suggestTags));
}

function addBaselineCommands(baseline: AssayCommand, act: Acting): void {
  baseline
    .subcommand('export <baseline>', 'write it as JSON, CSV or evals.json')
    .choice('--format <format>', "the format (default: by the file's name)", EXPORT_FORMATS)
    .option('-o, --output <file>', 'where to write it (default: standard output)')
    .option(...YES)
    .handle(act(exportBaseline));

  withRunOptions(baseline.command('generate [goal]'))
    .description('have a model write cases, for your review')
    .option('--goal <text>', 'the task to test')
    .option('--requirements <file>', 'a file that describes it')
    .option('--skill <skill>', 'the skill to test')
    .option('--extend <baseline>', 'add to this baseline')
    .option('--like <baseline>', 'make a new baseline for the same task as this one')
    .option('--hard', 'try each case with no skill, and keep mostly those that Claude fails')
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .number('--count <n>', 'how many to write', caseCount, DEFAULT_COUNT)
    .choice(
      '--mode <mode>',
      'agent writes cases with files, and checks on those files (default: by the skill and the baseline)',
      MODES,
    )
    .option('--triggers', 'queries that should and should not load the skill, in place of cases')
    .option(...NAME)
    .option(...MODEL)
    .handle(act(generate));

  withRunOptions(baseline.command('from-sessions [skill]'))
    .description('make cases of what you asked in past Claude Code sessions, for your review')
    .option(...ALL_PROJECTS)
    .option('--list', 'only list the requests to pick from')
    .option(
      '--pick <requests>',
      'the requests to use, by their numbers or ids on that list, with commas between',
    )
    .number('--count <n>', 'how many to take when you pick none', caseCount, DEFAULT_COUNT)
    .option(
      '--triggers',
      'make queries for a trigger test, from requests for which the skill should have loaded; free',
    )
    .option(
      '--seen <code>',
      'without a terminal: the code printed with the text, to confirm that you have read it',
    )
    .option(...NAME)
    .option(...MODEL)
    .handle(act(fromSessions));

  fromCommitsCommand(baseline).handle(act(fromCommits));

  baseline.subcommand('accept <draft>', 'save a draft of generated cases').handle(act(accept));

  const weight = z.union(
    [z.literal(AUTOMATIC), rubricWeight],
    'expected a number above 0, or auto',
  );
  withRunOptions(baseline.command('rubric <baseline>'))
    .description("show or change a baseline's rubric, which is what the judge grades on")
    .option('--set <rubric>', 'code, general, none, auto, a file, or a baseline that has one')
    .option(
      '--weight <n>',
      "how much the rubric counts beside a case's checks; auto is as much as all of them",
      checked(weight, (text) => (text === AUTOMATIC ? text : Number(text))),
    )
    .addOption(
      new Option(
        '--draft-from <skill>',
        'have a model draft a rubric from this skill, for your review',
      ).conflicts('set'),
    )
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .option(...MODEL)
    .handle(act(rubric));

  const cases = baseline.subcommand('case', 'change one case, as a new version');
  const withFields = (command: AssayCommand): AssayCommand =>
    command
      .option('--input <text>', 'the request that the model is sent')
      .option('--expected <text>', 'what a good answer looks like')
      .option(
        '--assertion <text>',
        'something that a good answer does, for the judge to decide; repeatable',
        collect,
      )
      .option('--name <name>', 'a short title')
      .option('--description <text>', 'what the case is there to test')
      .choice(
        '--category <category>',
        'an everyday request, an unusual one, or a faulty one',
        CATEGORIES,
      );
  const usages = {
    add: 'add <baseline> [id]',
    change: 'edit <baseline> <id>',
    duplicate: 'duplicate <baseline> <id>',
    delete: 'delete <baseline> <id>',
  };
  for (const action of ['add', 'change', 'duplicate', 'delete'] as const) {
    const command = cases.subcommand(usages[action], `${action} a case`);
    if (action === 'add' || action === 'change') withFields(command);
    command.handle(
      act((library, name, id, options) => changeCase(library, name, action, id, options)),
    );
  }
}
