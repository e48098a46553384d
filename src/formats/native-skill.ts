import { stringify } from '../base/lazy/yaml';
import { fieldText, parseSkill } from './skill';

/** `instructions` are a CLAUDE.md, an AGENTS.md or a rules file. */
export type SkillType = 'skill' | 'agent' | 'instructions';

/** Something in a skill's text that runs commands or grants tools, once Claude Code loads it. */
export interface Power {
  kind: 'allowed-tools' | 'hooks' | 'inline shell';
  text: string;
}

const INLINE_SHELL = /(?<=^|\s)!`([^`]+)`|```!\s*\n?([^]*?)\n?```/g;

export function powersOf(content: string): Power[] {
  const { fields, body } = parseSkill(content).value;
  const tools = fieldText(fields, 'allowed-tools');
  return [
    ...(tools ? [{ kind: 'allowed-tools' as const, text: tools }] : []),
    ...(fields.hooks ? [{ kind: 'hooks' as const, text: JSON.stringify(fields.hooks) }] : []),
    ...[...body.matchAll(INLINE_SHELL)].map(([, line, block = '']) => ({
      kind: 'inline shell' as const,
      text: line ?? block,
    })),
  ];
}

const TRUE_TO_THE_CLI = /^(true|yes|on|1)$/i;

/** Whether Claude can choose it unasked. If not, it has to be called by name. */
export function isChoosable(content: string): boolean {
  const { fields } = parseSkill(content).value;
  return (
    !TRUE_TO_THE_CLI.test(String(fields['disable-model-invocation'])) &&
    (fieldText(fields, 'description') ?? fieldText(fields, 'when_to_use')) !== undefined
  );
}

/** A name that Claude Code takes for a skill, and that is safe as a folder's. */
export function nativeName(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ['skill'];
  return words.join('-').slice(0, 64);
}

/** Any other field could change the model, the permissions or the servers of a run. */
const HARMLESS = [
  'description',
  'when_to_use',
  'argument-hint',
  'arguments',
  'disable-model-invocation',
  'context',
  'agent',
  'tools',
  'disallowedTools',
  'disallowed-tools',
];
const POWERFUL = ['allowed-tools', 'hooks', 'shell'];

/** Fields that matter in real use and have no effect under test. */
export function ignoredFields(content: string): string[] {
  const { fields } = parseSkill(content).value;
  const wanted = ['model', 'effort', 'paths', 'permissionMode', 'mcpServers', 'skills', 'memory'];
  return wanted.filter((key) => key in fields && fields[key] !== 'inherit');
}

/**
 * The text that Claude Code loads. Its front matter is written anew from the fields that we read,
 * so that no odd YAML can mean one thing to us and another to the CLI.
 */
export function nativeText(content: string, name: string, withPowers: boolean): string {
  const { fields, body } = parseSkill(content).value;
  const keys = [...HARMLESS, ...(withPowers ? POWERFUL : [])].filter((key) => key in fields);
  const kept = { name, description: name, ...Object.fromEntries(keys.map((k) => [k, fields[k]])) };
  // The CLI ends the front matter at the first three dashes, wherever they stand.
  const yaml = stringify(kept, {
    lineWidth: 0,
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    doubleQuotedAsJSON: true,
  }).replaceAll('---', '-\\u002d-');
  return `---\n${yaml}---\n\n${body}`;
}
