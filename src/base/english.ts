// For prompts and stored texts, which are the same in every language. `text.ts` has these for the user.
import { lazily } from './memo';

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

const and = lazily(() => new Intl.ListFormat('en-GB'));

/** "a, b and c", or "a, b and 5 more" past `most` items. */
export function listOf(items: readonly string[], most = 4): string {
  if (items.length <= most) return and().format(items);
  return and().format([...items.slice(0, most - 1), `${items.length - most + 1} more`]);
}
