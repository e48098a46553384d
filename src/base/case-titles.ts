import { oneLine } from './text';
import { groupBy } from './values';

type Named = Record<'id' | 'name' | 'input', string>;

const LONGEST = 80;
/** About as much of a title as a column shows. */
const SEEN = 32;
const MOST_READ = 4000;
/** An id that only counts or hashes: "7", "case_001", "refunds/case_001_2", "3f9a61c0". */
const MEANINGLESS =
  /^((.*\/case|case|test|eval|query|row|item)?[\s#_-]*\d[\d._-]*|(?=.*\d)[\da-f-]{8,})$/i;
/** An author's own short code, such as "TC-12", which they may know the case by. */
const CODE = /^[a-z]{1,3}[_-]?\d+$/i;

function isUnnamed({ id, name }: Named): boolean {
  return (!name || name === id) && (!id || MEANINGLESS.test(id) || CODE.test(id));
}

/**
 * What each case is called on screen: its name, or else the start of its input. Inputs that begin
 * alike, as from a template, are shown from where they differ.
 */
export function caseTitles(cases: readonly Named[]): string[] {
  const titles = cases.map(({ id, name }) => oneLine(name || id, Infinity));
  const unnamed = cases.flatMap((one, index) =>
    isUnnamed(one)
      ? { index, id: one.id, text: oneLine(one.input.slice(0, MOST_READ), Infinity) }
      : [],
  );
  for (const alike of groupBy(unnamed, ({ text }) => text.slice(0, SEEN))) {
    const from = sharedStart(alike.map(({ text }) => text));
    for (const { index, id, text } of alike) {
      const shown = from ? `…${text.slice(from)}` : text;
      const needsId = id && (!MEANINGLESS.test(id) || from === undefined);
      if (text) titles[index] = oneLine(needsId ? `${id}: ${shown}` : shown, LONGEST);
    }
  }
  return titles;
}

/** How much of their start can be left out, up to a word. Undefined when only an id tells them apart. */
function sharedStart([first = '', ...others]: string[]): number | undefined {
  if (others.length === 0) return 0;
  if (others.every((other) => other === first)) return undefined;
  let length = 0;
  while (others.every((other) => other[length] === first[length])) length++;
  const word = first.lastIndexOf(' ', length - 2) + 1;
  // Chinese has no spaces, and half a character must not be left.
  return length - word < SEEN / 2 ? word : first.slice(0, length).replace(/\p{Cs}$/u, '').length;
}

/** For where the id is needed too: to type it into a command, or to tell tests apart. */
export function titleWithId({ id, name, title }: Record<'id' | 'name' | 'title', string>): string {
  if (title === oneLine(name, Infinity)) return name;
  return title.startsWith(`${id}: `) ? title : `${id}: ${title}`;
}
