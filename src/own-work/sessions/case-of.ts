import { t } from '../../base/l10n';
import { containsQuote, isBlank, oneLine } from '../../base/text';
import { groupBy, isRecord, tryJson, unique } from '../../base/values';
import { type Mock, testCase, type TestCase } from '../../formats/case';
import { escapeRegExp } from '../../formats/checks/patterns';
import type { SessionExcerpt } from './excerpt';
import type { RebuiltCase } from './prompt';

export const caseIdOf = ({ id }: Pick<SessionExcerpt, 'id'>): string => `session-${id}`;

/** The case that a model's reply describes, or why there is none. Files and replies of tools come from the excerpt, never from the model. */
export function caseOf(excerpt: SessionExcerpt, rebuilt: RebuiltCase): TestCase | string {
  const { input, user_brief: brief, expected_output, needed_files } = rebuilt;
  if (!rebuilt.can_be_rebuilt || isBlank(input))
    return (
      oneLine(rebuilt.missing, 300) ||
      t`The request makes no sense without the rest of its session.`
    );
  if (repeatsOldAnswer(excerpt, `${input}\n${brief}`))
    return t`The case that was written gave away the old answer.`;
  const { repo, files, after } = excerpt;
  const lost = files.find(({ path, state }) => state === 'lost' && needed_files.includes(path));
  if (lost) return t`It needs ${lost.path}, which the transcript does not hold whole.`;

  const saidLater = after.map(({ user }) => user).join('\n');
  const corrections = rebuilt.corrections.filter(
    ({ quote }) => !isBlank(quote) && containsQuote(saidLater, quote),
  );
  const assertions = unique([
    ...corrections.map(({ assertion }) => assertion),
    ...rebuilt.assertions,
  ]);
  // In a repository, such a file is a change that had not been committed.
  const attached = files.filter(
    ({ path, state }) => state === 'recorded' && (repo ?? needed_files.includes(path)),
  );
  const mocks = standInsOf(excerpt);
  return testCase.parse({
    id: caseIdOf(excerpt),
    name: oneLine(rebuilt.name, 60),
    description: [
      t`From your session of ${excerpt.day}.`,
      ...corrections.map(({ quote }) => t`You corrected Claude: "${oneLine(quote)}"`),
    ].join(' '),
    input,
    expected_output,
    checks: assertions
      .filter((text) => !isBlank(text))
      .map((text) => ({ type: 'assertion', text })),
    files: attached.map(({ path, content }) => ({ path, content })),
    ...(!isBlank(brief) && { user: { brief } }),
    ...(repo && { repo }),
    ...(mocks.length > 0 && { mocks }),
  });
}

/** So many letters in a row are no coincidence. */
const COPIED = 40;

/** Whether the text holds a stretch of the old answer that the user had not been able to see or say before. */
function repeatsOldAnswer(
  { asked, before, answers, files, after }: SessionExcerpt,
  text: string,
): boolean {
  const letters = (words: string): string => words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
  const known = [
    ...before.flatMap(({ user, claude }) => [user, claude]),
    ...[asked, ...after].map(({ user }) => user),
    ...answers,
    ...files.map(({ path }) => path),
  ];
  const [old, written, fair] = [letters(asked.claude), letters(text), letters(known.join('\n'))];
  return Array.from({ length: Math.max(0, old.length - COPIED + 1) }, (_, at) =>
    old.slice(at, at + COPIED),
  ).some((stretch) => written.includes(stretch) && !fair.includes(stretch));
}

/** A tool that was called once answers any call. Else each reply goes by the values that set its call apart. */
function standInsOf({ mcpCalls }: SessionExcerpt): Mock[] {
  const replied = mcpCalls.filter(({ reply }) => reply !== undefined);
  return groupBy(replied, ({ server, tool }) => `${server} ${tool}`).flatMap((calls) => {
    const inputs = calls
      .map(({ input }) => tryJson(input))
      .map((one) => (isRecord(one) ? one : {}));
    // Without a schema, an agent could not know what the arguments are called.
    const properties = Object.fromEntries(inputs.flatMap(Object.keys).map((key) => [key, {}]));
    return calls
      .map(({ server, tool, reply, isError }, index) => {
        const telling = Object.entries(inputs[index] ?? {})
          .filter(([key, value]) =>
            inputs.some((other) => JSON.stringify(other[key]) !== JSON.stringify(value)),
          )
          .map(
            ([key, value]) =>
              `(?=.*${escapeRegExp(JSON.stringify(key))}:"?${escapeRegExp(JSON.stringify(value).replace(/^"|"$/g, ''))}"?[,}])`,
          );
        return {
          ...{ server, tool, reply, input_schema: { type: 'object', properties } },
          ...(telling.length > 0 && { when: `^${telling.join('')}` }),
          ...(isError && { error: true }),
        };
      })
      .sort((a, b) => (b.when?.length ?? 0) - (a.when?.length ?? 0));
  });
}
