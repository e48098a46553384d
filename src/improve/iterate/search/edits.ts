import { oneLine } from '../../../base/text';
import { z } from '../../../base/zod';

/** The diagnosis comes first, so that the edits follow from it. */
const proposalShape = z.object({
  diagnosis: z.string(),
  edits: z.array(z.object({ old: z.string(), new: z.string() })),
  summary: z.string(),
});
export type Proposal = z.infer<typeof proposalShape>;
export type TextEdit = Proposal['edits'][number];

/** A reply whose edits do not fit the text is asked for again. */
export function proposalFor(text: string): z.ZodType<Proposal> {
  return proposalShape.superRefine(({ edits }, context) => {
    const edited = applyEdits(text, edits);
    if ('problem' in edited) context.addIssue({ code: 'custom', message: edited.problem });
  });
}

/** Each edit replaces words that stand once in the text, or with none adds to its end. */
export function applyEdits(
  original: string,
  edits: readonly TextEdit[],
): { text: string } | { problem: string } {
  let text = original;
  for (const edit of edits) {
    const [old, fresh] = [edit.old.trim(), edit.new.replace(/\r\n?/g, '\n')];
    if (old === '') {
      text = `${text.trimEnd()}\n${fresh.trimEnd()}`;
      continue;
    }
    const [match, ...others] = placesOf(old, text);
    if (!match || others.length > 0) {
      const fault = match ? 'stands more than once in the text' : 'is not in the text';
      return { problem: `"${oneLine(old, 80)}" ${fault}` };
    }
    const [before, after] = [text.slice(0, match.start), text.slice(match.end)];
    text = fresh.trim() ? before + fresh.trim() + after : closeUp(before, after);
  }
  return { text: text.trim() };
}

/** Models seldom copy the space between words exactly. */
function placesOf(words: string, text: string): { start: number; end: number }[] {
  const pattern = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+');
  return [...text.matchAll(new RegExp(pattern, 'g'))].map(({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
  }));
}

/** Joins what stood around a deletion, with the wider of the two breaks. */
function closeUp(before: string, after: string): string {
  const [head, tail] = [before.trimEnd(), after.trimStart()];
  const [left, right] = [before.slice(head.length), after.slice(0, after.length - tail.length)];
  return head + (left.split('\n').length > right.split('\n').length ? left : right) + tail;
}
