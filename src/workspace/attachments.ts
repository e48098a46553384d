// The workspace's one copy of each large attached file, which all versions and projects share.
import { readFile, rm, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { glob } from 'tinyglobby';
import { t } from '../base/l10n';
import { tryJson } from '../base/values';
import { z } from '../base/zod';
import { type Attachment, attachment, type TestCase } from '../formats/case';
import { type Pack, packHash } from '../formats/packs';
import { ifPresent, namesIn, statOf } from '../system/files';
import { damaged, type Files, MARKER, READ_AT_ONCE, writeText, writing } from './storage';

const FOLDER = 'attachments';
/** Among the files of a baseline, or of a project. */
const PACK_FILE = /^(?:baselines\/[^/]+\/)?(attachments\/[\da-f]{64}\.json)$/;
const NAMED = /"stored": ?"([\da-f]{64})"/g;
/** Listings that name each other many times over must not fill the memory. */
const MOST_FILES = 2 ** 20;
/** A pack is written before the cases that name it. */
const GRACE_MS = 10 * 60_000;

const reference = z.looseObject({ path: z.string(), stored: z.string().regex(/^[\da-f]{64}$/) });
const content = z.union([z.array(attachment), attachment.omit({ path: true })]);

const fileOf = (hash: string): string => `${FOLDER}/${hash}.json`;

export function packsAsFiles(packs: readonly Pack[]): Files {
  return Object.fromEntries(packs.map(({ hash, json }) => [fileOf(hash), json]));
}

/** Moves the packs among these files to the workspace's own folder, and gives the other files. */
export async function storePacks(root: string, files: Files): Promise<Files> {
  const store = async ([path, data]: [string, Files[string]]): Promise<void> => {
    const pack = PACK_FILE.exec(path)?.[1];
    if (pack) await storePack(join(root, pack), data.toString());
  };
  await pMap(Object.entries(files), store, READ_AT_ONCE);
  return Object.fromEntries(Object.entries(files).filter(([path]) => !PACK_FILE.test(path)));
}

export const hasPacks = (files: Files): boolean =>
  Object.keys(files).some((path) => PACK_FILE.test(path));

/** A damaged copy is mended. A sound one is touched, so that no clearing takes it meanwhile. */
async function storePack(path: string, json: string): Promise<void> {
  if ((await ifPresent(readFile(path, 'utf8'))) !== json) return writeText(path, json);
  await writing(path, () => utimes(path, new Date(), new Date()));
}

/** A baseline that has left its workspace has its packs beside it. */
async function readPack(dir: string, hash: string): Promise<string> {
  for (let at = dir; ; at = dirname(at)) {
    const path = join(at, fileOf(hash));
    const json = await ifPresent(readFile(path, 'utf8'));
    if (json !== undefined && packHash(json) === hash) return json;
    if (json !== undefined) throw damaged(path, t`it is not the file that was attached`);
    if (at === dirname(at) || (await statOf(join(at, MARKER))))
      throw damaged(dir, t`the attached file ${fileOf(hash)} is missing from its workspace`);
  }
}

/** The cases of the baseline in `dir`, with their files in place. Cases that share a file share its object. */
export async function unpackCases(cases: readonly TestCase[], dir: string): Promise<TestCase[]> {
  const known = new Map<string, Attachment[]>();
  const unpack = async (entries: readonly Attachment[]): Promise<Attachment[]> => {
    const files: Attachment[] = [];
    for (const entry of entries) {
      for (const file of 'stored' in entry ? await follow(entry) : [entry]) files.push(file);
      if (files.length > MOST_FILES) throw damaged(dir, t`a case has too many files`);
    }
    return files;
  };
  const follow = async (entry: Attachment): Promise<Attachment[]> => {
    const key = JSON.stringify(entry);
    const [again, { data }] = [known.get(key), reference.safeParse(entry)];
    if (again || !data) return again ?? [entry];
    const { path, stored, ...rest } = data;
    const found = content.safeParse(tryJson(await readPack(dir, stored))).data;
    if (!found) throw damaged(dir, t`${fileOf(stored)} is no attached file`);
    const files = Array.isArray(found) ? await unpack(found) : [{ path, ...found, ...rest }];
    known.set(key, files);
    return files;
  };
  const unpacked: TestCase[] = [];
  for (const one of cases) unpacked.push({ ...one, files: await unpack(one.files) });
  return unpacked;
}

/** Every pack that the baseline in `dir` needs, for a copy of it that is to leave the workspace. */
export async function packsOf(dir: string, known = new Set<string>()): Promise<Pack[]> {
  const packs: Pack[] = [];
  const follow = async (json: string): Promise<void> => {
    for (const [, hash = ''] of json.matchAll(NAMED)) {
      if (known.has(hash)) continue;
      known.add(hash);
      const pack = { hash, json: await readPack(dir, hash) };
      packs.push(pack);
      await follow(pack.json);
    }
  };
  await follow((await ifPresent(readFile(join(dir, 'cases.json'), 'utf8'))) ?? '');
  return packs;
}

/**
 * Removes the packs that no baseline or project names. It keeps all when a baseline is damaged,
 * or when the workspace is shared, since another branch may name them.
 */
export async function clearUnusedPacks(root: string): Promise<void> {
  const names = await namesIn(join(root, FOLDER));
  if (names.length === 0 || !(await statOf(join(root, '.gitignore')))) return;
  const used = new Set<string>();
  const holders = ['baselines/**/cases.json', 'projects/*/baselines/*/cases.json'];
  try {
    for (const file of await glob(holders, { cwd: root, absolute: true, dot: true }))
      await packsOf(dirname(file), used);
  } catch {
    return;
  }
  for (const name of names.filter((one) => !used.has(one.replace(/\.json$/, '')))) {
    const path = join(root, FOLDER, name);
    const isOld = ((await statOf(path))?.mtimeMs ?? Infinity) < Date.now() - GRACE_MS;
    if (isOld && PACK_FILE.test(`${FOLDER}/${name}`)) await rm(path, { force: true });
  }
}
