import { plural } from '../../../base/english';
import { isBlank } from '../../../base/text';
import { isRecord, sum, unique } from '../../../base/values';
import type { BaselineFile, Check, TestCase } from '../../case';
import { typeOf } from '../check-types';
import { isReference, structureIn } from '../check-values';
import { readCheck } from '../checks';
import {
  categoryOf,
  type Fields,
  fieldsOf,
  isFilled,
  listFrom,
  numberedId,
  otherKeys,
  snakeCase,
  textOf,
} from '../fields';
import {
  askedFor,
  chooseInput,
  columnsOf,
  inputOf,
  type InputRule,
  render,
  variablesIn,
} from '../input';
import { checkCaseCount, SizeAllowance } from '../limits';
import { listNames, type Notes, Refusal, SKIPPED_ROWS } from '../notes';
import type { RecordOptions } from '../records';
import { chatOf, type Conversation, type Message, messagesIn } from '../surroundings';
import { decideTriggers } from '../triggers';
import { isRow, rowToTest } from './promptfoo-row';

const UNREAD = 'these references are code, missing or outside its folder, and were not read';

/** A test with the defaults merged in. */
interface Test {
  description: string;
  category: TestCase['category'];
  vars: Fields;
  assert: unknown[];
  options: Fields;
}

/** The template of a chat prompt is all that the user and the assistant say in it. */
type PromptRule = InputRule & { chat?: Message[] | undefined };

export const isCode = (path: string): boolean => /\.(py|rb|sh|[cm]?[jt]s)(:[\w.]+)?$/i.test(path);

export const promptOf = (entry: unknown): unknown =>
  isRecord(entry) ? (entry.raw ?? entry.id ?? entry) : entry;

