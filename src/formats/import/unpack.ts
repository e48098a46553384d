import { Gunzip, Unzip, UnzipInflate } from '../../base/lazy/office';
import { SizeAllowance } from './limits';
import { Refusal } from './notes';

/** Deflate grows about a thousandfold at most, so a bomb is stopped within 16 MB of the limit. */
const CHUNK = 16 * 1024;
const MAX_ENTRIES = 10_000;

export function gunzip(bytes: Buffer): Buffer {
  const allowance = new SizeAllowance('once unpacked');
  const parts: Uint8Array[] = [];
  const stream = new Gunzip((part) => {
    allowance.spend(part.length);
    parts.push(part);
  });
  feed(stream, bytes, 'gzip');
  return Buffer.concat(parts);
}

/** The wanted entries of a zip. Sizes are counted as they come, since its headers can lie. */
export function unzip(bytes: Buffer, wanted: RegExp): Record<string, Buffer> {
  const allowance = new SizeAllowance('once unpacked');
  const entries: [string, Uint8Array[]][] = [];
  const stream = new Unzip((file) => {
    const parts: Uint8Array[] = [];
    if (!wanted.test(file.name)) return;
    if (entries.push([file.name, parts]) > MAX_ENTRIES) throw new Refusal('it has too many parts');
    file.ondata = (failure, part) => {
      if (failure) throw failure;
      allowance.spend(part.length);
      parts.push(part);
    };
    file.start();
  });
  stream.register(UnzipInflate);
  feed(stream, bytes, 'zip');
  return Object.fromEntries(entries.map(([name, parts]) => [name, Buffer.concat(parts)]));
}

function feed(stream: Gunzip | Unzip, bytes: Buffer, format: string): void {
  try {
    for (let at = 0; at < bytes.length; at += CHUNK) {
      stream.push(bytes.subarray(at, at + CHUNK), at + CHUNK >= bytes.length);
    }
  } catch (thrown) {
    throw thrown instanceof Refusal ? thrown : new Refusal(`it is a damaged ${format} file`);
  }
}
