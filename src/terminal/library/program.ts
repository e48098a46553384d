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

  const skill = assay.subcommand('skill', 'work with skills');
  addShared(skill, act);
  skill
    .subcommand('lint [skills...]', 'check front matter and links, and count tokens')
    .handle(act(lint));
  skill
    .subcommand('export <skill>', 'write a version as a SKILL.md folder or an agent file')
    .choice('--format <format>', '(default: agent for a .md path, else skill)', SKILL_FORMATS)
    .option('-o, --output <path>', "(default: the skill's name)")
    .handle(act(({ library }, name, options) => exportVersion(library, name, options)));

  const baseline = assay.subcommand('baseline', 'work with sets of test cases');
  addShared(baseline, acting('baseline'));
  addBaselineCommands(baseline, acting('baseline'));

  withFilters(assay.subcommand('search <words...>', 'find text in skills and cases')).handle(
    act(({ library }, words, options) => searchLibrary(library, words, options)),
  );
}

function withFilters(command: AssayCommand): AssayCommand {
  return command
    .option('--tag <tag>', 'only with this tag; repeatable', collect)
    .option('--purpose <purpose>')
    .option('--provider <provider>')
    .choice('--type <type>', '', ['skill', 'agent', 'baseline'])
    .option('--archived', 'archived items too');
}

function addShared(group: AssayCommand, act: Acting): void {
  const one = `<${group.name()}>`;
  const importing = group
    .subcommand('import <paths...>', 'add files or folders to the library; - reads standard input')
    .option('--name <name>')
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
  for (const key of DETAILS) edit.option(`--${key} <text>`);
  edit.option('--file <path>', 'the file that it follows from now on, or "none"');
  if (group.name() === 'skill')
    edit
      .option('--text <path>', 'the next text of a skill that has no file; - reads standard input')
      .option(
        '--not-needed <kinds>',
        `needs guessed from its wording that it does not have, or "none": ${NEED_KINDS.join(', ')}`,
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
    .option('--add <tag>', '', collect)
    .option('--remove <tag>', '', collect)
    .option('--approve <tag[=new]>', 'approve a suggestion, reworded if you like', collect)
    .option('--reject <tag>', '', collect)
    .option('--approve-all', 'approve the other suggestions')
    .handle(act(tag));
  withRunOptions(group.command('suggest-tags [names...]'))
    .description('have a model suggest tags; by default for all that have had none')
    .option('--model <model>', '(default: haiku)', checked(modelName))
    .handle(act(suggestTags));
}

function addBaselineCommands(baseline: AssayCommand, act: Acting): void {
  baseline
    .subcommand('export <baseline>', 'write it as JSON, CSV or evals.json')
    .choice('--format <format>', "(default: by the file's name)", EXPORT_FORMATS)
    .option('-o, --output <file>', '(default: standard output)')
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
      'agent: with files and checks on them (default: by the skill and the baseline)',
      MODES,
    )
    .option('--triggers', 'queries that should and should not load the skill, in place of cases')
    .option('--name <name>')
    .option(...MODEL)
    .handle(act(generate));

  withRunOptions(baseline.command('from-sessions [skill]'))
    .description('make cases of what you asked in past Claude Code sessions, for your review')
    .option(...ALL_PROJECTS)
    .option('--list', 'only list the requests to pick from')
    .option('--pick <requests>', 'their numbers or ids on that list, with commas between')
    .number('--count <n>', 'how many to take when you pick none', caseCount, DEFAULT_COUNT)
    .option('--triggers', 'a trigger set, of requests for which the skill should have loaded; free')
    .option(
      '--seen <code>',
      'without a terminal: the code that was printed with the text to be used',
    )
    .option('--name <name>')
    .option(...MODEL)
    .handle(act(fromSessions));

  fromCommitsCommand(baseline).handle(act(fromCommits));

  baseline.subcommand('accept <draft>', 'save a draft of generated cases').handle(act(accept));

  const weight = z.union(
    [z.literal(AUTOMATIC), rubricWeight],
    'expected a number above 0, or auto',
  );
  withRunOptions(baseline.command('rubric <baseline>'))
    .description('show its rubric, or change it as a new version')
    .option('--set <rubric>', 'code, general, none, auto, a file, or a baseline that has one')
    .option(
      '--weight <n>',
      "how much it counts beside a case's checks; auto is as much as all of them",
      checked(weight, (text) => (text === AUTOMATIC ? text : Number(text))),
    )
    .addOption(
      new Option('--draft-from <skill>', 'have a model draft one, for your review').conflicts(
        'set',
      ),
    )
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .option(...MODEL)
    .handle(act(rubric));

  const cases = baseline.subcommand('case', 'change one case, as a new version');
  const withFields = (command: AssayCommand): AssayCommand =>
    command
      .option('--input <text>')
      .option('--expected <text>')
      .option('--assertion <text>', 'repeatable', collect)
      .option('--name <name>')
      .option('--description <text>')
      .choice('--category <category>', '', CATEGORIES);
  const usages = {
    add: 'add <baseline> [id]',
    change: 'edit <baseline> <id>',
    duplicate: 'duplicate <baseline> <id>',
    delete: 'delete <baseline> <id>',
  };
  for (const action of ['add', 'change', 'duplicate', 'delete'] as const) {
    const command = cases.command(usages[action]);
    if (action === 'add' || action === 'change') withFields(command);
    command.handle(
      act((library, name, id, options) => changeCase(library, name, action, id, options)),
    );
  }
}
