import { unique } from '../base/values';

const MARKDOWN_LINK = /\]\(\s*(?:<([^>\n]{1,300})>|([^)\s]{1,300}))/g;
const PATH_LIKE =
  /(?<![\p{L}\p{N}_./:@~$}-])[\p{L}\p{N}_.][\p{L}\p{N}_./-]{0,200}\.[a-z]{1,5}\b/giu;
/** Stands for the skill's own folder. */
const OWN_FOLDER = /(\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})\//g;
export const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}/';
const SCRIPT = /\.(py|sh|bash|ps1|bat|[cm]?[jt]s|rb|pl)$/i;

export const withoutOwnFolder = (text: string): string => text.replace(OWN_FOLDER, '');

/** The relative paths that a Markdown text links to. */
export function linkedPaths(text: string): string[] {
  const targets = [...withoutOwnFolder(text).matchAll(MARKDOWN_LINK)].map(([, angled, bare]) =>
    unescaped((angled ?? bare ?? '').replace(/[#?].*/, '')),
  );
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

/** The lines of a Markdown text, without its code fences. A line of code has its block's language, which may be empty. */
export function markedLines(
  lines: readonly string[],
): { text: string; line: number; language?: string }[] {
  let open: { marks: string; language: string } | undefined;
  return lines.flatMap((text, line) => {
    const [, marks, language = ''] = /^\s{0,20}(`{3,}|~{3,})\s*([\w-]*)/.exec(text) ?? [];
    if (!marks || (open && !marks.startsWith(open.marks)))
      return { text, line, ...(open && { language: open.language }) };
    open = open ? undefined : { marks, language };
    return [];
  });
}

export function isScript(path: string): boolean {
  return SCRIPT.test(path);
}

function unescaped(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}
