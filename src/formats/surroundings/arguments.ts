import { nativeName } from '../native-skill';
import type { SkillText } from '../skill';

/** "/soup winter" and "/kitchen:soup winter" both call `soup` with "winter". */
export function slashCommandIn(input: string): { name: string; args: string } | undefined {
  const [, name, args = ''] = /^\s*\/(?:[\w-]+:)?([\w-]+)(?:\s+([^]*))?$/.exec(input) ?? [];
  return name === undefined ? undefined : { name: nativeName(name), args: args.trim() };
}

const PLACEHOLDER =
  /\$ARGUMENTS(?:\[(\d+)\])?|\$\{CLAUDE_(?:(SKILL_DIR|PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)|SESSION_ID|EFFORT)\}|\$\{user_config\.\w+\}/g;

export const hasPlaceholders = (text: string): boolean => text.search(PLACEHOLDER) >= 0;

/** A skill's body in which the arguments that its front matter names go by their positions. */
export function withNumberedArguments({ fields, body }: SkillText): string {
  const names = [fields.arguments]
    .flat()
    .flatMap((one) => (typeof one === 'string' ? one.split(/\s+/) : []));
  return body.replace(/\$([a-z_]\w*)/gi, (found, name: string) =>
    names.includes(name) ? `$ARGUMENTS[${names.indexOf(name)}]` : found,
  );
}

/**
 * Fills in what Claude Code would, for a model that has no folders. `$1` is a price or a shell's as
 * often as not, so it is filled only in a skill that is called as a command.
 */
export function withArguments(text: string, args: string, isCommand: boolean): string {
  const words = [...args.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  const numbered = isCommand ? text.replace(/\$(\d)(?![\w.,]?\d|\w)/g, '$ARGUMENTS[$1]') : text;
  return numbered.replace(PLACEHOLDER, (found, position?: string, folder?: string) => {
    if (position !== undefined) return words[Number(position)] ?? '';
    return found === '$ARGUMENTS' ? args : folder ? '.' : '';
  });
}
