import { z } from '../base/zod';
import type { RubricChoice } from './rubric';

export const CATEGORIES = ['standard', 'boundary', 'exception'] as const;
export const CRITERIA = ['outcome', 'convention'] as const;

/** A check as it is stored, sound or not. `checks/kinds.ts` has the fields of each type that is run. */
export const check = z.looseObject({
  type: z
    .string()
    .describe(
      '"assertion" goes to the judge; the other offered types test the answer\'s text, run its code, or in agent mode test the agent\'s work. Any other is kept, and not run.',
    ),
  text: z
    .string()
    .optional()
    .describe(
      'What a good answer does, in plain language. For other types than "assertion", a label for reports.',
    ),
  criterion: z
    .enum(CRITERIA)
    .optional()
    .describe('"outcome" is what any user would want. "convention" is a rule of one skill.'),
});

/** A file that comes with a case. It has no content when it is missing or is not text. */
export const attachment = z.looseObject({
  path: z.string().describe("A file or folder, from the baseline's own folder."),
  content: z.string().optional().describe("The file's text. Without it, the path is read."),
  base64: z
    .string()
    .optional()
    .describe('The bytes of a file that is not text. Prompt mode gives the model only images.'),
});

const turn = z.looseObject({ role: z.enum(['user', 'assistant']), content: z.string() });

const simulatedUser = z.looseObject({
  brief: z.string().describe('What the user knows and wants.'),
  max_turns: z
    .int()
    .min(1)
    .optional()
    .describe('How often the user replies at most. 6 by default.'),
});

const repository = z.looseObject({
  path: z.string().optional().describe("Where the repository is, from the baseline's own folder."),
  commit: z.string().optional().describe('A commit, a tag or a branch. HEAD by default.'),
  commits: z
    .array(
      z.looseObject({
        message: z.string(),
        branch: z.string().optional().describe('Starts this branch, or goes on with it.'),
        files: z.array(z.looseObject({ path: z.string(), content: z.string() })),
      }),
    )
    .optional()
    .describe('In place of "path": the history of a made-up repository, the oldest first.'),
});

const mock = z.looseObject({
  server: z
    .string()
    .optional()
    .describe(
      'The MCP server that it stands in for, with "tool". Alone, it says that the case needs the server.',
    ),
  tool: z.string().optional(),
  command: z.string().optional().describe('The program that it stands in for, such as "gh".'),
  when: z.string().optional().describe('A regular expression for the arguments that it answers.'),
  expect: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      "By path in a tool's input: the type, value, list of values or /pattern/ that it must have.",
    ),
  reply: z.string().optional().describe("{{input.id}} stands for that part of a tool's input."),
  description: z.string().optional(),
  input_schema: z.looseObject({}).optional(),
  error: z.boolean().optional().describe("The reply is the tool's error."),
  exit: z.int().optional().describe("The command's exit code."),
});

/** What a case asks for besides one message and its files. */
export const surroundings = z
  .object({
    history: z.array(turn).describe('The turns that came before the input.'),
    turns: z.array(z.string()).describe('Follow-up messages, sent one after each reply.'),
    user: simulatedUser.describe('A simulated user, who answers questions from a brief.'),
    repo: repository.describe('The folder is this repository, as it was at the commit.'),
    setup: z.string().describe('A command that prepares the folder before the agent starts.'),
    mocks: z.array(mock).describe('Stand-ins for MCP tools and for commands.'),
    network: z.array(z.string()).describe('The hosts that the agent may reach.'),
  })
  .partial();

const around = surroundings.shape;

export const testCase = z.looseObject({
  id: z.string().describe('Names the case in results.'),
  name: z.string().default('').describe('A short title.'),
  category: z
    .enum(CATEGORIES)
    .catch('standard')
    .describe('An everyday request, one at the edge of the task, or a faulty one.'),
  input: z
    .string()
    .regex(/\S/, 'the input is blank')
    .describe('The request, sent to the model exactly as written.'),
  expected_output: z
    .string()
    .default('')
    .describe('A good answer, or the marks of one. Only the judge sees it.'),
  description: z.string().default('').describe('What the case is there to test.'),
  checks: z
    .array(check)
    .default([])
    .describe('What the answer is checked for. Each check counts in the score by its weight.'),
  files: z
    .array(attachment)
    .default([])
    .describe("Files that are added after the input, or in agent mode put in the agent's folder."),
  should_trigger: z
    .boolean()
    .optional()
    .describe('Whether this request should make the model load the skill.'),
  screened_from: z
    .int()
    .min(1)
    .optional()
    .catch(undefined)
    .describe(
      'Set on a generated case that was kept because Claude failed it with no skill: how many were tried.',
    ),
  passed_screening: z
    .boolean()
    .optional()
    .catch(undefined)
    .describe(
      'Set on a generated case that Claude passed with no skill, and that was kept for want of harder ones.',
    ),
  // A stored case may have a key of one of these names that means something else, and must still open.
  history: around.history.catch(undefined),
  turns: around.turns.catch(undefined),
  user: around.user.catch(undefined),
  repo: around.repo.catch(undefined),
  setup: around.setup.catch(undefined),
  mocks: around.mocks.catch(undefined),
  network: around.network.catch(undefined),
});

export const sourceSkill = z
  .object({ id: z.string(), name: z.string() })
  .describe('The skill that the cases were generated from.');

export type TestCase = z.infer<typeof testCase>;
export type Surroundings = z.infer<typeof surroundings>;
export type ChatMessage = Pick<z.infer<typeof turn>, 'role' | 'content'>;
export type Mock = z.infer<typeof mock>;
export type Check = z.infer<typeof check>;
export type Attachment = z.infer<typeof attachment>;
export type SourceSkill = z.infer<typeof sourceSkill>;

/** What a file of cases holds, whatever its format. */
export interface BaselineFile {
  name: string;
  description: string;
  rubric?: RubricChoice | undefined;
  rubric_weight?: number | undefined;
  source_skill?: SourceSkill | undefined;
  cases: TestCase[];
}

/** Whether the case holds the file itself, and not only its path. */
export function isHeld({ content, base64 }: Attachment): boolean {
  return (content ?? base64) !== undefined;
}

/** The checks that go to the judge, in the order that it answers them. */
export function assertionsOf({ checks }: TestCase): string[] {
  return checks.flatMap(({ type, text }) => (type === 'assertion' && text ? [text] : []));
}

/** One change to a list of cases. */
export type CaseEdit =
  | { action: 'add'; testCase: TestCase }
  | { action: 'change'; index: number; fields: Partial<TestCase> }
  | { action: 'duplicate' | 'delete'; index: number };
