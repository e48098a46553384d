import { isBlank } from '../../base/text';
import { isRecord } from '../../base/values';
import { CATEGORIES, type TestCase } from '../case';

export type Fields = Record<string, unknown>;

/** The names that each field goes by. Where a case has two of them, the earlier one wins. */
const ALIASES = {
  id: 'id case_id test_id task_id eval_id no # 编号 序号 用例编号 用例id 編號',
  name: 'name title case_name test_name eval_name 名称 标题 用例名称 用例名 用例标题 名稱',
  category: 'category scenario_type 类别 分类 类型 用例类型 類別',
  description:
    'description purpose notes note comment comments 描述 说明 备注 目的 用例描述 測試目的 测试目的',
  input:
    'input prompt question task query instruction request user_input user_prompt user_message input_text initial_prompt ' +
    '输入 问题 提示词 提示 任务 题目 指令 提问 用户输入 测试输入 输入内容 用户问题 輸入 問題',
  expected:
    'expected_output expected_outputs expected ground_truth expected_answer expected_result expected_response ' +
    'reference_answer reference answer ideal target output ' +
    '期望输出 预期输出 期望结果 预期结果 期望 预期 参考答案 标准答案 期望答案 预期答案 答案 输出 預期輸出 期望輸出',
  checks:
    'checks assertions expectations expected_behavior expected_behaviors expected_behaviour criteria assertion ' +
    'expectation check success_criteria 断言 检查项 检查点 评分标准 评分要点 验收标准',
  mustNot: 'must_not',
  files: 'files input_files attachments 附件 文件',
  trigger:
    'should_trigger should_activate should_invoke expect_activation expect_trigger expected_trigger 应触发 是否触发',
  screened: 'screened_from',
  passed: 'passed_screening',
  skill: 'expected_skill expected_skills',
};
export type CaseField = keyof typeof ALIASES;

const NAMES = new Map(
  Object.entries(ALIASES).flatMap(([field, names]) =>
    names
      .split(' ')
      .map((name, rank) => [squeeze(name), { field: field as CaseField, rank }] as const),
  ),
);

const CATEGORY_NAMES: Record<TestCase['category'], RegExp> = {
  standard: /^(standard|normal|happy_path|标准|常规|正常)/,
  boundary: /^(boundary|edge|边界)/,
  exception: /^(exception|error|异常)/,
};

/** "Expected Output" and `expectedOutput` both become `expected_output`. */
export function snakeCase(key: string): string {
  return key
    .normalize('NFKC')
    .trim()
    .replace(/([a-z])(?=[A-Z])/g, '$1_')
    .replace(/[\s-]+/g, '_')
    .toLowerCase();
}

/** A name with no case, spaces or punctuation, for comparing. */
export function squeeze(key: string): string {
  return key
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.:*\u200b-]+/g, '');
}

/** The field that a key or header stands for. "Input (required)" and "Assertion 2" count. */
export function aliasOf(key: string): { field: CaseField; rank: number } | undefined {
  if (key.length > 100 || key.startsWith('__')) return undefined;
  const name = squeeze(key).replace(/\(.*\)$/, '');
  const numbered = NAMES.get(name.replace(/\d+$/, ''));
  return NAMES.get(name) ?? (numbered?.field === 'checks' ? numbered : undefined);
}

export function fieldOf(key: string): CaseField | undefined {
  return aliasOf(key)?.field;
}

export function categoryOf(text: string): TestCase['category'] | undefined {
  const name = snakeCase(text);
  return CATEGORIES.find((category) => CATEGORY_NAMES[category].test(name));
}

/** An object's fields, with their keys in snake case. */
export function fieldsOf(value: unknown): Fields {
  if (!isRecord(value)) return {};
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [snakeCase(key), field]));
}

export function textOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'string') return value;
  const isLines = Array.isArray(value) && value.every((line) => typeof line === 'string');
  return isLines ? value.join('\n') : JSON.stringify(value, null, 2);
}

export function listFrom(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function isFilled(value: unknown): boolean {
  if (typeof value === 'string') return !isBlank(value);
  if (typeof value === 'object') return value !== null && Object.keys(value).length > 0;
  return value !== undefined;
}

/** The keys that hold something, apart from `known`. */
export function otherKeys(fields: Fields, known: readonly string[] = []): string[] {
  return Object.keys(fields).filter((key) => !known.includes(key) && isFilled(fields[key]));
}

export function numberedId(index: number): string {
  return `case_${String(index + 1).padStart(3, '0')}`;
}

const YES = /^(true|yes|y|1|是|真)$/i;
const NO = /^(false|no|n|0|否|假)$/i;

/** True or false, as a file or a spreadsheet says it; undefined for anything else. */
export function flagOf(value: unknown): boolean | undefined {
  const text = textOf(value).trim();
  return YES.test(text) || (NO.test(text) ? false : undefined);
}

/** A number, or one that is written as text; undefined for anything else. */
export function numberOf(value: unknown): number | undefined {
  const number =
    typeof value === 'string' && !isBlank(value) ? Number(value.normalize('NFKC')) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

const RANGE = /^(\d+) ?(?:(?:[-‐–—−~〜]|\.\.|to|到|至) ?(\d+)|\+)? ?(?:points?|pts|分)?$/i;

/** Reads `8`, `8+`, `8-10` and `[8, 10]`. Only a range has an end. */
export function rangeOf(value: unknown): [start: number, end?: number] | undefined {
  const single = numberOf(value);
  if (single !== undefined) return [single];
  const text = Array.isArray(value) ? value.map(textOf).join('-') : textOf(value);
  const [, first, second] = RANGE.exec(text.normalize('NFKC').trim()) ?? [];
  if (first === undefined) return undefined;
  const ends = [Number(first), Number(second ?? first)];
  return second === undefined ? [Number(first)] : [Math.min(...ends), Math.max(...ends)];
}
