import { stripVTControlCharacters } from 'node:util';
import { printable } from '../../base/text';

const MAX_CHARACTERS = 2000;
/** Frames of Node itself, native ones, and the harness's. */
const NOISE =
  /^ +at (.*[( ])?node:.*\n?|^ +at .*\.assay[/\\]run\.cjs.*\n?|^ *\d+: 0x[\da-f]+ .*\n/gm;

/** The end of what a run printed. `aliases` replace paths of this machine, which may name the user. */
export function excerptOf(
  note: string,
  streams: { stdout: string; stderr: string },
  aliases: readonly (readonly [path: string, alias: string])[],
): string {
  const longestFirst = aliases
    .filter(([path]) => path.length > 1)
    .sort(([a], [b]) => b.length - a.length);
  const clean = (text: string): string => {
    const end = stripVTControlCharacters(text.slice(-10 * MAX_CHARACTERS)).replace(NOISE, '');
    const aliased = longestFirst.reduce(
      (rest, [path, alias]) => rest.replaceAll(`file://${path}`, alias).replaceAll(path, alias),
      end,
    );
    return printable(aliased).trim();
  };
  const [stdout, stderr] = [clean(streams.stdout), clean(streams.stderr)];
  const room = MAX_CHARACTERS - note.length - 2;
  // Test runners explain on stdout, so it keeps a share.
  const errors = shorten(stderr, room - Math.min(stdout.length, room / 4));
  return [note, shorten(stdout, room - errors.length), errors].filter(Boolean).join('\n');
}

/** The code that was run, to be shown with its outcome. */
export function excerptOfCode(code = ''): string | undefined {
  return code.trim() === '' ? undefined : shorten(code.trimEnd(), 10 * MAX_CHARACTERS);
}

function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor(most / 4);
  const ends = `${text.slice(0, head)}\n…\n${text.slice(-Math.floor(most - head - 3))}`;
  return ends.replace(/\p{Cs}/gu, '');
}
