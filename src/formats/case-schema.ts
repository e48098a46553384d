import { z } from '../base/zod';
import { attachment, CATEGORIES, check, sourceSkill, surroundings, testCase } from './case';
import { BOUNDED, CHECK_KINDS, LENGTH_UNITS, SCRIPT_LANGUAGES, TARGETS } from './checks/kinds';
import { MAX_CASES } from './import/limits';
import { MAX_DIMENSIONS, MAX_POINTS, rubricWeight } from './rubric';

const text = (description: string): z.ZodString => z.string().describe(description);
const flag = (description: string): z.ZodBoolean => z.boolean().describe(description);
const count = (description: string): z.ZodInt => z.int().min(0).describe(description);
const from = text(
  'Where the file or folder is kept, when the agent is to find it at another path.',
);
const files = z.array(z.union([z.string(), attachment.extend({ from: from.optional() })]));
const step = z.union([
  z.string(),
  z.looseObject({ tool: z.string(), input_match: z.string().optional() }),
]);

/** Other tools' types are read too, so ours are offered and not demanded. */
const writtenCheck = check
  .extend({
    type: z.string().meta({ ...check.shape.type.meta(), examples: Object.keys(CHECK_KINDS) }),
    weight: BOUNDED.weight.describe(
      "How much it counts beside the case's other checks. 1 by default.",
    ),
    unrun: text('Why the check is kept and not run. Remove this to have it run.'),
    required: flag('An answer that fails it scores 0.'),
    negate: flag(
      'For checks on the text, on files and tool_used: passes when it would otherwise fail.',
    ),
    ignore_case: flag(
      "For checks on the text or on a file's content: upper and lower case are the same.",
    ),
    value: z
      .unknown()
      .describe(
        'equals, contains, starts_with, file_contains: the text to compare. For equals, any JSON.',
      ),
    values: z
      .array(z.union([z.string(), z.number(), z.boolean()]))
      .min(1)
      .describe('contains_any, contains_all: the texts to look for.'),
    pattern: text(
      'regex: a regular expression that must match somewhere in the answer. file_exists, file_contains: in the file.',
    ),
    flags: text('The flags of the pattern, such as "m" or "s".'),
    count: count('regex: exactly how many times it must match.'),
    schema: z
      .union([z.looseObject({}), z.string()])
      .describe('is_json, contains_json: a JSON Schema that the JSON must fit.'),
    min: count(
      'length: the least that the answer may have. tool_used: the fewest calls, 1 by default.',
    ),
    max: count(
      'length: the most that the answer may have. tool_used: the most calls; 0 forbids even trying.',
    ),
    unit: z.enum(LENGTH_UNITS).describe('length: what is counted. Characters by default.'),
    code: text(
      "python_tests, javascript_tests: the tests, which run after the answer's code. script: an expression or a function's body, which is given `output`.",
    ),
    language: z
      .string()
      .meta({ description: 'script: its language.', examples: [...SCRIPT_LANGUAGES] }),
    threshold: z
      .number()
      .describe('script: the least number that passes. By default, any above 0.'),
    vars: z.looseObject({}).describe('script: what it finds in `context.vars`.'),
    config: z.looseObject({}).describe('script: what it finds in `context.config`.'),
    entry_point: text('python_tests, javascript_tests: the function that the answer must define.'),
    command: text(
      'command, and in agent mode command_succeeds: a command line, which passes when it exits with 0.',
    ),
    answer_file: text("command: the file that the answer's code is written to."),
    files: files.describe(
      'command, command_succeeds: test files that are added to the folder. The model never sees them.',
    ),
    restore: z
      .array(z.string())
      .describe(
        'Agent mode. command_succeeds: paths or globs. Whatever the agent changed, added or deleted there is undone before the command runs.',
      ),
    remove: z
      .array(z.string())
      .describe('Agent mode. command_succeeds: files that are deleted before the command runs.'),
    path: text(
      "Agent mode. file_exists, dir_exists, file_contains: a path or a glob in the agent's folder.",
    ),
    created: flag(
      'Agent mode. file_exists: only files that the agent added count. The default for a glob with no pattern.',
    ),
    tool: text('Agent mode. tool_used: the name of a tool, such as "Bash".'),
    input_match: text("Agent mode. tool_used: a regular expression for the call's input, as JSON."),
    before: step.describe('Agent mode. tool_order: the tool that must be called first.'),
    after: step.describe('Agent mode. tool_order: the tool that must be called later.'),
    target: z
      .union([z.enum(TARGETS), z.looseObject({ source: z.literal('file'), path: z.string() })])
      .describe(
        'Agent mode. For assertions and checks on the text: look at the tool calls ("trace"), the calls to stand-ins ("mock_calls"), the paths of new files ("files") or one file, and not at the answer.',
      ),
    timeout_seconds: BOUNDED.seconds.describe(
      'For checks that run code: the time limit. 10 by default.',
    ),
    memory_mb: BOUNDED.megabytes.describe(
      'For checks that run code: the memory limit. 512 by default.',
    ),
  })
  .partial();

