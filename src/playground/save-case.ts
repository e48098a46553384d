import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { isBlank, oneLine, plural } from '../base/text';
import { addCaseTo } from '../library/baselines/add-case';
import type { Library } from '../library/library';
import type { ChatRecord } from '../workspace/chats';

/** Makes the last exchange a case, with the reply as its expected answer and the chat before it as its history. It returns what to tell the user. */
export async function saveAsCase(
  library: Library,
  { turns, skill }: ChatRecord,
  baseline?: string,
): Promise<string> {
  const last = turns.at(-1);
  if (!last || last.interrupted)
    throw new AssayError('BAD_USAGE', t`There is no finished exchange to save.`);
  const earlier = turns.slice(0, -1).filter(({ user, reply }) => !isBlank(user) && !isBlank(reply));
  const history = earlier.flatMap(({ user, reply }) => [
    { role: 'user' as const, content: user },
    { role: 'assistant' as const, content: reply },
  ]);
  const { meta } = await addCaseTo(library, baseline ?? `${skill?.name ?? 'plain'} chats`, {
    name: oneLine(last.user, 60),
    input: last.user,
    expected_output: last.reply,
    ...(history.length > 0 && { history }),
  });
  const saved = t`Saved as a case of "${meta.name}" ${meta.version}, with the reply as its expected answer.`;
  return history.length > 0
    ? `${saved} ${t`The ${plural(history.length, 'message')} before it are its history.`}`
    : saved;
}
