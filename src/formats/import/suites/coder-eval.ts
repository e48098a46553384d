import { isRecord } from '../../../base/values';
import {
  type Fields,
  fieldsOf,
  flagOf,
  isFilled,
  listFrom,
  numberOf,
  otherKeys,
  snakeCase,
  textOf,
} from '../fields';
import { checkCaseCount, SizeAllowance } from '../limits';
import { type Notes, Refusal } from '../notes';
import { preparedBy } from '../surroundings';
import { each, kept, sharing, shellWord, succeeds } from './graders';
import { copied, dataAt, type SuiteFormat, tagged, textAt, under } from './suite';
import { toolChecks } from './tools';

/** One task in a file, as Coder Eval has it: an `initial_prompt` and its `success_criteria`. */
export const CODER_EVAL: SuiteFormat = {
  fits: (top) => 'initial_prompt' in top || 'initial_prompt_file' in top,

  async inline({ initial_prompt_file: file, ...task }, folder, notes) {
    if (file) task.initial_prompt ??= await textAt(folder, textOf(file), notes);
    const { paths, ...dataset } = fieldsOf(task.dataset);
    const rows: unknown[][] = [listFrom(dataset.rows)];
    for (const path of listFrom(paths))
      rows.push(listFrom(await dataAt(folder, textOf(path), notes)));
    return paths ? { ...task, dataset: { ...dataset, rows: rows.flat() } } : task;
  },

  reshape({ dataset, skip, ...task }, notes) {
    if (flagOf(skip))
      notes.warn(
        'these tasks are marked to be skipped, and are read all the same',
        textOf(task.task_id),
      );
    if (!isRecord(dataset)) return { cases: [toRecord(task, notes)] };
    const rows = listFrom(dataset.rows).filter(isRecord);
    if (rows.length === 0) throw new Refusal('the rows of its dataset cannot be read');
    checkCaseCount(rows.length);
    const allowance = new SizeAllowance('once its rows are filled in');
    const cases = rows.map((row) => {
      allowance.spendOn(task);
      const task_id = `${textOf(task.task_id)}/${textOf(row[textOf(dataset.id_field ?? 'id')])}`;
      return toRecord({ ...fieldsOf(filled(task, row, allowance)), task_id }, notes);
    });
    return { cases };
  },
};

function filled(value: unknown, row: Fields, allowance: SizeAllowance): unknown {
  if (Array.isArray(value)) return value.map((one) => filled(one, row, allowance));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, one]) => [key, filled(one, row, allowance)]),
    );
  if (typeof value !== 'string') return value;
  return value.replace(/\$\{row\.(\w+)\}/g, (_, key: string) => {
    allowance.spendOn(row[key]);
    return textOf(row[key]);
  });
}

function toRecord(task: Fields, notes: Notes): Fields {
  const { success_criteria, sandbox, pre_run, simulation, reference, tags, ...rest } = task;
  const { template_sources, ...others } = fieldsOf(sandbox);
  const sources = listFrom(template_sources).map(fieldsOf);
  const clones = sources
    .filter(({ url }) => url)
    .map(
      ({ url, commit }) =>
        `git clone -q ${shellWord(url)} .${commit ? ` && git checkout -q ${shellWord(commit)}` : ''}`,
    );
  const { enabled, persona, goal, constraints, max_turns } = fieldsOf(simulation);
  const brief = [persona, goal, constraints].filter(isFilled).map(textOf).join('\n\n');
  if (others.driver === 'docker')
    notes.warn('its container is not built, so what the image provides is missing');
  return {
    ...rest,
    ...tagged(tags),
    ...under('sandbox', others),
    ...preparedBy([...clones, ...listFrom(pre_run).map((one) => fieldsOf(one).command ?? one)]),
    ...(isRecord(reference) ? under('reference', reference) : { reference }),
    ...(flagOf(enabled) && { user: { brief, ...(max_turns !== undefined && { max_turns }) } }),
    files: sources.flatMap(({ files, path, mount_point = '.' }) =>
      path ? [copied(textOf(path), textOf(mount_point))] : listFrom(files),
    ),
    checks: listFrom(success_criteria).flatMap((one): unknown[] => {
      const { weight, ...criterion } = fieldsOf(one);
      return isRecord(one) ? sharing(toChecks(criterion), weight) : [one];
    }),
  };
}

/** Python's numbers for the flags of a regular expression. */
const FLAGS = { i: 2, m: 8, s: 16 };

function matches(path: unknown, { pattern, must_match, flags }: Fields): Fields {
  const set = Object.entries(FLAGS).filter(([, bit]) => (numberOf(flags) ?? 0) & bit);
  return {
    type: 'file_contains',
    path,
    pattern,
    flags: set.map(([flag]) => flag).join(''),
    negate: flagOf(must_match) === false,
  };
}

function toChecks(criterion: Fields): Fields[] {
  const { path, description, command } = criterion;
  const labelled = (check: Fields): Fields[] => [{ ...check, description }];
  switch (snakeCase(textOf(criterion.type))) {
    case 'file_exists':
      return labelled({ type: 'file_exists', path, created: false });
    case 'file_contains':
    case 'file_check': {
      const checks = [
        ...each(criterion.includes ?? criterion.value, 'value', { type: 'file_contains', path }),
        ...each(criterion.excludes, 'value', { type: 'file_contains', path, negate: true }),
        ...listFrom(criterion.patterns).map((one) => matches(path, fieldsOf(one))),
      ];
      return checks.length > 0 ? checks : labelled({ type: 'file_exists', path });
    }
    case 'file_matches_regex':
      return labelled(matches(path, criterion));
    case 'run_command': {
      const isPlain =
        !criterion.expected_stdout &&
        !numberOf(criterion.expected_exit_code) &&
        !/\$\{?(TASK|REFERENCE)_DIR/.test(textOf(command));
      return isPlain ? labelled(succeeds(textOf(command), criterion.timeout)) : kept(criterion);
    }
    case 'command_executed': {
      const {
        tool_name: name = 'Bash',
        command_pattern,
        min_count,
        max_count,
        ...rest
      } = criterion;
      const harmless = ['type', 'description', 'require_success', 'pass_threshold'];
      if (otherKeys(rest, harmless).length > 0 || (command_pattern && name !== 'Bash'))
        return kept(criterion);
      const checks = toolChecks({ name, command: command_pattern }, []);
      return checks.map((check) => ({ ...check, min: min_count, max: max_count }));
    }
    case 'llm_judge':
    case 'agent_judge':
      return [{ type: 'assertion', text: criterion.prompt ?? description }];
    case 'skill_triggered': {
      const { skill_name, expected_skill = skill_name } = criterion;
      const type = expected_skill === skill_name ? 'skill_used' : 'not_skill_used';
      return [{ type, value: skill_name }];
    }
    default:
      return kept(criterion);
  }
}
