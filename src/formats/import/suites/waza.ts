import { posix } from 'node:path';
import { isRecord } from '../../../base/values';
import { type Fields, fieldsOf, flagOf, listFrom, textOf } from '../fields';
import { checkCaseCount } from '../limits';
import { listNames, type Notes, Refusal } from '../notes';
import { preparedBy } from '../surroundings';
import { copied, dataAt, pathsLike, type SuiteFormat, tagged, textAt, under } from './suite';
import { serversNeeded } from './tools';
import { expectedChecks, graderChecks } from './waza-graders';

const isTask = ({ inputs }: Fields): boolean =>
  ['prompt', 'prompt_file'].some((key) => key in fieldsOf(inputs));
const asSuite = (top: Fields): Fields => (isTask(top) ? { tasks: [top] } : top);
const isPattern = (task: unknown): task is string =>
  typeof task === 'string' && /^\S+\.(ya?ml|json|csv)$/.test(task);

/** A waza eval.yaml with its tasks, or one task's file. */
export const WAZA: SuiteFormat = {
  fits: (top) =>
    isTask(top) ||
    'tasks_from' in top ||
    listFrom(top.tasks).some(
      (one) => isPattern(one) || isTask(fieldsOf(one)) || ('skill' in top && isRecord(one)),
    ),

  async inline(top, folder, notes) {
    const { tasks_from, ...suite } = asSuite(top);
    const fixtures = isTask(top) && folder.name === 'tasks' ? '../fixtures' : 'fixtures';
    const tasks: unknown[] = [];
    for (const entry of [...listFrom(suite.tasks), ...listFrom(tasks_from)]) {
      const paths = isPattern(entry) ? await pathsLike(folder, entry) : [undefined];
      if (paths.length === 0) tasks.push(entry);
      for (const path of paths) {
        const data = path === undefined ? entry : await dataAt(folder, path, notes);
        for (const task of listFrom(fieldsOf(data).tasks ?? data).map(fieldsOf)) {
          const { prompt_file, ...inputs } = fieldsOf(task.inputs);
          const file = posix.join(posix.dirname(path ?? '.'), textOf(prompt_file));
          if (prompt_file) inputs.prompt ??= await textAt(folder, file, notes);
          checkCaseCount(tasks.push({ context_dir: fixtures, ...task, inputs }));
        }
      }
    }
    return { ...suite, tasks };
  },

  reshape(top, notes) {
    const { tasks, tasks_from, graders, hooks, ...rest } = asSuite(top);
    const entries = [...listFrom(tasks), ...listFrom(tasks_from)];
    const unread = entries.filter(isPattern);
    const message = 'no task file can be read at';
    if (unread.length === entries.length) throw new Refusal(`${message} ${listNames(unread)}`);
    for (const pattern of unread) notes.warn(message, pattern);
    const { before_run, before_task, ...later } = fieldsOf(hooks);
    const suite: Shared = {
      graders: listFrom(graders),
      commands: [...listFrom(before_run), ...listFrom(before_task)].map(
        (one) => fieldsOf(one).command ?? one,
      ),
      servers: Object.keys({ ...(fieldsOf(rest.config).mcp_servers as object) }),
    };
    const cases = entries.filter(isRecord).flatMap((one) => toRecord(fieldsOf(one), suite, notes));
    return { ...rest, ...under('hooks', later), cases };
  },
};

interface Shared {
  graders: unknown[];
  commands: unknown[];
  servers: string[];
}

function toRecord(task: Fields, suite: Shared, notes: Notes): Fields[] {
  const { inputs, expected, graders, validators, enabled, tags, context_dir, ...rest } = task;
  if (flagOf(enabled) === false) {
    notes.warn('these tasks are turned off, and are skipped', textOf(rest.id ?? rest.name));
    return [];
  }
  const { prompt = rest.prompt, files, follow_up_prompts, ...others } = fieldsOf(inputs);
  const { should_trigger, skill_activated = should_trigger, ...outcome } = fieldsOf(expected);
  if (/\{\{\s*\./.test(textOf(prompt)))
    notes.warn("the variables in its tasks' prompts are not filled in");
  const checks = [
    ...[...suite.graders, ...listFrom(graders), ...listFrom(validators)].flatMap((one) =>
      graderChecks(one, suite.servers),
    ),
    ...expectedChecks(outcome, suite.servers),
  ];
  const record = {
    ...rest,
    ...tagged(tags),
    ...under('inputs', others),
    ...preparedBy(suite.commands),
    ...(!isRecord(expected) && { expected }),
    prompt,
    follow_up_prompts,
    should_trigger: skill_activated ?? rest.should_trigger,
    checks,
    files: listFrom(files).map((file) => {
      const { path = file, content } = fieldsOf(file);
      return content === undefined
        ? copied(`${textOf(context_dir ?? 'fixtures')}/${textOf(path)}`, textOf(path))
        : file;
    }),
  };
  return [{ ...record, mocks: serversNeeded(record, checks, suite.servers) }];
}
