import { z } from '../../base/zod';

/** A spreadsheet or YAML turns `42` into a number, and it is still text to look for. */
const words = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const filled = words.pipe(z.string().min(1, 'it is empty'));
const flag = z.boolean().default(false);
const count = z.int().min(0).optional();

/** A check's numbers, which the schema of a written file holds to the same bounds. */
export const BOUNDED = {
  weight: z.number().min(0).max(1_000_000),
  seconds: z.number().positive().max(600),
  megabytes: z.int().min(128).max(8192),
};

const common = {
  text: z.string().optional(),
  weight: BOUNDED.weight.default(1),
  required: flag,
};

/** It stays inside the scratch folder, on every system. */
const scratchPath = z
  .string()
  .refine(
    (path) => path.split(/[/\\]/).every((part) => /^(?!\.\.$)[^\p{Cc}:]+$/u.test(part)),
    'expected a relative path with no ".."',
  );
/** A path or a glob in an agent's folder. */
const workPath = z
  .string('expected a path')
  .transform((path) => path.replaceAll('\\', '/').replace(/^(\.\/)+|\/$/g, ''))
  .pipe(scratchPath);

export const TARGETS = ['last_message', 'trace', 'files', 'mock_calls'] as const;
/** What is looked at in place of the answer. */
const target = z
  .union([z.enum(TARGETS), z.object({ source: z.literal('file'), path: workPath })], {
    error: 'expected a file with a relative path',
  })
  .optional();
const onText = { ...common, negate: flag, ignore_case: flag, target };

export const LENGTH_UNITS = ['characters', 'words', 'lines'] as const;

/** Checks that are a pure function of the answer's text. */
const textCheck = z.discriminatedUnion('type', [
  z.object({ ...onText, type: z.literal('equals'), value: z.union([words, z.json()]) }),
  z.object({ ...onText, type: z.enum(['contains', 'starts_with']), value: filled }),
  z.object({
    ...onText,
    type: z.enum(['contains_any', 'contains_all']),
    values: z.array(filled).min(1, 'it is empty'),
  }),
  z.object({
    ...onText,
    type: z.literal('regex'),
    pattern: filled,
    flags: z.string().default(''),
    count,
  }),
  z.object({
    ...onText,
    type: z.enum(['is_json', 'contains_json']),
    schema: z.unknown().optional(),
  }),
  z
    .object({
      ...onText,
      type: z.literal('length'),
      min: count,
      max: count,
      unit: z.enum(LENGTH_UNITS).default('characters'),
    })
    .refine(({ min, max }) => (min ?? max) !== undefined, 'it needs a min or a max')
    .refine(({ min = 0, max = Infinity }) => min <= max, 'its min is above its max'),
]);

const onFile = { ...common, negate: flag, path: workPath };
const onContent = {
  ...onFile,
  ignore_case: flag,
  pattern: filled.optional(),
  flags: z.string().default(''),
};
const call = z.object({ tool: filled, input_match: words.optional() });
const step = z.preprocess((given) => (typeof given === 'string' ? { tool: given } : given), call);

/** Checks that are a pure function of what an agent did. */
const workCheck = z.discriminatedUnion('type', [
  z.object({ ...onContent, type: z.literal('file_exists'), created: z.boolean().optional() }),
  z.object({ ...onFile, type: z.literal('dir_exists') }),
  z
    .object({ ...onContent, type: z.literal('file_contains'), value: filled.optional() })
    .refine(
      ({ value, pattern }) => (value === undefined) !== (pattern === undefined),
      'it needs either a value or a pattern',
    ),
  call
    .extend({ ...common, type: z.literal('tool_used'), negate: flag, min: count, max: count })
    .refine(({ min = 0, max = Infinity }) => min <= max, 'its min is above its max'),
  z.object({ ...common, type: z.literal('tool_order'), before: step, after: step }),
]);

