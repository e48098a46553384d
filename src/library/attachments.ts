import { posix } from 'node:path';
import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { unique } from '../base/values';
import { z } from '../base/zod';
import { type Attachment, attachment, isHeld, type TestCase } from '../formats/case';
import { MAX_BYTES } from '../formats/import/limits';
import { isBinary } from '../grading/work-files';
import { namesIn, readUserFile, statOf } from '../system/files';
import { allowance, VISIT_BYTES, visibleWithin } from './baseline-files';
import { MB, readIfText } from './source';

const MAX_FOLDER_DEPTH = 5;
/** The rest is for the indents of the stored file, and for later edits. */
const BINARY_SHARE = 0.9;

const testFiles = z.array(attachment);
const COMMANDS = ['command', 'command_succeeds'];

/** Fills in the cases' attachments and the text of their commands' test files, from the first of `roots` that has each. Returns the warnings. */
export async function readAttachments(cases: TestCase[], roots: string[]): Promise<string[]> {
  const spend = allowance(roots[0] ?? '');
  const known = new Map<string, Attachment[]>();
  const origins = new Map<Attachment, string>();

  async function read(path: string, depth: number): Promise<Attachment[]> {
    spend(VISIT_BYTES);
    if (depth > MAX_FOLDER_DEPTH) return [{ path }];
    const places = await Promise.all(roots.map((root) => visibleWithin(root, root, path)));
    const real = places.find(Boolean);
    if (!real) return [{ path }];
    if (!(await statOf(real))?.isDirectory()) {
      const file = { path, content: await readIfText(real) };
      spend(file.content?.length ?? 0);
      origins.set(file, real);
      return [file];
    }
    const found: Attachment[][] = [];
    for (const name of await namesIn(real)) {
      if (name.startsWith('.') || name === 'node_modules') continue;
      found.push(await read(posix.join(path, name), depth + 1));
    }
    return found.flat();
  }

  async function fill(given: readonly Attachment[]): Promise<Attachment[]> {
    const files: Attachment[][] = [];
    for (const file of given) {
      if (isHeld(file)) {
        files.push([file]);
        continue;
      }
      const path = file.path.replaceAll('\\', '/');
      const again = known.get(path);
      // Each case stores its own copy.
      for (const { content = '' } of again ?? []) spend(VISIT_BYTES + content.length);
      const found = again ?? (await read(path, 0));
      known.set(path, found);
      files.push(found);
    }
    return files.flat();
  }

  for (const testCase of cases) {
    testCase.files = await fill(testCase.files);
    for (const check of testCase.checks) {
      const { data } = COMMANDS.includes(check.type) ? testFiles.safeParse(check.files) : {};
      if (data) check.files = await fill(data);
    }
  }
  await addBytes(cases, origins);
  return warningsOn(cases);
}

function warningsOn(cases: readonly TestCase[]): string[] {
  const textless = cases
    .flatMap(({ files }) => files)
    .filter(({ content }) => content === undefined);
  const pathsOf = (files: Attachment[]): string[] => unique(files.map(({ path }) => path));
  const [binary, unread] = [textless.filter(isHeld), textless.filter((file) => !isHeld(file))];
  return [
    unread.length > 0 &&
      t`${listOf(pathsOf(unread))} could not be attached (missing, hidden, outside the folder, or too large)`,
    binary.length > 0 && t`only agent mode gives the model ${listOf(pathsOf(binary))} (not text)`,
  ].filter((warning) => warning !== false);
}

/** Binary files take only the room that is left, so they never keep a baseline from being read or saved. */
async function addBytes(cases: TestCase[], origins: Map<Attachment, string>): Promise<void> {
  const encoded = new Map<string, string | undefined>();
  let room: number | undefined;
  for (const { files } of cases) {
    for (const [index, file] of files.entries()) {
      const real = origins.get(file);
      if (real === undefined) continue;
      const base64 = encoded.has(real) ? encoded.get(real) : await readIfBinary(real);
      encoded.set(real, undefined);
      if (base64 === undefined) continue;
      room ??= BINARY_SHARE * MAX_BYTES - Buffer.byteLength(JSON.stringify(cases));
      if (base64.length > room) continue;
      room -= base64.length;
      encoded.set(real, base64);
      files[index] = { ...file, base64 };
    }
  }
}

function readIfBinary(path: string): Promise<string | undefined> {
  return readUserFile(path, MB).then(
    (bytes) => (isBinary(bytes) ? bytes.toString('base64') : undefined),
    () => undefined,
  );
}
