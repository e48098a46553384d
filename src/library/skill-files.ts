import { posix } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { importedFrom } from '../formats/instructions/imports';
import { isScript, linkedPaths, mentionedPaths } from '../formats/references';
import { parseSkill } from '../formats/skill';
import { textOf as decoded } from '../grading/folder';
import type { FileTree } from '../system/file-tree';
import type { SkillBody } from '../workspace/asset-kinds';
import { MB } from './source';

const MAX_FOLDER_MB = 20;
const MAX_FILES = 5000;
const MAX_LINKS = 1000;
/** Test cases are no part of a skill, and would give the answers away. */
const CASES =
  /^(evals\/|evaluations\/.*\.json$|(evals|cases)\.json$|(.*\/)?trigger[-_](evals?|tests)\.(json|ya?ml)$)/;
/** The head of a suite, whose tasks and fixtures lie beside it. */
const SUITE = /(^|[/.])eval\.ya?ml$/;
/** A skill that names these means the ones in its user's project, not any that lie beside it. */
const PROJECT_FILES = /^(CLAUDE|AGENTS|README|CHANGELOG|MEMORY)\.md$/i;
const PROSE = /\.(md|txt)$/i;

export const isSkillFile = (name: string): boolean => name.toLowerCase() === 'skill.md';

/** All that a skill's own folder holds, except its cases, other skills and workspaces. */
export async function folderFiles(tree: FileTree, where: string): Promise<SkillBody['files']> {
  const all = await tree.list();
  const marks = all.filter((path) => /\/(skill\.md|workspace\.json)$/i.test(path));
  const suites = all.filter((path) => SUITE.test(path));
  const foreign = [
    ...marks.map((mark) => `${posix.dirname(mark)}/`),
    ...suites,
    ...suites.flatMap((suite) => {
      const top = /^(tests?|eval\w*)\//.exec(suite)?.[0];
      return top ?? (suite.includes('/') ? [] : ['tasks/', 'fixtures/']);
    }),
  ];
  const paths = all.filter(
    (path) =>
      !isSkillFile(path) && !CASES.test(path) && !foreign.some((dir) => path.startsWith(dir)),
  );
  const tooLarge = (what: string): AssayError =>
    new AssayError(
      'TOO_LARGE',
      t`${where} is over the limit of ${what} for a skill's folder.`,
      t`Give the skill a folder of its own.`,
    );
  if (paths.length > MAX_FILES) throw tooLarge(t`${MAX_FILES} files`);

  const wanted: string[] = [];
  let bytes = 0;
  for (const path of paths) {
    const size = await tree.sizeOf(path);
    if (size !== undefined) wanted.push(path);
    if ((bytes += size ?? 0) > MAX_FOLDER_MB * MB) throw tooLarge(`${MAX_FOLDER_MB} MB`);
  }
  const files = new Map<string, Buffer>();
  for (const path of wanted) files.set(path, await tree.read(path));
  return Object.fromEntries(files);
}

/** For a skill that shares its folder: only the files that it links to, and that those link to. */
export async function linkedFiles(
  tree: FileTree,
  own: string,
  text: string,
): Promise<SkillBody['files']> {
  const files = new Map<string, Buffer>();
  const queue = linkedPaths(text).map((link) => posix.normalize(link));
  let room = MAX_FOLDER_MB * MB;
  for (const [index, path] of queue.entries()) {
    if (index >= MAX_LINKS) break;
    if (path === own || files.has(path) || CASES.test(path) || path.startsWith('../')) continue;
    const size = await tree.sizeOf(path);
    if (size === undefined || size > room) continue;
    room -= size;
    const bytes = await tree.read(path);
    files.set(path, bytes);
    if (PROSE.test(path))
      queue.push(
        ...linkedPaths(textOf(bytes) ?? '')
          .slice(0, MAX_LINKS)
          .map((link) => posix.join(posix.dirname(path), link)),
      );
  }
  return Object.fromEntries(files);
}

/** Undefined for a binary or oversize file. */
export function textOf(bytes: Buffer): string | undefined {
  return bytes.length > MB ? undefined : decoded(bytes);
}

/**
 * The text files that a skill would have Claude read, in the order that it refers to them. Naming a
 * file counts as a link only for prose: "keys are in credentials.json" is no request to read it.
 */
export function readingList({
  content,
  files,
  place,
}: SkillBody): { path: string; content: string }[] {
  if (place !== undefined)
    return Object.entries(importedFrom(place, content, files)).map(([path, data]) => ({
      path,
      content: textOf(data) ?? '',
    }));
  const pages = new Map([['', parseSkill(content).value.body]]);
  for (const [from, text] of pages) {
    if (from !== '' && !PROSE.test(from)) continue;
    const named = mentionedPaths(text).filter(
      (path) => PROSE.test(path) && !PROJECT_FILES.test(path),
    );
    for (const link of [...linkedPaths(text), ...named]) {
      const path = posix.join(posix.dirname(from), link);
      const bytes =
        Object.hasOwn(files, path) && !pages.has(path) && !isScript(path) ? files[path] : undefined;
      const found = bytes && textOf(bytes);
      if (found !== undefined) pages.set(path, found);
    }
  }
  return [...pages].slice(1).map(([path, text]) => ({ path, content: text }));
}
