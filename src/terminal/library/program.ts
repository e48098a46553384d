import { type Command, Option } from 'commander';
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
import { exportVersion } from '../improve/commands';
import {
  checked,
  collect,
  type CommonOptions,
  EXPECTED_COLUMN,
  INPUT_COLUMN,
  openLibrary,
  withRunOptions,
  YES,
} from '../options';
import type { CommandReply, ReplySink } from '../output';
import { accept, changeCase, exportBaseline, generate } from './baseline-commands';
import { LibraryCommands } from './commands';
import { lint } from './lint-command';
import { rubric } from './rubric-command';
import { searchLibrary } from './search-command';
import { suggestTags, tag } from './tag-commands';

/** Makes a command's action of a handler, which gets the library and then the command's arguments. */
type Acting = <Args extends unknown[]>(
  handler: (library: LibraryCommands, ...args: Args) => Promise<CommandReply>,
) => (...args: Args) => Promise<void>;

/** Adds `assay skill`, `assay baseline` and `assay search`. */
export function addLibraryCommands(assay: Command, answer: ReplySink): void {
  const acting =
    (kind: KindName): Acting =>
    (handler) =>
    async (...args) =>
      answer(
        handler(new LibraryCommands(await openLibrary(assay.opts<CommonOptions>()), kind), ...args),
      );

  const skill = assay.command('skill').description('work with skills');
  addShared(skill, acting('skill'));
  skill
    .command('lint [skills...]')
    .description('check front matter and links, and count tokens')
    .action(acting('skill')(lint));

  const exporting = skill
    .command('export <skill>')
    .description('write a version as a SKILL.md folder or an agent file')
    .addOption(
      new Option('--format <format>', '(default: agent for a .md path, else skill)').choices(
        SKILL_FORMATS,
      ),
    )
    .option('-o, --output <path>', "(default: the skill's name)");
  exporting.action(
    acting('skill')(({ library }, name: string) => exportVersion(library, name, exporting.opts())),
  );

  const baseline = assay.command('baseline').description('work with sets of test cases');
  addShared(baseline, acting('baseline'));
  addBaselineCommands(baseline, acting('baseline'));

  const search = withFilters(
    assay.command('search <words...>').description('find text in skills and cases'),
  );
  search.action(
    acting('skill')(({ library }, words: string[]) => searchLibrary(library, words, search.opts())),
  );
}

function withFilters(command: Command): Command {
  return command
    .option('--tag <tag>', 'only with this tag; repeatable', collect)
    .option('--purpose <purpose>')
    .option('--provider <provider>')
    .addOption(new Option('--type <type>').choices(['skill', 'agent', 'baseline']))
    .option('--archived', 'archived items too');
}

function addShared(group: Command, act: Acting): void {
  const one = `<${group.name()}>`;
  const add = (usage: string, description: string): Command =>
    group.command(usage).description(description);

  const importing = add(
    'import <paths...>',
    'add files or folders to the library; - reads standard input',
  ).option('--name <name>');
  importing.action(act((library, paths: string[]) => library.import(paths, importing.opts())));
  const list = withFilters(add('list', 'list what is in the library or was found on disk'));
  list.action(act((library) => library.list(list.opts())));
  const show = add(`show ${one}`, 'print one, or a version of it');
  show.action(act((library, name: string) => library.show(name, show.opts())));
  if (group.name() === 'baseline')
    [importing, show].forEach((command) =>
      command.option(...INPUT_COLUMN).option(...EXPECTED_COLUMN),
    );

  add(`history ${one}`, 'list its versions').action(
    act((library, name: string) => library.history(name)),
  );
  add('diff <from> [to]', 'compare two versions, or one with the present').action(
    act((library, from: string, to?: string) => library.diff(from, to)),
  );
  const restore = add('restore <name@version>', 'bring a version back, as a new one').option(
    ...YES,
  );
  restore.action(act((library, name: string) => library.restore(name, restore.opts())));

  const edit = DETAILS.reduce(
    (command, key) => command.option(`--${key} <text>`),
    add(`edit ${one}`, 'change its details'),
  );
  if (group.name() === 'skill')
    edit.option(
      '--not-needed <kinds>',
      `needs guessed from its wording that it does not have, or "none": ${NEED_KINDS.join(', ')}`,
      checked(z.array(z.enum(NEED_KINDS)), (text) =>
        text === 'none' ? [] : text.split(/\s*,\s*/),
      ),
    );
  edit.action(act((library, name: string) => library.edit(name, edit.opts())));
  add(`archive ${one}`, 'hide it from lists').action(
    act((library, name: string) => library.archive(name, true)),
  );
  add(`unarchive ${one}`, 'bring it back').action(
    act((library, name: string) => library.archive(name, false)),
  );
  const remove = add(`delete ${one}`, 'remove it with all its versions').option(...YES);
  remove.action(act((library, name: string) => library.delete(name, remove.opts())));

  const tagging = add(
    'tag <names...>',
    'change tags, or review suggested ones; each option is repeatable',
  )
    .option('--add <tag>', '', collect)
    .option('--remove <tag>', '', collect)
    .option('--approve <tag[=new]>', 'approve a suggestion, reworded if you like', collect)
    .option('--reject <tag>', '', collect)
    .option('--approve-all', 'approve the other suggestions');
  tagging.action(act((library, names: string[]) => tag(library, names, tagging.opts())));
  const suggest = withRunOptions(
    add(
      'suggest-tags [names...]',
      'have a model suggest tags; by default for all that have had none',
    ),
  );
  suggest.option('--model <model>', '(default: haiku)', checked(modelName));
  suggest.action(
    act((library, names: string[]) => suggestTags(library, names, suggest.optsWithGlobals())),
  );
}