const points = z.int().min(1).max(MAX_POINTS);
const level = z.looseObject({
  from: z.int().min(0).max(MAX_POINTS).describe('Its lowest score. It runs up to the level above.'),
  meaning: text('What an answer at this level looks like.'),
});
const dimension = z.looseObject({
  name: text('What reports call it.').optional(),
  key: text('Names it in results. By default it is made from the name.').optional(),
  max: points.describe('Its highest score, and so its share of the rubric.'),
  description: text('What the judge looks at.').optional(),
  levels: z
    .union([z.array(level), z.record(z.string(), z.string())])
    .optional()
    .describe(
      'What the scores mean: a list, or a map such as {"8-10": "…", "0-7": "…"}. The lowest starts at 0.',
    ),
});
const ownRubric = z.looseObject({
  name: text('What reports call it.').optional(),
  drafted_from: text('The skill that a model drafted it from.').optional(),
  dimensions: z
    .union([
      z.array(dimension).min(1).max(MAX_DIMENSIONS),
      z.record(z.string(), z.union([dimension, points])),
    ])
    .describe('What the judge scores: a list, or a map by name. The maxima need not total 100.'),
});

/** The JSON Schema of a cases.json as a person writes it, which is looser than a stored one. */
export function casesJsonSchema(): object {
  const { shape } = testCase;
  const checkList = z.array(z.union([z.string(), writtenCheck]));
  const written = testCase
    .extend({
      id: z.union([z.string(), z.number()]).meta({ ...shape.id.meta() }),
      category: z.enum(CATEGORIES).meta({ ...shape.category.meta() }),
      assertions: checkList.describe('What a good answer does: one plain statement each.'),
      checks: checkList.meta({ ...shape.checks.meta() }),
      files: files.meta({ ...shape.files.meta() }),
      ...surroundings.shape,
      setup: z
        .union([z.string(), z.looseObject({ command: z.string() })])
        .describe('A command that prepares the folder before the agent starts.'),
    })
    .partial()
    .extend({ input: shape.input });
  const file = z.looseObject({
    name: text("The baseline's name in the library.").optional(),
    description: text('What the baseline tests.').optional(),
    rubric: z
      .union([z.enum(['code', 'general', 'none', 'auto']), ownRubric])
      .optional()
      .describe(
        'What the judge scores by: a built-in rubric, "none" for checks only, or your own. By default it is chosen from the cases.',
      ),
    rubric_weight: rubricWeight
      .optional()
      .describe(
        "How much the rubric counts beside the weights of a case's checks. By default, as much as all of them together.",
      ),
    source_skill: sourceSkill.optional(),
    cases: z.array(written).min(1).max(MAX_CASES).describe('The test cases.'),
  });
  return z.toJSONSchema(file, { target: 'draft-7', io: 'input' });
}
