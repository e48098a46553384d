import { createReadStream } from 'node:fs';
import { tryJson } from '../../base/values';

/** A longer line is a pasted file or an image, and parsing it would take several times its size in memory. */
const LONGEST_LINE = 32 * 2 ** 20;
const CHUNK = 2 ** 20;
const NEWLINE = 0x0a;
const decoder = new TextDecoder();

/**
 * Hands on the JSON of each line after the byte `start`, or undefined for one that cannot be read.
 * Gives the byte at which to go on later, since a last line that is cut short may still be being written.
 */
export async function readLines(
  path: string,
  start: number,
  onLine: (value: unknown) => void,
  signal?: AbortSignal,
): Promise<number> {
  let [done, length, pieces] = [start, 0, [] as Buffer[]];
  const add = (piece: Buffer): void => {
    length += piece.length;
    if (length > LONGEST_LINE) pieces = [];
    else pieces.push(piece);
  };
  const parsed = (): unknown =>
    tryJson(decoder.decode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces)));

  const stream = createReadStream(path, { start, highWaterMark: CHUNK });
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    signal?.throwIfAborted();
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      add(chunk.subarray(from, end + 1));
      if (length > '\r\n'.length) onLine(parsed());
      [done, length, pieces] = [done + length, 0, []];
    }
    add(chunk.subarray(from));
  }
  const last = parsed();
  if (last === undefined) return done;
  onLine(last);
  return done + length;
}
