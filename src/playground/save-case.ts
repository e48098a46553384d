import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { addCaseTo } from '../library/baselines/add-case';
import type { Library } from '../library/library';
import type { ChatRecord } from '../workspace/chats';

/** Makes the last exchange a case, with the reply as its expected answer. It returns what to tell the user. */
export async function saveAsCase(
  library: Library,
  { turns, skill }: ChatRecord,
  baseline?: string,
): Promise<string> {
  const last = turns.at(-1);
  if (!last || last.interrupted)
    throw new AssayError('BAD_USAGE', t`There is no finished exchange to save.`);
  const { meta } = await addCaseTo(library, baseline ?? `${skill?.name ?? 'plain'} chats`, {
    name: oneLine(last.user, 60),
    input: last.user,
    expected_output: last.reply,
  });
  const saved = t`Saved as a case of "${meta.name}" ${meta.version}, with the reply as its expected answer.`;
  return turns.length > 1
    ? `${saved} ${t`A case is one message, so add to it whatever it needs of the earlier turns.`}`
    : saved;
}
