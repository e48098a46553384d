import { posix } from 'node:path';
import { isBlank, oneLine } from '../../../base/text';
import { isRecord } from '../../../base/values';
import type { Check, TestCase } from '../../case';
import { parseSkill, type SkillText } from '../../skill';
import { REFUSED_CALL } from '../../surroundings/stand-ins';
import { readCheck } from '../checks';
import { type Fields, fieldsOf, listFrom, otherKeys, squeeze, textOf } from '../fields';
import { checkShape } from '../limits';
import { type Notes, within } from '../notes';
import { messagesIn, turnsOf } from '../surroundings';
import { shellWord } from './graders';
import { readMocks } from './plugin-mocks';
import { type CaseFolder, dataAt, tagged, textAt } from './suite';

export const CASE_FILE = /^case\.ya?ml$/i;
const PROMPT_FILE = /^prompt\.md$/i;

const USED = [
  'schema_version',
  'name',
  'description',
  'prompt',
  'expected_outcome',
  'graders',
  'add_dirs',
];

/** In `claude plugin eval`, a call that a mock's `expect` rules out scores 0. */
const KEEPS_TO_EXPECT: Check = {
  type: 'contains',
  text: 'Gives the stand-ins only the arguments that they expect',
  target: 'mock_calls',
  value: REFUSED_CALL,
  negate: true,
  required: true,
  weight: 0,
};

export function isPluginCase(data: unknown): boolean {
  const fields = fieldsOf(data);
  const { execution, graders, ...rest } = fields;
  const wrapsCases = Object.values(rest).some((one) => Array.isArray(one) && one.some(isRecord));
  return !wrapsCases && (isRecord(execution) || !!graders || 'schema_version' in rest);
}

export function isPluginFolder(names: readonly string[]): boolean {
  return names.some((name) => CASE_FILE.test(name) || PROMPT_FILE.test(name));
}

export async function readPluginFolder(one: CaseFolder, notes: Notes): Promise<TestCase> {
  const { folder, dir, id, names } = one;
  const at = (path: string): string => posix.join(dir, path);
  const { scaffold_script, history_file, ...fields } = await gather(one, notes);
  // Authors who grade by hand keep a rubric and the inputs beside the prompt.
  const isUngraded = listFrom(fields.graders).length === 0;
  if (isUngraded && names.includes('rubric.md'))
    fields.expected_outcome ??= (await textAt(folder, at('rubric.md'), notes)).trim();
  const found = readPluginCase(fields, id, notes);
  const script = textOf(scaffold_script);
  // The script expects each folder under its own name, so nothing is left to be worked out from the paths.
  found.files = found.files.map(({ path }) =>
    script ? { path, from: at(path) } : { path: at(path) },
  );
  if (isUngraded && names.includes('input') && found.files.length === 0)
    found.files.push({ path: '.', from: at('input') });
  if (script) {
    found.files.push({ path: posix.basename(script), from: at(script) });
    found.setup = `bash ${shellWord(posix.basename(script))}`;
  }
  if (history_file) {
    const lines = listFrom(await dataAt(folder, at(textOf(history_file)), notes)).map(fieldsOf);
    // A transcript also holds bookkeeping, subagents and the text of the skills that were loaded.
    const said = lines
      .filter(({ is_meta, is_sidechain }) => !is_meta && !is_sidechain)
      .flatMap((line) => messagesIn([line.message ?? line], notes) ?? []);
    found.history = turnsOf(said, notes);
  }
  const mocks = await readMocks(one, notes);
  if (mocks.some(({ expect }) => expect)) found.checks.push(KEEPS_TO_EXPECT);
  return mocks.length > 0 ? { ...found, mocks } : found;
}

/** A case folder as one case.yaml: prompt.md overrides it, and graders/ adds to it. */
async function gather({ folder, dir, id, names }: CaseFolder, notes: Notes): Promise<Fields> {
  const markdown = async (name: string): Promise<SkillText> => {
    const path = posix.join(dir, name);
    const { value, problems } = parseSkill(await textAt(folder, path, notes));
    if (problems.some(({ severity }) => severity === 'warning'))
      notes.warn('these cases have front matter that is not valid YAML', id);
    return within(path, () => {
      checkShape(value.fields);
      return { fields: fieldsOf(value.fields), body: value.body.trim() };
    });
  };

  const yamlName = names.find((name) => CASE_FILE.test(name));
  const promptName = names.find((name) => PROMPT_FILE.test(name));
  const yaml = yamlName && (await dataAt(folder, posix.join(dir, yamlName), notes));
  const prompt = promptName ? await markdown(promptName) : undefined;
  const fields = { ...flatten(yaml), ...prompt?.fields };
  const graders = [...listFrom(fields.graders)];
  for (const name of await folder.list(posix.join(dir, 'graders'))) {
    if (!/^[^.].*\.md$/i.test(name)) continue;
    const grader = await markdown(`graders/${name}`);
    const key = squeeze(textOf(grader.fields.type)) === 'regex' ? 'pattern' : 'criteria';
    graders.push({
      name: name.slice(0, -3),
      ...(grader.body && { [key]: grader.body }),
      ...grader.fields,
    });
  }
  return { ...fields, ...(prompt?.body && { prompt: prompt.body }), graders };
}

function flatten(data: unknown): Fields {
  const { execution, context, ...top } = fieldsOf(data);
  return { ...top, ...fieldsOf(execution), ...fieldsOf(context) };
}

export function readPluginCase(data: unknown, fallbackId: string, notes: Notes): TestCase {
  const { tags, ...fields } = flatten(data);
  const id = textOf(fields.name).trim() || fallbackId;
  const input = textOf(fields.prompt);
  if (isBlank(input)) notes.error(`case ${oneLine(id, 40)} has no prompt`);
  const { category = 'standard', ...leftOver } = tagged(tags);
  notes.unused([...otherKeys(fields, USED), ...Object.keys(leftOver)]);
  const checks = listFrom(fields.graders).flatMap((grader) => readGrader(grader, notes));
  // With an `input_match` it may be about any skill of the plugin.
  const loading = checks.find(
    ({ type, tool, input_match }) => type === 'tool_used' && tool === 'Skill' && !input_match,
  );
  return {
    id,
    name: id,
    category,
    input,
    expected_output: textOf(fields.expected_outcome),
    description: textOf(fields.description),
    checks,
    files: listFrom(fields.add_dirs).map((path) => ({ path: textOf(path) })),
    ...(loading &&
      (loading.max === 0 || loading.min !== 0) && { should_trigger: loading.max !== 0 }),
  };
}

function readGrader(grader: unknown, notes: Notes): Check[] {
  if (!isRecord(grader)) return readCheck(grader, notes);
  const { match, exists, focus, target = focus, ...fields } = fieldsOf(grader);
  const count = /^count:\s*(\d+)$/.exec(textOf(match))?.[1];
  const isOnAnswer = target === undefined || target === 'last_message';
  const checks = readCheck(
    {
      ...fields,
      ...(!isOnAnswer && { target }),
      ...((match === 'not_contains' || exists === false) && { negate: true }),
      ...(count && { count: Number(count) }),
    },
    notes,
  );
  // In prompt mode our judge sees only the answer, and would fail what it cannot see.
  return checks.map((check) =>
    !isOnAnswer && check.type === 'assertion' ? { ...check, type: 'llm_on_target' } : check,
  );
}
