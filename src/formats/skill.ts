import { parseDocument, stringify } from '../base/lazy/yaml';
import { isBlank } from '../base/text';
import { isRecord } from '../base/values';
import { error, type Parsed, type Problem, warning } from './parsed';

export interface SkillText {
  /** The front matter. It describes the skill and is never sent to the model. */
  fields: Record<string, unknown>;
  body: string;
}

const FRONT_MATTER = /^\s*---[ \t]*\n((?:[^]*?\n)??)---[ \t]*(?:\n|$)/;
const FIELD = /^([\w-]+):[ \t]*(.*(?:\n[ \t]+.*)*)/gm;

/** The front matter with and without its fences; empty when there is none. Lines must end in LF. */
export function splitFrontMatter(text: string): { header: string; yaml: string } {
  const [header = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  return { header, yaml };
}

/** Reads a SKILL.md, an agent file or plain text. */
export function parseSkill(content: string): Parsed<SkillText> {
  const text = content.replace(/\r\n?/g, '\n');
  const problems: Problem[] = [];
  const { header, yaml } = splitFrontMatter(text);
  const fields = readFields(yaml, problems);
  // Prose between two rules is no front matter.
  const hasHeader = header !== '' && (isBlank(yaml) || Object.keys(fields).length > 0);
  const body = hasHeader ? text.slice(header.length).replace(/^\n+/, '') : text;

  if (header === '' && /^---[ \t]*\n[\w-]+:/.test(text)) {
    problems.push(warning('its front matter is never closed, so it is sent as part of the skill'));
  }
  if (isBlank(body)) {
    problems.push(error(hasHeader ? 'it has front matter but no instructions' : 'it is blank'));
  }
  return { value: { fields, body }, problems };
}

/** Each line with its end, of whichever kind. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+$/g) ?? [];
}

/** All that comes before the body, exactly as it is written. */
export function frontMatterOf(content: string): string {
  const lines = linesOf(content);
  return lines.slice(0, lines.length - linesOf(parseSkill(content).value.body).length).join('');
}

/** Sets fields of the front matter, or with undefined removes them. Every other line stays as it is. */
export function withFields(content: string, changes: Record<string, string | undefined>): string {
  if (Object.keys(changes).length === 0) return content;
  const before = frontMatterOf(content);
  let { yaml } = splitFrontMatter(before.replace(/\r\n?/g, '\n'));
  for (const [key, value] of Object.entries(changes)) {
    const line = value === undefined ? '' : stringify({ [key]: value }, { lineWidth: 0 });
    const entry = new RegExp(`^${key}:.*\\n(\\n*[ \\t-].*\\n)*`, 'm');
    yaml = entry.test(yaml) ? yaml.replace(entry, () => line) : yaml + line;
  }
  const header = `---\n${yaml}---\n\n`;
  return (
    (content.includes('\r\n') ? header.replaceAll('\n', '\r\n') : header) +
    content.slice(before.length)
  );
}

/** Many published skills are not valid YAML, mostly for a colon in the description. */
function readFields(yaml: string, problems: Problem[]): Record<string, unknown> {
  try {
    // The parser's own check for repeated keys takes quadratic time.
    const document = parseDocument(yaml, { logLevel: 'silent', uniqueKeys: false });
    const value: unknown = document.errors.length === 0 ? document.toJS() : undefined;
    if (isRecord(value)) return value;
  } catch {
    // Too many aliases: read it line by line like any other bad YAML.
  }
  const entries = [...yaml.matchAll(FIELD)].map(
    ([, key = '', value = '']) => [key, plainScalar(value)] as const,
  );
  if (entries.length > 0)
    problems.push(warning('its front matter is not valid YAML, and was read line by line'));
  return Object.fromEntries(entries);
}

function plainScalar(value: string): string {
  const folded = value
    .replace(/^[>|][+-]?\s*\n/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return folded.replace(/^(["'])(.*)\1$/, '$2');
}

/** A front matter field as text; undefined when it is missing or empty. */
export function fieldText(fields: SkillText['fields'], key: string): string | undefined {
  const value = fields[key];
  const parts = [value].flat().filter((part) => ['string', 'number'].includes(typeof part));
  return parts.join(', ').trim() || undefined;
}
