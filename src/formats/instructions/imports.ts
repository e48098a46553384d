import { posix } from 'node:path';
import { unique } from '../../base/values';
import { markedLines } from '../markdown';
import { linesOf } from '../skill';

/** How many imports deep Claude Code goes. */
export const MOST_HOPS = 4;

const NOT_PROSE = /(`+).*?\1|<!--.*?-->/g;
const IMPORT = /(?<=^|[\s*_[])@((?:\\ |[^\s\\*\]])+)/g;

/** An `@path` in a text. Lines count from 0. */
export interface InstructionImport {
  /** From the project's root. One that leads out of it starts with `../`, `/` or `~`. */
  path: string;
  line: number;
}

/** What the text at `place` imports. A mention such as `@team` looks the same, and leads to no file. */
export function importsIn(place: string, text: string): InstructionImport[] {
  if (!text.includes('@')) return [];
  return markedLines(linesOf(text).map((line) => line.trimEnd()))
    .filter(({ language }) => language === undefined)
    .flatMap(({ text: words, line }) => {
      const written = [...words.replace(NOT_PROSE, ' ').matchAll(IMPORT)].map(([, path = '']) =>
        path
          .replaceAll('\\ ', ' ')
          .replace(/#.*/, '')
          .replace(/(?<![.,;:!?)])[.,;:!?)]+$/, ''),
      );
      return unique(written.filter(Boolean)).map((path) => ({
        path: /^[~/]/.test(path) ? path : posix.join(posix.dirname(place), path),
        line,
      }));
    });
}

export const leavesProject = (path: string): boolean => /^(\.\.\/|[~/])/.test(path);

/** Those of `files` that the text at `place` leads to, in the order of their imports. */
export function importedFrom(
  place: string,
  content: string,
  files: Record<string, Buffer>,
): Record<string, Buffer> {
  const found = new Map<string, Buffer>();
  const pages = [{ from: place, text: content, hops: 0 }];
  for (const { from, text, hops } of pages) {
    for (const { path } of hops < MOST_HOPS ? importsIn(from, text) : []) {
      const data = Object.hasOwn(files, path) && !found.has(path) ? files[path] : undefined;
      if (!data) continue;
      found.set(path, data);
      pages.push({ from: path, text: data.toString(), hops: hops + 1 });
    }
  }
  return Object.fromEntries(found);
}