const script = z.string().regex(/\S/, 'it is blank');
const limits = {
  ...common,
  timeout_seconds: BOUNDED.seconds.default(10),
  memory_mb: BOUNDED.megabytes.default(512),
};

const testFiles = z
  .array(z.object({ path: scratchPath, content: z.string('the file could not be read') }))
  .default([]);

export const SCRIPT_LANGUAGES = ['javascript', 'python'] as const;

/** Checks that run the answer's code, a command in an agent's folder, or a script on the answer. */
export const executableCheck = z.discriminatedUnion('type', [
  z.object({
    ...limits,
    type: z.enum(['python_tests', 'javascript_tests']),
    code: script,
    entry_point: z.string().optional(),
  }),
  z.object({
    ...limits,
    type: z.literal('command'),
    command: script,
    answer_file: scratchPath.optional(),
    files: testFiles,
  }),
  z.object({
    ...limits,
    type: z.literal('command_succeeds'),
    command: script,
    files: testFiles,
    restore: z.array(workPath).optional(),
    remove: z.array(workPath).optional(),
  }),
  z.object({
    ...limits,
    type: z.literal('script'),
    language: z.enum(SCRIPT_LANGUAGES),
    code: script,
    files: testFiles,
    negate: flag,
    threshold: z.number().optional(),
    vars: z.unknown().optional(),
    config: z.unknown().optional(),
  }),
]);

const assertion = z.object({ ...common, type: z.literal('assertion'), text: script, target });

/** A check that can be run, with its defaults filled in. */
export const runnableCheck = z.discriminatedUnion('type', [
  assertion,
  textCheck,
  workCheck,
  executableCheck,
]);

export type TextCheck = z.infer<typeof textCheck>;
export type ExecutableCheck = z.infer<typeof executableCheck>;
export type CommandCheck = Extract<ExecutableCheck, { command: string }>;
export type ScriptCheck = Extract<ExecutableCheck, { type: 'script' }>;
export type WorkCheck = z.infer<typeof workCheck>;
export type CallPattern = z.infer<typeof call>;
export type CheckTarget = NonNullable<z.infer<typeof target>>;
export type RunnableCheck = z.infer<typeof runnableCheck>;

/** Who decides a check of each type: the judge, a function of the text or of an agent's work, or a run of the code. */
export const CHECK_KINDS = {
  assertion: 'judge',
  equals: 'text',
  contains: 'text',
  contains_any: 'text',
  contains_all: 'text',
  starts_with: 'text',
  regex: 'text',
  is_json: 'text',
  contains_json: 'text',
  length: 'text',
  python_tests: 'code',
  javascript_tests: 'code',
  command: 'code',
  file_exists: 'work',
  dir_exists: 'work',
  file_contains: 'work',
  tool_used: 'work',
  tool_order: 'work',
  command_succeeds: 'code',
  script: 'code',
} as const satisfies Record<RunnableCheck['type'], string>;

export function isTextCheck<T extends RunnableCheck>(check: T): check is T & TextCheck {
  return CHECK_KINDS[check.type] === 'text';
}

export function isExecutable<T extends RunnableCheck>(check: T): check is T & ExecutableCheck {
  return CHECK_KINDS[check.type] === 'code';
}

/** A script runs too, but only to look at the answer's text. */
export function testsCode<T extends RunnableCheck>(check: T): check is T & ExecutableCheck {
  return isExecutable(check) && check.type !== 'script';
}

export function isWorkCheck<T extends RunnableCheck>(check: T): check is T & WorkCheck {
  return CHECK_KINDS[check.type] === 'work';
}

export function isCommand(check: ExecutableCheck): check is CommandCheck {
  return 'command' in check;
}

/** How a run of the answer's code ended. Only `passed` passes. */
export const RUN_OUTCOMES = [
  'passed',
  'failed',
  'no_code',
  'time_limit',
  'memory_limit',
  'output_limit',
  'write_blocked',
  'network_blocked',
] as const;
export type CodeOutcome = (typeof RUN_OUTCOMES)[number];
