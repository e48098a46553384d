// Attached files as they are stored: each once, under the hash of its content, as git stores them.
import { createHash } from 'node:crypto';
import { memoised } from '../base/memo';
import { sum } from '../base/values';
import type { Attachment, TestCase } from './case';
import { MAX_BYTES } from './import/limits';

/** Up to this size, attached files stay in their cases, where they can be read and edited. */
const MOST_INLINE = 256 * 1024;
/** A smaller file or listing would take more room as a file of its own. */
const LEAST_PACKED = 2048;

/** A file's content, or a folder's listing, as JSON on one line: git then has no line end to change. */
export interface Pack {
  hash: string;
  json: string;
}

/** `files` name their `packs` by hash, as `stored`. */
interface Packed {
  files: Attachment[];
  packs: Pack[];
}

export const packHash = (json: string): string => createHash('sha256').update(json).digest('hex');

export function sizeOf({ content = '', base64 = '' }: Attachment): number {
  return content.length + base64.length;
}

/** What the attached files would take if each case held its own copy. */
export function attachedSize(cases: readonly Pick<TestCase, 'files'>[]): number {
  return sum(cases.map(({ files }) => sum(files.map(sizeOf))));
}

/** The cases as they are stored, and the packs that they name. */
export function packCases(cases: TestCase[]): { cases: TestCase[]; packs: Pack[] } {
  if (attachedSize(cases) <= MOST_INLINE) return { cases, packs: [] };
  const packs = new Set<Pack>();
  const packed = cases.map((one) => {
    const own = packFiles(one.files);
    for (const pack of own.packs) packs.add(pack);
    return { ...one, files: own.files };
  });
  return { cases: packed, packs: [...packs] };
}

/** Stands for these files in a hash, at a cost that does not grow with the cases that share them. */
export function filesKey(files: readonly Attachment[]): readonly Attachment[] {
  return sum(files.map(sizeOf)) <= MOST_INLINE ? files : packFiles(files).files;
}

/** The files all lie in `folder`. Their order is kept, since a prompt has them in that order. */
function packFiles(files: readonly Attachment[], folder = ''): Packed {
  const parts: Packed[] = [];
  for (let start = 0, first = files[0]; first; first = files[start]) {
    const inner = first.path.slice(0, first.path.indexOf('/', folder.length) + 1);
    let end = start + 1;
    while (inner && files[end]?.path.startsWith(inner)) end += 1;
    parts.push(
      end - start > 1 ? packFolder(first, files.slice(start, end), inner) : packFile(first),
    );
    start = end;
  }
  return { files: parts.flatMap((one) => one.files), packs: parts.flatMap((one) => one.packs) };
}

const packFile = memoised(({ path, content, base64, ...rest }: Attachment): Packed => {
  const file = { path, content, base64, ...rest };
  if (sizeOf(file) < LEAST_PACKED) return { files: [file], packs: [] };
  const pack = packOf(JSON.stringify({ content, base64 }));
  return { files: [{ path, ...rest, stored: pack.hash }], packs: [pack] };
});

/** The folders that start with this file, as they were last packed. Cases share the very same objects. */
const foldersFrom = memoised<Attachment, Map<string, { of: Attachment[]; packed: Packed }>>(
  () => new Map(),
);

function packFolder(first: Attachment, files: Attachment[], path: string): Packed {
  const known = foldersFrom(first).get(path);
  if (known?.of.length === files.length && known.of.every((one, at) => one === files[at]))
    return known.packed;
  let packed = packFiles(files, path);
  const listing = JSON.stringify(packed.files);
  if (listing.length >= LEAST_PACKED) {
    const pack = packOf(listing);
    packed = { files: [{ path, stored: pack.hash }], packs: [...packed.packs, pack] };
  }
  foldersFrom(first).set(path, { of: files, packed });
  return packed;
}

const packOf = (json: string): Pack => ({ hash: packHash(json), json });

/** The cases with their files, or as they are stored when no JSON text could hold all the copies. */
export function casesForJson(cases: TestCase[]): TestCase[] {
  return attachedSize(cases) > MAX_BYTES ? packCases(cases).cases : cases;
}