export function isPromptReference(value: unknown): value is string {
  return (
    isReference(value) || (typeof value === 'string' && /^[^\s{]+\.\w{1,4}(:\w+)?$/.test(value))
  );
}

export function isPromptfoo(data: unknown): boolean {
  const config = configOf(data);
  if ('cases' in config || 'evals' in config) return false;
  const isTest = (entry: unknown): boolean =>
    isRow(entry) || isReference(entry) || 'vars' in fieldsOf(entry);
  return (
    ['providers', 'default_test'].some((key) => key in config) ||
    ('prompts' in config && 'tests' in config) ||
    listFrom(config.tests).some(isTest)
  );
}

/** A whole config, from one or from a file of tests alone. */
export function configOf(data: unknown): Fields {
  if (!Array.isArray(data)) return 'vars' in fieldsOf(data) ? { tests: [data] } : fieldsOf(data);
  // Empty cells are left out, so some rows of a table may have no special column.
  const isTable = data.some(isRow);
  return { tests: isTable ? data.filter(isRecord).map(rowToTest) : data };
}

export function readPromptfoo(
  data: unknown,
  { inputColumn, expectedColumn, rows, owner }: RecordOptions,
  notes: Notes,
): BaselineFile {
  const config = configOf(data);
  notes.unused(otherKeys(config, ['description', 'prompts', 'tests', 'default_test', '$schema']));
  const entries = listFrom(config.tests);
  const unread = [...entries, config.default_test].filter((entry) => typeof entry === 'string');
  for (const reference of unread) notes.warn(UNREAD, reference);
  checkCaseCount(entries.length);
  const allowance = new SizeAllowance('once its tests are filled in');
  const tests = entries.filter(isRecord).map((entry) => {
    allowance.spendOn(config.default_test);
    return readTest(isRow(entry) ? rowToTest(entry) : entry, config.default_test, notes);
  });
  if (tests.length === 0) {
    throw new Refusal(unread.length > 0 ? `${UNREAD}: ${listNames(unread)}` : 'it has no tests');
  }

  const variables = tests.map(({ vars }) => vars);
  const expected = expectedColumn ? askedFor(variables, expectedColumn, 'expected') : undefined;
  const taken = expected?.columns ?? [];
  const rule = inputRule(config.prompts, variables, { inputColumn, taken }, notes);
  const plans = tests.map((test) => ({
    test,
    lists: listsIn(test, [...rule.columns, ...taken], notes),
  }));
  checkCaseCount(sum(plans.map(({ lists }) => lists.reduce((n, [, list]) => n * list.length, 1))));
  const cases = plans.flatMap(({ test, lists }, index) =>
    combinations(lists).flatMap((chosen, at, all) => {
      const id = numberedId(index) + (all.length > 1 ? `-${at + 1}` : '');
      allowance.spendOn([rule.template, test.assert, test.options, test.description]);
      const vars = { ...test.vars, ...chosen };
      const found = toCase(id, { ...test, vars }, rule, allowance, notes);
      if (expected) found.expected_output = inputOf(vars, expected, allowance);
      if (!isBlank(found.input)) return [found];
      if (rows) notes.warn(SKIPPED_ROWS, String(rows[index]));
      else notes.error(`test ${index + 1} has no text for its input`);
      return rows ? [] : [found];
    }),
  );
  decideTriggers(cases, new Map(), notes, owner);
  return { name: '', description: textOf(config.description), cases };
}

function readTest(entry: Fields, defaults: unknown, notes: Notes): Test {
  const [test, base] = [fieldsOf(entry), fieldsOf(defaults)];
  const options = { ...fieldsOf(base.options), ...fieldsOf(test.options) };
  const metadata = { ...fieldsOf(base.metadata), ...fieldsOf(test.metadata) };
  const category = categoryOf(textOf(metadata.category));
  const known = ['prefix', 'suffix', 'disable_var_expansion', 'disable_default_asserts'];
  notes.unused([
    ...otherKeys({ ...base, ...test }, ['description', 'vars', 'assert', 'options', 'metadata']),
    ...otherKeys(options, known).map((key) => `options.${key}`),
    ...otherKeys(metadata, category ? ['category'] : []).map((key) => `metadata.${key}`),
  ]);
  const varsOf = ({ vars }: Fields): Fields => {
    if (isFilled(vars) && !isRecord(vars)) notes.warn(UNREAD, textOf(vars));
    return isRecord(vars) ? vars : {};
  };
  const inherited = options.disable_default_asserts ? [] : listFrom(base.assert);
  return {
    description: textOf(test.description),
    category: category ?? 'standard',
    vars: { ...varsOf(base), ...varsOf(test) },
    assert: [...inherited, ...listFrom(test.assert)],
    options,
  };
}

function inputRule(
  prompts: unknown,
  records: Fields[],
  { inputColumn, taken }: { inputColumn: string | undefined; taken: string[] },
  notes: Notes,
): PromptRule {
  const given = listFrom(prompts).map(promptOf);
  for (const prompt of given) if (isPromptReference(prompt)) notes.warn(UNREAD, prompt);
  const [first, ...others] = given.filter((prompt) => !isPromptReference(prompt));
  const prompt = inputColumn ? undefined : first;
  const chat = chatIn(prompt, notes);
  const spoken = chat?.filter(({ role }) => role !== 'system').map(({ content }) => content);
  const template = textOf(spoken ?? prompt);
  const columns = unique(variablesIn(template));
  const all = new Set(columnsOf(records));
  // A prompt with no variable would make every case the same.
  if (!template || (all.size > 0 && columns.length === 0)) {
    if (first !== undefined) notes.unused(['prompts']);
    return chooseInput(records, inputColumn, taken);
  }
  if (others.length > 0)
    notes.warn(`only the first of its ${plural(others.length + 1, 'prompt')} is used`);
  if (/\{[%#]|\{\{[^{}]{0,200}\|/.test(template))
    notes.warn("its prompt's tags and filters are not applied");
  for (const name of columns) {
    if (!all.has(name)) notes.warn('these variables of its prompt have no value', name);
  }
  return { columns, template, chat };
}

/** The messages of a prompt that is a list of them, in JSON or YAML. */
function chatIn(prompt: unknown, notes: Notes): Message[] | undefined {
  const isListed = typeof prompt === 'string' && /^\s*(\[|-\s+role:)/.test(prompt);
  return messagesIn(isListed ? structureIn(prompt) : prompt, notes);
}

function inputFor(
  vars: Fields,
  rule: PromptRule,
  allowance: SizeAllowance,
  notes: Notes,
): Conversation {
  const fill = ({ role, content }: Message): Message => ({
    role,
    content: render(content, vars, allowance),
  });
  if (rule.chat) return chatOf(rule.chat.map(fill), notes);
  // A variable that is the whole prompt may hold the messages.
  const isWhole = /^\s*(\{\{[^{}]*\}\})?\s*$/.test(rule.template ?? '');
  const chat = isWhole ? chatIn(vars[rule.columns[0] ?? ''], notes) : undefined;
  return chat ? chatOf(chat, notes) : { input: inputOf(vars, rule, allowance) };
}

/** The list variables that multiply a test. One that nothing uses would only repeat cases. */
function listsIn(test: Test, columns: string[], notes: Notes): [string, unknown[]][] {
  const used = new Set([...columns, ...variablesIn(JSON.stringify(test.assert))]);
  if (!/\bvars\b/.test(JSON.stringify(test.assert))) notes.unused(otherKeys(test.vars, [...used]));
  const entries = Object.entries(test.vars).filter(([name]) => used.has(name));
  for (const value of entries.flatMap(([, one]) => listFrom(one))) {
    if (isReference(value)) notes.warn(UNREAD, value);
  }
  if (test.options.disable_var_expansion) return [];
  return entries.filter(
    (entry): entry is [string, unknown[]] =>
      Array.isArray(entry[1]) && entry[1].length > 0 && !entry[1].some(isRecord),
  );
}

function combinations(lists: [string, unknown[]][]): Fields[] {
  return lists.reduce<Fields[]>(
    (made, [name, values]) =>
      made.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );
}

function toCase(
  id: string,
  test: Test,
  rule: PromptRule,
  allowance: SizeAllowance,
  notes: Notes,
): TestCase {
  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fill);
    if (isReference(value)) notes.warn(UNREAD, value);
    return typeof value === 'string' ? render(value, test.vars, allowance) : value;
  };
  const checks = test.assert
    .flatMap((one) => readAssertion(one, fill, notes))
    .map((check) => (readsVars(check) ? { ...check, vars: test.vars } : check));
  const answer = checks.find(({ type, negate }) => ['equals', 'similar'].includes(type) && !negate);
  const { input, history } = inputFor(test.vars, rule, allowance, notes);
  if (!rule.template) allowance.spend(input.length);
  return {
    id,
    name: test.description || id,
    category: test.category,
    input: input && textOf(test.options.prefix) + input + textOf(test.options.suffix),
    expected_output: textOf(answer?.value),
    description: '',
    checks,
    files: [],
    ...(history && { history }),
  };
}

const readsVars = ({ type, code, files }: Check): boolean =>
  type === 'script' && /\bvars\b/.test(JSON.stringify([code, files]));

function readAssertion(entry: unknown, fill: (value: unknown) => unknown, notes: Notes): Check[] {
  if (!isRecord(entry)) return readCheck(fill(entry), notes);
  const fields = fieldsOf(entry);
  const type = textOf(fields.type);
  // With a threshold only some of a set need pass, which separate checks cannot say.
  if (type === 'assert-set' && fields.threshold === undefined) {
    notes.unused(otherKeys(fields, ['type', 'assert']).map((key) => `assert-set.${key}`));
    return listFrom(fields.assert).flatMap((one) => readAssertion(one, fill, notes));
  }
  if ('value' in fields && !fields.files) fields.value = fill(fields.value);
  const isFactuality = /^(model-graded-)?factuality$/.test(type);
  if (isFactuality) fields.type = 'assertion';
  const { value, ...rest } = fields;
  const unread = listFrom(value).find(isReference);
  const isScript = typeOf(snakeCase(type)).type === 'script';
  // Left as the value, the path itself would be what answers are compared with.
  if (unread && !isScript) {
    const others = Array.isArray(value) && { value: value.filter((one) => !isReference(one)) };
    return readCheck({ ...rest, ...others, unread }, notes);
  }
  if (!isFactuality) return readCheck(fields, notes);
  return readCheck({ ...rest, value: `Is factually consistent with: ${textOf(value)}` }, notes);
}
