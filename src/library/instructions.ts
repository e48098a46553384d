import { realpath } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { unique } from '../base/values';
import { importsIn, leavesProject, MOST_HOPS } from '../formats/instructions/imports';
import {
  isClaudeSetUp,
  isInstructionFile,
  isProjectFile,
  scopeOfInstructions,
} from '../formats/instructions/places';
import type { FileTree } from '../system/file-tree';
import { portablePath } from '../system/files';
import type { SkillBody } from '../workspace/asset-kinds';
import { repositoryOf } from './baselines/baseline-files';
import { privacyBelow } from './baselines/private-files';
import { textOf } from './skill-files';
import { MB } from './source';

/** Instructions often import from a hidden folder, such as .claude or .github. */
export const NEVER_IMPORTED = /(^|\/)(\.git|node_modules)\//i;
const [MOST_IMPORTS, MOST_BYTES] = [1000, 20 * MB];

/** The project that a CLAUDE.md, an AGENTS.md or a rules file belongs to, and its path there. */
export interface InstructionsPlace {
  root: string;
  place: string;
}

/** Undefined for any other file. Outside a repository, the project is the folder that the file is for. */
export async function placeOfInstructions(file: string): Promise<InstructionsPlace | undefined> {
  const path = resolve(file);
  if (!isInstructionFile(path)) return undefined;
  const root = await repositoryOf(resolve(scopeOfInstructions(path.replaceAll(sep, '/'))));
  return { root, place: portablePath(root, path) };
}

/** The folder that the paths of a skill's other files start at. */
export async function rootOfFiles(file: string): Promise<string> {
  return (await placeOfInstructions(file))?.root ?? dirname(file);
}

/** Whether a skill, an entry or a stored item is a CLAUDE.md, an AGENTS.md or a rules file. */
export const isInstructions = ({ type }: { type?: string | undefined }): boolean =>
  type === 'instructions';

/** The instructions with all that they import from `tree`, which is their project. */
export async function withImports(
  { root, place }: InstructionsPlace,
  content: string,
  tree: FileTree,
): Promise<{ body: SkillBody; warnings: string[] }> {
  const [files, refused] = [new Map<string, Buffer>(), [] as string[]];
  const pages = [{ from: place, text: content, hops: 0 }];
  const isSecret = secretTest(root);
  let room = MOST_BYTES;
  for (const { from, text, hops } of pages) {
    for (const { path } of hops < MOST_HOPS ? importsIn(from, text).slice(0, MOST_IMPORTS) : []) {
      if (path === place || files.has(path)) continue;
      const size = leavesProject(path) ? Infinity : await tree.sizeOf(path);
      if (size === undefined) continue;
      const fits = size <= Math.min(room, MB) && files.size < MOST_IMPORTS;
      const data =
        fits && !isClaudeSetUp(path) && !(await isSecret(path)) && (await tree.read(path));
      const page = data ? textOf(data) : undefined;
      if (!data || page === undefined) {
        refused.push(path);
        continue;
      }
      room -= size;
      files.set(path, data);
      pages.push({ from: path, text: page, hops: hops + 1 });
    }
  }
  const warning = t`it is tested without ${listOf(unique(refused))}, since an import must be a text in its project, and no secret, setting or skill`;
  return {
    body: { content, files: Object.fromEntries(files), place },
    warnings: refused.length > 0 ? [warning] : [],
  };
}

/** What is imported is stored in the workspace. People keep their notes out of git too, so a page is never taken for a secret. */
function secretTest(root: string): (path: string) => Promise<boolean> {
  let privacy: ReturnType<typeof privacyBelow> | undefined;
  return async (path) => {
    const top = await realpath(root);
    const real = await realpath(join(top, path)).catch(() => join(top, path));
    if (!isProjectFile(portablePath(top, real))) return false;
    return (await (privacy ??= privacyBelow(top, top, [top])))(real) !== undefined;
  };
}
