import { t } from '../../base/l10n';
import { listOf } from '../../base/text';
import { unique } from '../../base/values';
import {
  isClaudeSetUp,
  isInstructionFile,
  isProjectFile,
  loadedFor,
} from '../../formats/instructions/places';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { Design } from '../design';

/** The paths of a CLAUDE.md or the like, and of the pages that it imports. None for a skill. */
export function instructionFilesOf({ place, files }: SkillBody): string[] {
  return place === undefined
    ? []
    : [place, ...Object.keys(files).filter((path) => !isProjectFile(path))];
}

/** Those of all its variants. Undefined unless its agents test instructions. */
export function instructionFilesIn({ variants }: Pick<Design, 'variants'>): string[] | undefined {
  const paths = variants.flatMap(({ native }) => (native ? instructionFilesOf(native.skill) : []));
  return paths.length > 0 ? unique(paths).sort() : undefined;
}

/** Whether a file of a case would bring these instructions, other ones, or settings to every variant. */
export function competesWith(instructions: SkillBody, path: string): boolean {
  return (
    isInstructionFile(path) ||
    isClaudeSetUp(path) ||
    instructionFilesOf(instructions).some((own) => `/${path}`.endsWith(`/${own}`))
  );
}

/** How they are loaded, for the quote. */
export function instructionNotes({ place, content, files }: SkillBody): string[] {
  if (place === undefined) return [];
  const [imports, paths] = [Object.keys(files), loadedFor(place, content)];
  const ofProject = imports.filter(isProjectFile);
  return [
    t`it is loaded as Claude Code loads it, and no run gets the project's other instructions, settings or skills`,
    paths !== undefined && t`Claude Code loads it only once Claude works on a file in ${paths}`,
    imports.length > 0 && t`it imports ${listOf(imports, 6)}`,
    ofProject.length > 0 &&
      t`a case's repository brings its own ${listOf(ofProject)}, which the run with no instructions gets too`,
  ].filter((note) => note !== false);
}
