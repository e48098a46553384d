import { listOf, oneLine, printable } from '../../base/text';
import { type FileChange, type FileWrite, writeInWords } from '../../library';
import { confirm } from '../consent';
import { say } from '../output';
import { patchOf } from './text';

/** Shows what would become of the skill in `file`, and returns on a yes, with the files that it deletes. */
export async function confirmWrites(
  { changes, writes }: { changes: FileChange[]; writes: FileWrite[] },
  file: string,
  label: string,
  yes: boolean | undefined,
): Promise<string[]> {
  if (changes.length === 0) return [];
  say(printable(patchOf(changes, 'now', label)));
  for (const write of writes) say(oneLine(writeInWords(write), 1000));
  const deleted = writes.filter(({ action }) => action === 'delete').map(({ name }) => name);
  const also = deleted.length > 0 ? `, and delete ${listOf(deleted)}` : '';
  await confirm(`Write this to ${file}${also}?`, yes);
  return deleted;
}
