import { t } from '../base/l10n';
import { parseDocument } from '../base/lazy/yaml';
import { unique } from '../base/values';
import { importsIn, leavesProject } from './instructions/imports';
import { markedLines } from './markdown';
import { linkedPaths, withoutOwnFolder } from './references';
import { fieldText, parseSkill, splitFrontMatter } from './skill';

/** A fault at a place in a skill's text. Lines count from 0. */
export interface LintFinding {
  code:
    | 'invalid-front-matter'
    | 'missing-description'
    | 'long-description'
    | 'cut-description'
    | 'missing-file';
  severity: 'error' | 'warning';
  message: string;
  line: number;
  /** What the whole line should be. */
  fix?: string | undefined;
}

/** A path that is only quoted in prose may lead to more places than a link. */
type Exists = (path: string, isQuoted: boolean) => Promise<boolean>;

const LONGEST_DESCRIPTION = 1024;
const MOST_LINKS = 500;
/** A one-line field whose bare value YAML cannot read, or would cut short. */
const NEEDS_QUOTES = /^([\w-]+):[ \t]+(?![>|"'[{ \t])(?=[@`*]|.*(?::[ \t]|:$| #))(.*)$/;

function finding(
  code: LintFinding['code'],
  line: number,
  message: string,
  fix?: string,
): LintFinding {
  const severity = code === 'invalid-front-matter' ? 'error' : 'warning';
  return { code, severity, line, fix, message };
}

export async function lintSkill(content: string, exists: Exists): Promise<LintFinding[]> {
  const lines = content.split(/\r\n?|\n/);
  return [...lintFrontMatter(lines), ...(await lintLinks(lines, exists))];
}

/** For a CLAUDE.md or the like, which needs no front matter. Only a page is surely meant as an import. */
export async function lintImports(
  place: string,
  content: string,
  exists: (path: string) => Promise<boolean>,
): Promise<LintFinding[]> {
  const findings: LintFinding[] = [];
  for (const { path, line } of importsIn(place, content).slice(0, MOST_LINKS)) {
    if (path.endsWith('.md') && !leavesProject(path) && !(await exists(path)))
      findings.push(finding('missing-file', line, t`${path} does not exist.`));
  }
  return findings;
}

function lintFrontMatter(lines: string[]): LintFinding[] {
  const text = lines.join('\n');
  const { header, yaml } = splitFrontMatter(text);
  if (header === '') {
    return /^\s*---[ \t]*\n/.test(text)
      ? [finding('invalid-front-matter', 0, t`The front matter is never closed by a line of ---.`)]
      : [missingDescription(0)];
  }

  const first = lines.findIndex((line) => line.trim() === '---') + 1;
  const own = lines.slice(0, header.trimEnd().split('\n').length);
  const quoting = (line: number): string | undefined => {
    const [, key, value = ''] = NEEDS_QUOTES.exec(own[line] ?? '') ?? [];
    const continues = /^[ \t]+\S/.test(own[line + 1] ?? '');
    return key && !continues ? `${key}: ${JSON.stringify(value.trimEnd())}` : undefined;
  };
  const errorLines = new Map<number, string>();
  const { errors } = parseDocument(yaml, { logLevel: 'silent', uniqueKeys: false });
  for (const { linePos, message } of errors.toReversed()) {
    errorLines.set(first + (linePos?.[0].line ?? 1) - 1, message.replace(/ at line \d+[^]*/, ''));
  }
  const findings = [...errorLines].toReversed().map(([line, cause]): LintFinding => {
    const fix = quoting(line);
    const message = t`The front matter is not valid YAML: ${fix ? t`this value needs quotes` : cause}.`;
    return finding('invalid-front-matter', line, message, fix);
  });

  const description = fieldText(parseSkill(text).value.fields, 'description');
  const line = Math.max(
    0,
    own.findIndex((one) => one.startsWith('description:')),
  );
  const length = Array.from(description ?? '').length;
  if (length === 0) findings.push(missingDescription(line));
  if (length > LONGEST_DESCRIPTION) {
    const message = t`The description has ${length} characters; the limit is ${LONGEST_DESCRIPTION}.`;
    findings.push(finding('long-description', line, message));
  }
  if (!errorLines.has(line) && own[line]?.includes(' #') && quoting(line)) {
    const message = t`YAML takes " #" for a comment, so the description is cut short there.`;
    findings.push(finding('cut-description', line, message, quoting(line)));
  }
  return findings;
}

function missingDescription(line: number): LintFinding {
  const message = t`There is no description, which is what Claude reads to decide when to use the skill.`;
  return finding('missing-description', line, message);
}

/** A path in backticks that leads to the files that come with a skill. Others may mean its user's project. */
const QUOTED_PATH =
  /^(\$\{CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}|\{baseDir\}|(\.\/|(\.\.\/)+([\w-]+\/)?)?(references?|scripts|assets|templates))\/[\p{L}\p{N}_./-]+\.\w+$/u;
/** The file is yet to be made, or only an example. */
const NOT_A_POINTER =
  /\b(e\.g\.|examples?\b|such as|create|write|save|generate|output|add\b|copy|if\b|would)|例如|比如|创建|生成/i;

/** Links inside code are examples, not links. */
async function lintLinks(lines: string[], exists: Exists): Promise<LintFinding[]> {
  const prose = markedLines(lines).filter(({ language }) => language === undefined);
  const links: { path: string; line: number; isQuoted: boolean }[] = [];
  for (const { text, line } of prose) {
    const bare = text.replace(/`[^`]*`/g, '');
    const quoted = NOT_A_POINTER.test(bare) ? [] : await quotedPaths(text, exists);
    const linked = linkedPaths(bare);
    for (const path of unique([...linked, ...quoted]))
      links.push({ path, line, isQuoted: !linked.includes(path) });
    if (links.length > MOST_LINKS) break;
  }
  const findings: LintFinding[] = [];
  for (const { path, line, isQuoted } of links.slice(0, MOST_LINKS)) {
    if (!(await exists(path, isQuoted)))
      findings.push(finding('missing-file', line, t`${path} does not exist.`));
  }
  return findings;
}

/** A bare scripts/ or assets/ is the skill's own only when it has such a folder. */
async function quotedPaths(text: string, exists: Exists): Promise<string[]> {
  const words = (text.match(/`[^`]+`/g) ?? []).flatMap((span) =>
    span.slice(1, -1).split(/[\s"']+/),
  );
  const paths: string[] = [];
  for (const path of words.filter((word) => QUOTED_PATH.test(word))) {
    const [, folder] = /^(?:\.\/)?(scripts|assets|templates)\//.exec(path) ?? [];
    if (!folder || (await exists(folder, false))) paths.push(withoutOwnFolder(path));
  }
  return paths;
}
