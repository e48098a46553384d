import { posix } from 'node:path';
import { isRecord } from '../../../base/values';
import { type Fields, fieldsOf, flagOf, listFrom, snakeCase, textOf } from '../fields';
import type { Folder } from '../folder';
import { preparedBy } from '../surroundings';
import { ALWAYS_CHECKED, kept } from './graders';
import { copied, type SuiteFormat, under } from './suite';
import { serversNeeded, toolChecks } from './tools';

/** The `scenarios` of the skill validator in dotnet/skills. */
export const SCENARIOS: SuiteFormat = {
  fits: ({ scenarios, tests }) =>
    tests === undefined && listFrom(scenarios).some((one) => 'prompt' in fieldsOf(one)),

  async inline(top, folder) {
    const scenarios = listFrom(top.scenarios).map(fieldsOf);
    for (const one of scenarios)
      if (isRecord(one.setup)) one.setup = await located(fieldsOf(one.setup), folder);
    return { ...top, scenarios };
  },

  reshape: ({ scenarios, ...top }) => ({ ...top, cases: listFrom(scenarios).map(toRecord) }),
};

async function located(
  { copy_test_files, files, ...setup }: Fields,
  folder: Folder,
): Promise<Fields> {
  const listed: Fields[] = [];
  for (const file of listFrom(files).map((one) => (isRecord(one) ? one : { path: one }))) {
    const { source } = fieldsOf(file);
    listed.push(source ? { ...file, source: await sourceOf(textOf(source), folder) } : file);
  }
  const beside = flagOf(copy_test_files) ? await folder.list('.') : [];
  const copies = beside
    .filter((name) => !/^eval\.ya?ml$/.test(name) && !listed.some(({ path }) => path === name))
    .map((name) => ({ path: name, source: name }));
  return { ...setup, files: [...copies, ...listed] };
}

/** A source starts at the suite's folder or at the skill's, from where it often leads back to the suite's. */
async function sourceOf(source: string, folder: Folder): Promise<string> {
  const [, inSuite = source] = source.split(`/${folder.name}/`);
  for (const path of [inSuite, source, `../${source}`]) {
    if ((await folder.list(posix.dirname(path))).includes(posix.basename(path))) return path;
  }
  return source;
}

function toRecord(entry: unknown): Fields {
  const { setup, assertions, rubric, expect_tools, reject_tools, ...rest } = fieldsOf(entry);
  const { files, commands, ...others } = fieldsOf(setup);
  const checks = [
    ...listFrom(assertions).flatMap(toChecks),
    ...listFrom(expect_tools).flatMap((name) => toolChecks({ name }, [])),
    ...listFrom(reject_tools).flatMap((name) => toolChecks({ name, isBan: true }, [])),
  ];
  return {
    id: rest.name,
    mocks: serversNeeded(rest, checks, []),
    ...rest,
    ...(isRecord(setup)
      ? { ...under('setup', others), ...preparedBy(listFrom(commands)) }
      : { setup }),
    checks: [...checks, ...listFrom(rest.checks), ...listFrom(rubric)],
    files: [...listFrom(rest.files), ...listFrom(files).map(toFile)],
  };
}

function toFile(entry: unknown): unknown {
  const { source, path, content } = fieldsOf(entry);
  return source && content === undefined ? copied(textOf(source), textOf(path ?? source)) : entry;
}

function toChecks(entry: unknown): Fields[] {
  const check = isRecord(entry) ? fieldsOf(entry) : { text: entry };
  const type = snakeCase(textOf(check.type));
  if (type === 'exit_success') return kept(check, ALWAYS_CHECKED);
  // The validator ignores letter case in the answer, and minds it in files.
  if (type.startsWith('output_')) return [{ ignore_case: true, ...check }];
  return [/^file_(not_)?exists$/.test(type) ? { created: false, ...check } : check];
}