function addBaselineCommands(baseline: Command, act: Acting): void {
  const exporting = baseline
    .command('export <baseline>')
    .description('write it as JSON, CSV or evals.json')
    .addOption(
      new Option('--format <format>', "(default: by the file's name)").choices(EXPORT_FORMATS),
    )
    .option('-o, --output <file>', '(default: standard output)')
    .option(...YES);
  exporting.action(act((library, name: string) => exportBaseline(library, name, exporting.opts())));

  const generating = withRunOptions(baseline.command('generate [goal]'))
    .description('have a model write cases, for your review')
    .option('--goal <text>', 'the task to test')
    .option('--requirements <file>', 'a file that describes it')
    .option('--skill <skill>', 'the skill to test')
    .option('--extend <baseline>', 'add to this baseline')
    .option(...INPUT_COLUMN)
    .option(...EXPECTED_COLUMN)
    .option('--count <n>', 'how many to write', checked(caseCount, Number), DEFAULT_COUNT)
    .addOption(
      new Option(
        '--mode <mode>',
        'agent: with files and checks on them (default: by the skill and the baseline)',
      ).choices(MODES),
    )
    .option('--triggers', 'queries that should and should not load the skill, in place of cases')
    .option('--name <name>')
    .option('--model <model>', '(default: sonnet)', checked(modelName));
  generating.action(
    act((library, goal?: string) => generate(library, goal, generating.optsWithGlobals())),
  );

  baseline
    .command('accept <draft>')
    .description('save a draft of generated cases')
    .action(act(accept));

  const weight = z.union(
    [z.literal(AUTOMATIC), rubricWeight],
    'expected a number above 0, or auto',
  );
  const scoring = withRunOptions(baseline.command('rubric <baseline>'))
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
    .option('--model <model>', '(default: sonnet)', checked(modelName));
  scoring.action(act((library, name: string) => rubric(library, name, scoring.optsWithGlobals())));

  const cases = baseline.command('case').description('change one case, as a new version');
  const withFields = (command: Command): Command =>
    command
      .option('--input <text>')
      .option('--expected <text>')
      .option('--assertion <text>', 'repeatable', collect)
      .option('--name <name>')
      .option('--description <text>')
      .addOption(new Option('--category <category>').choices(CATEGORIES));
  const usages = {
    add: 'add <baseline> [id]',
    change: 'edit <baseline> <id>',
    duplicate: 'duplicate <baseline> <id>',
    delete: 'delete <baseline> <id>',
  };
  for (const action of ['add', 'change', 'duplicate', 'delete'] as const) {
    const command = cases.command(usages[action]);
    if (action === 'add' || action === 'change') withFields(command);
    command.action(
      act((library, name: string, id?: string) =>
        changeCase(library, name, action, id, command.opts()),
      ),
    );
  }
}
