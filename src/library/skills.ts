import { realpath } from 'node:fs/promises';
import { basename, dirname, join, parse, posix, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { listOf, oneLine } from '../base/text';
import { linkedPaths } from '../formats/references';
import { fieldText, parseSkill, type SkillText } from '../formats/skill';
import { diskTree, type FileTree } from '../system/file-tree';
import {
  namesIn,
  portablePath,
  readUserFile,
  realPathInside,
  statOf,
  tooLarge,
} from '../system/files';
import { gitTree } from '../system/git';
import { SKILL, type SkillBody } from '../workspace/asset-kinds';
import {
  type InstructionsPlace,
  NEVER_IMPORTED,
  placeOfInstructions,
  withImports,
} from './instructions';
import { folderFiles, isSkillFile, linkedFiles } from './skill-files';
import { type LibraryKind, MB, parseBytes, type ReadOptions, type Source } from './source';

export const SKILLS: LibraryKind<SkillBody> = {
  kind: SKILL,
  readPath: readSkill,
  readText: readSkillText,
  readRevision: readSkillAt,
  detailsOf: ({ content, place }) => {
    if (place !== undefined) return { name: place, description: undefined };
    const { fields } = parseSkill(content).value;
    const name = oneLine(fieldText(fields, 'name') ?? '', 100);
    return { name, description: fieldText(fields, 'description') };
  },
  marksOf: ({ content }) => phrasesOf(parseSkill(content).value.body),
  completed: ({ body, origin }, before) =>
    'pasted' in origin ? { ...before, content: body.content } : body,
};

/** Its words and pairs of words. Any two long texts share most of their letter triples. */
export function phrasesOf(text: string): Set<string> {
  const words: string[] = text.toLowerCase().match(/\p{sc=Han}|[^\s\p{P}\p{sc=Han}]+/gu) ?? [];
  return new Set([...words, ...words.map((word, index) => `${words[index - 1] ?? ''} ${word}`)]);
}

type Identity = Pick<Source<SkillBody>, 'name' | 'description' | 'type'>;

/** Reads a SKILL.md or its folder, an agent file, a project's instructions, or plain text. */
async function readSkill(path: string, options: ReadOptions = {}): Promise<Source<SkillBody>> {
  const file = await skillFileOf(path);
  const bytes = await readUserFile(file, MB);
  const where = await placeOfInstructions(file);
  const tree = await (where ? diskTree(where.root, NEVER_IMPORTED) : diskTree(dirname(file)));
  const source = await assemble(file, bytes, { tree, where }, options.lenient);
  return { ...source, origin: { file: resolve(file) } };
}

/** The same skill as it was in a git revision. */
export async function readSkillAt(path: string, revision: string): Promise<Source<SkillBody>> {
  const file = resolve(await skillFileOf(path));
  const where = await placeOfInstructions(file);
  const tree = await (where
    ? gitTree(where.root, revision, NEVER_IMPORTED)
    : gitTree(dirname(file), revision));
  // A CLAUDE.md is often a link to an AGENTS.md, and git holds no text for a link.
  const own = where ? await textBehind(where, tree) : basename(file);
  const size = await tree.sizeOf(own);
  if (size === undefined)
    throw new AssayError('NOT_FOUND', t`${path} is not in git revision ${revision}.`);
  if (size > MB) throw tooLarge(path, MB);
  const source = await assemble(file, await tree.read(own), { tree, where });
  return { ...source, origin: { file, revision, commit: tree.commit } };
}

async function textBehind({ root, place }: InstructionsPlace, tree: FileTree): Promise<string> {
  const real = (await tree.sizeOf(place)) === undefined && (await realPathInside(root, place));
  return real ? portablePath(await realpath(root), real) : place;
}

function readSkillText(text: string, name?: string): Source<SkillBody> {
  const bytes = Buffer.from(text);
  if (bytes.length > MB) throw tooLarge(t`The text`, MB);
  const { value, warnings } = parseBytes(t`The text`, 'skill', bytes, parseSkill);
  const file = `${name ?? openingOf(value.body, 40)}.md`.replace(/[/\\]/g, ' ');
  return {
    ...identify(file, value),
    ...(name && { name }),
    body: { content: text, files: {} },
    warnings,
    origin: { pasted: true },
  };
}

/** A text's first line, without the marks of a heading. */
export function openingOf(body: string, most: number): string {
  return oneLine(body.trimStart().split('\n', 1).join('').replace(/^#+/, ''), most);
}

/** A skill's name and description, without reading its other files. */
export async function peekSkill(file: string): Promise<Identity & { content: string }> {
  const { text, value } = parseBytes(file, 'skill', await readUserFile(file, MB), parseSkill);
  return { ...identify(file, value, await placeOfInstructions(file)), content: text };
}

export async function skillFileOf(path: string): Promise<string> {
  if (!(await statOf(path))?.isDirectory()) return path;
  const name = (await namesIn(path)).find(isSkillFile);
  if (name) return join(path, name);
  throw new AssayError(
    'NOT_FOUND',
    t`${path} has no SKILL.md.`,
    t`Name a skill's own folder, or a file.`,
  );
}

async function assemble(
  file: string,
  bytes: Buffer,
  { tree, where }: { tree: FileTree; where: InstructionsPlace | undefined },
  lenient = false,
): Promise<Omit<Source<SkillBody>, 'origin'>> {
  const parseText: typeof parseSkill = (text) => ({
    ...parseSkill(text),
    ...(lenient && { problems: [] }),
  });
  const { text: content, value, warnings } = parseBytes(file, 'skill', bytes, parseText);
  if (where) {
    const { body, warnings: ofImports } = await withImports(where, content, tree);
    return { ...identify(file, value, where), body, warnings: [...warnings, ...ofImports] };
  }
  const name = basename(file);
  const files = isSkillFile(name)
    ? await folderFiles(tree, dirname(file))
    : await linkedFiles(tree, name, value.body);
  const body = { content, files };
  return { ...identify(file, value), body, warnings: [...warnings, ...linkWarnings(body, name)] };
}

/** Of the files that a skill links to and lacks. `own` is the name of its own file. */
export function linkWarnings({ content, files }: SkillBody, own: string): string[] {
  const absent = linkedPaths(parseSkill(content).value.body).filter(
    (link) => ![own, ...Object.keys(files)].includes(posix.normalize(link)),
  );
  return absent.length > 0
    ? [t`it links to ${listOf(absent)}, which it does not have among its own files`]
    : [];
}

function identify(file: string, { fields, body }: SkillText, where?: InstructionsPlace): Identity {
  if (where) return { name: where.place, description: '', type: 'instructions' };
  const hasFolder = isSkillFile(basename(file));
  const inAgents = /[/\\]agents[/\\]([^/\\]+[/\\])?[^/\\]+$/.test(resolve(file));
  // Claude Code describes a command by its first line, when its front matter does not.
  const isCommand = /[/\\]\.claude[/\\]commands[/\\]/.test(resolve(file));
  const byPlace = hasFolder ? basename(dirname(resolve(file))) : parse(file).name;
  return {
    name: oneLine(fieldText(fields, 'name') ?? byPlace, 100),
    description: fieldText(fields, 'description') ?? (isCommand ? openingOf(body, 200) : ''),
    type: !hasFolder && (inAgents || 'tools' in fields) ? 'agent' : 'skill',
  };
}
