import assert from 'node:assert/strict';
import { speak } from '../../../src/base/l10n';
import { describeIssues, z } from '../../../src/base/zod';
import { readStructured } from '../../../src/claude/structured';
import { program } from '../../../src/terminal/program';
import { readJson, ROOT } from '../../support/files';
import { markedTexts } from '../../support/texts';

const bundle = readJson(ROOT, 'l10n/bundle.l10n.zh-cn.json');
const assay = () => program('claude', () => Promise.resolve());
const commandsOf = (command) => [command, ...command.commands.flatMap(commandsOf)];

const RETIRED =
  /\b((un)?sealed|lifts?|segments?|champions?|variants?|intervals?|controls?|workers?|slots?|fates?|saturated|unexercised)\b/i;
const RETIRED_IN_CHINESE = /封存|冠军|变体|区间|对照组|无技能对照/;
/** What the user types, and phrases in which the word has its everyday meaning. */
const withoutNames = (text) => text.replace(/--[\w-]+|"control"|(version|source) control/gi, '');

describe('one name for each thing', () => {
  it('holds in every marked text', () => {
    assert.deepEqual(
      markedTexts().filter((text) => RETIRED.test(withoutNames(text))),
      [],
    );
  });

  it('holds in Chinese', () => {
    assert.deepEqual(
      Object.values(bundle).filter((text) => RETIRED_IN_CHINESE.test(text)),
      [],
    );
  });

  it('holds in the help, where every command and flag has a description', () => {
    for (const command of commandsOf(assay())) {
      const { options, registeredArguments: args } = command;
      const described = [
        [command.name(), command.description()],
        ...options.map(({ flags, description }) => [flags, description]),
      ];
      for (const [name, text] of described)
        assert.match(text, /^[^(]/, `${command.name()}: ${name}`);
      for (const text of [...described, ...args.map((one) => [one.name(), one.description])].flat())
        assert.doesNotMatch(withoutNames(text), RETIRED);
    }
  });
});

describe('a value that is not allowed', () => {
  afterEach(() => speak({ id: 'en', bundle: {} }));
  const why = (schema, value) =>
    describeIssues(z.object({ field: schema }).safeParse({ field: value }).error);
  const kinds = z.discriminatedUnion('type', [
    z.object({ type: z.literal('a') }),
    z.object({ type: z.literal('b') }),
  ]);
  const CASES = [
    [z.int().min(1), 0, 'field: it must be 1 or more'],
    [z.number().positive(), 0, 'field: it must be more than 0'],
    [z.number().max(100), 101, 'field: it must be 100 or less'],
    [z.number().lt(1), 1, 'field: it must be less than 1'],
    [z.int(), 1.5, 'field: it must be a whole number'],
    [z.number(), NaN, 'field: it must be a number'],
    [z.boolean(), 'yes', 'field: it must be true or false'],
    [z.string(), undefined, 'field: it is missing, and must be text'],
    [z.string().min(1), '', 'field: it must not be empty'],
    [z.string().max(2), 'abc', 'field: it must have at most 2 characters'],
    [z.array(z.int()).min(2), [1], 'field: it must have at least 2 items'],
    [z.array(z.string()), [1], 'field[0]: it must be text'],
    [z.enum(['low', 'high']), 'max', 'field: it must be one of "low", "high"'],
    [kinds, { type: 'c' }, 'field.type: it must be one of "a", "b"'],
    [z.strictObject({}), { extra: 1 }, 'field: these fields are not known: extra'],
    [z.url(), 'here', 'field: it must be a web address, such as https://example.com'],
    [z.string().regex(/^a/), 'b', 'field: it must match the pattern /^a/'],
    [z.union([z.string(), z.int()]), true, 'field: it is in none of the forms that are allowed'],
  ];

  it('is explained with its field and what is allowed, in both languages', () => {
    for (const [schema, value, english] of CASES) assert.equal(why(schema, value), english);
    speak({ id: 'zh-cn', bundle });
    assert.equal(why(z.int().min(1), 0), 'field: 不能小于 1');
    for (const [schema, value] of CASES) assert.match(why(schema, value), /^field\S*: \p{sc=Han}/u);
  });

  it("keeps a schema's own message", () => {
    assert.equal(why(z.string().min(1, 'it is blank'), ''), 'field: it is blank');
  });

  it("is explained to a model in zod's English, whatever the user's language", () => {
    speak({ id: 'zh-cn', bundle });
    const call = { text: '', structured: { score: 0 } };
    const { problem } = readStructured(call, z.object({ score: z.int().min(1) }));
    assert.equal(problem, 'score: Too small: expected number to be >=1');
  });

  it('is explained as a sentence when it is given to a flag', () => {
    assert.throws(
      () => assay().parse(['compare', 'a', '--concurrency', '0'], { from: 'user' }),
      /'--concurrency <n>' argument '0' is invalid\. It must be 1 or more\.$/,
    );
  });
});
