import { realpath } from 'node:fs/promises';
import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { sum, unique } from '../../base/values';
import { z } from '../../base/zod';
import { type Attachment, attachment, isHeld, type TestCase } from '../../formats/case';
import { attachedImage } from '../../formats/documents/images';
import { MAX_BYTES } from '../../formats/import/limits';
import { sizeOf } from '../../formats/packs';
import { isInside, readUserFile } from '../../system/files';
import { MB } from '../source';
import { AttachmentReader, type Omission } from './attachment-reader';
import { repositoryOf } from './baseline-files';
import { fixtureFinder, fixtureFolders } from './named-fixtures';

/** The rest is for later edits. */
const BINARY_SHARE = 0.9;
const MOST_NAMED = 8;

const testFiles = z.array(attachment);
const COMMANDS = ['command', 'command_succeeds'];

/**
 * Fills in the cases' attachments and their commands' test files, and adds the fixtures that an
 * input names. A `path` is read from the first of `roots` that has it. With a `from`, that is read
 * from the first root, and `path` is where the agent finds it. Returns the warnings, the most serious first.
 */
export async function readAttachments(cases: TestCase[], roots: string[]): Promise<string[]> {
  const realRoots = await Promise.all(roots.map((root) => realpath(root)));
  const [root = ''] = realRoots;
  const [repository, fixtures] = [await repositoryOf(root), await fixtureFolders(realRoots)];
  const commands = cases.flatMap(({ checks }) =>
    checks.flatMap((check) => {
      const { data } = COMMANDS.includes(check.type) ? testFiles.safeParse(check.files) : {};
      return data ? [{ check, files: data }] : [];
    }),
  );
  // Git answers sooner about one folder than about a whole repository.
  const staysInRoot =
    realRoots.every((one) => isInside(root, one)) &&
    [...cases, ...commands].every(({ files }) => files.every(({ from }) => from === undefined));
  const reader = new AttachmentReader({
    starts: [...realRoots, ...fixtures],
    roots: realRoots,
    repository,
    scope: staysInRoot ? root : repository,
  });

  const namedIn = await fixtureFinder(root, fixtures);
  const added: Attachment[] = [];
  for (const testCase of cases) {
    const files = await fill(reader, testCase.files);
    const listed = [...testCase.files, ...files].flatMap(({ path, from }) =>
      typeof from === 'string' ? [path, from] : [path],
    );
    for (const { path, from } of namedIn(testCase, listed)) {
      const found = await reader.read(path, from);
      files.push(...found);
      added.push(...found);
    }
    testCase.files = files;
  }
  for (const { check, files } of commands) check.files = await fill(reader, files, true);
  await addBytes(cases, reader.binaries);
  return warningsOn(cases, reader.omitted, added);
}

/** With `areNeeded`, a file that is left out keeps its path, so that its check is faulty and fails no answer. */
async function fill(
  reader: AttachmentReader,
  given: readonly Attachment[],
  areNeeded = false,
): Promise<Attachment[]> {
  const files: Attachment[][] = [];
  for (const { from, ...file } of given) {
    const source = typeof from === 'string' ? withSlashes(from) : undefined;
    if (isHeld(file)) {
      files.push([source === undefined ? file : { ...file, exact_path: true }]);
      continue;
    }
    const found = await reader.read(withSlashes(file.path), source, areNeeded);
    files.push(areNeeded && found.length === 0 ? [{ path: file.path }] : found);
  }
  return files.flat();
}

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

function warningsOn(
  cases: readonly TestCase[],
  omitted: ReadonlyMap<string, Omission>,
  added: readonly Attachment[],
): string[] {
  const textless = filesIn(cases).filter(({ content }) => content === undefined);
  const pathsOf = (files: readonly Attachment[]): string =>
    listOf(unique(files.map(({ path }) => path)), MOST_NAMED);
  const leftOut = (why: Omission): string =>
    listOf(
      [...omitted.keys()].filter((path) => omitted.get(path) === why),
      MOST_NAMED,
    );
  const [unread, binary] = [
    textless.filter((file) => !isHeld(file)),
    textless.filter((file) => isHeld(file) && !attachedImage(file)),
  ];
  const [ignored, named, settings] = [leftOut('ignored'), leftOut('named'), leftOut('settings')];
  return [
    unread.length > 0 &&
      t`${pathsOf(unread)} could not be attached (missing, outside the folder, or too large)`,
    ignored && t`what git ignores is not attached: ${ignored}`,
    named && t`what is named like a secret or a cache is attached only if git tracks it: ${named}`,
    settings && t`Claude Code's settings are never attached: ${settings}`,
    binary.length > 0 && t`only agent mode gives the model ${pathsOf(binary)} (not text)`,
    added.length > 0 &&
      t`what a prompt names is attached, though its case does not list it: ${pathsOf(added)}`,
  ].filter((warning): warning is string => Boolean(warning));
}

/** Binary files take only the room that is left, so they never keep a baseline from being read or saved. */
async function addBytes(cases: TestCase[], origins: Map<Attachment, string>): Promise<void> {
  const attached = filesIn(cases);
  const whole = new Map<Attachment, Attachment>();
  let room = BINARY_SHARE * MAX_BYTES - sum(attached.map(sizeOf));
  for (const file of attached) {
    const real = origins.get(file);
    const base64 = real && (await readBase64(real));
    if (base64 === undefined || base64.length > room) continue;
    room -= base64.length;
    whole.set(file, { ...file, base64 });
  }
  for (const one of cases) one.files = one.files.map((file) => whole.get(file) ?? file);
}

const filesIn = (cases: readonly TestCase[]): Attachment[] =>
  unique(cases.flatMap(({ files }) => files));

function readBase64(path: string): Promise<string | undefined> {
  return readUserFile(path, MB).then(
    (bytes) => bytes.toString('base64'),
    () => undefined,
  );
}
