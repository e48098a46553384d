import { hashOf } from '../base/hash';
import { estimateTokens } from '../base/text';
import { z } from '../base/zod';
import { Notebook } from '../memory/notebook';
import { indexWithin, type Note, NOTE_TYPES, relevantTo } from '../memory/notes';
import { tryLock } from '../workspace/lock';
import type { Workspace } from '../workspace/workspace';

const [INDEX_TOKENS, NOTES_TOKENS] = [1500, 3000];
const MOST_RECALLED = 8;
export const MOST_KEPT = 3;
const LONGEST_NOTE = 2000;

/** As a stage returns them. */
export const newNotes = z.array(
  z.object({
    name: z.string(),
    description: z.string(),
    type: z.enum(NOTE_TYPES),
    body: z.string(),
  }),
);

export interface RecalledNotes {
  index: string;
  notes: string;
}

const notebookOf = (workspace: Workspace): Notebook =>
  new Notebook(workspace.path('memory'), 'What the tasks have taught');

/** The index, and in full the notes that bear on this text. Those on the user bear on all. */
export function recall(notes: readonly Note[], text: string): RecalledNotes {
  const onUser = notes.filter(({ type }) => type === 'user');
  const others = relevantTo(
    notes.filter(({ type }) => type !== 'user'),
    text,
    MOST_RECALLED,
  );
  let room = NOTES_TOKENS;
  const fitting = [...others, ...onUser].flatMap(({ name, type, body }) => {
    const entry = `## ${name} (${type})\n${body}`;
    if (estimateTokens(entry) > room) return [];
    room -= estimateTokens(entry);
    return entry;
  });
  const named = notes.map((note) => ({ ...note, summary: `${note.name}: ${note.summary}` }));
  return { index: indexWithin(named, INDEX_TOKENS), notes: fitting.join('\n\n') };
}

export const readNotes = (workspace: Workspace): Promise<Note[]> => notebookOf(workspace).read();

export async function keepNotes(
  workspace: Workspace,
  notes: z.infer<typeof newNotes>,
): Promise<void> {
  const kept = notes.filter(({ body }) => body.trim()).slice(0, MOST_KEPT);
  if (kept.length === 0) return;
  // Two tasks would each rewrite the index.
  const lock = await tryLock(workspace, 'memory', 10_000);
  try {
    for (const { name, description, type, body } of kept)
      await notebookOf(workspace).write({
        name: fileName(name),
        type,
        summary: description,
        body: body.slice(0, LONGEST_NOTE),
      });
  } finally {
    await lock?.release();
  }
}

/** Never that of the index, nor one that Windows keeps for a device. */
function fileName(name: string): string {
  const slug = (name.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-').slice(0, 60);
  return /^(|memory|con|prn|aux|nul|com\d|lpt\d)$/.test(slug) || /\P{ASCII}/u.test(name)
    ? `note-${hashOf(name).slice(0, 8)}`
    : slug;
}
