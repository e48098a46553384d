import { unique } from '../base/values';
import { linksOf } from './markdown';

const PATH_LIKE =
  /(?<![\p{L}\p{N}_./:@~$}-])[\p{L}\p{N}_.][\p{L}\p{N}_./-]{0,200}\.[a-z]{1,5}\b/giu;
/** Stands for the skill's own folder. */
const OWN_FOLDER = /(\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})\//g;
export const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}/';
const SCRIPT = /\.(py|sh|bash|ps1|bat|[cm]?[jt]s|rb|pl)$/i;

export const withoutOwnFolder = (text: string): string => text.replace(OWN_FOLDER, '');

/** The relative paths that a Markdown text links to. */
export function linkedPaths(text: string): string[] {
  const targets = linksOf(withoutOwnFolder(text));
  return unique(
    targets.filter((path) => /\.\w+$/.test(path) && !/^([a-z][\w+.-]*:|\/)/i.test(path)),
  );
}

/** Words that look like file names. Skills often say "see FORMS.md" with no link. */
export function mentionedPaths(text: string): string[] {
  // Chinese puts no space between a word and a path.
  const spaced = withoutOwnFolder(text).replace(/(\p{Script=Han})(?=[a-z]+[/.])/giu, '$1 ');
  return unique([...(text.match(PATH_LIKE) ?? []), ...(spaced.match(PATH_LIKE) ?? [])]);
}

export function isScript(path: string): boolean {
  return SCRIPT.test(path);
}
