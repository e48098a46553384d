import { posix } from 'node:path';
import { memoised } from '../base/memo';
import { estimateTokens } from '../base/text';
import type { Attachment, TestCase } from '../formats/case';
import { attachedImage, type ModelImage } from '../formats/documents/images';
import { parseSkill } from '../formats/skill';
import {
  slashCommandIn,
  withArguments,
  withNumberedArguments,
} from '../formats/surroundings/arguments';
import type { SkillHome } from '../formats/surroundings/home';
import { readingList } from '../library/skill-files';
import type { SkillBody } from '../workspace/asset-kinds';

/** For a skill's linked files, and again for a case's. */
export const INLINE_BUDGET_TOKENS = 20_000;

export interface Inlined {
  text: string;
  /** The paths of the files that are in the text, and of those that are not. */
  added: string[];
  leftOut: string[];
}

const LINKED = 'These are the files that the instructions above refer to.';

/** The skill's body, then the files that it links to. */
export function systemPromptOf(skill: SkillBody, home?: SkillHome): Inlined {
  // Instructions take no arguments, and have no plugin.
  if (skill.place !== undefined)
    return inline(parseSkill(skill.content).value.body, LINKED, readingList(skill));
  const whole = withSharedFiles(skill, home);
  return inline(withNumberedArguments(parseSkill(whole.content).value), LINKED, readingList(whole));
}

/** The skill with its home's files as its own, by the paths that lead there from its folder. */
export function withSharedFiles(skill: SkillBody, home: SkillHome | undefined): SkillBody {
  const { place, files } = home ?? {};
  if (place === undefined || !files) return skill;
  const wayTo = (path: string): string => posix.relative(`/${place}`, `/${path}`);
  const shared = Object.entries(files).map(([path, data]) => [wayTo(path), data] as const);
  return {
    content: skill.content.replace(/\$\{CLAUDE_PLUGIN_ROOT\}\/([\w./-]+)/g, (_, path: string) =>
      wayTo(path),
    ),
    files: { ...Object.fromEntries(shared), ...skill.files },
  };
}

/** A prompt with a case's arguments in the places that the skill has for them. Its files stay as they are. */
export function filledPrompt(prompt: string, input: string, isCommand: boolean): string {
  const [body = '', ...files] = prompt.split(LINKED);
  const args = isCommand ? slashCommandIn(input)?.args : undefined;
  return [withArguments(body, args ?? input, args !== undefined), ...files].join(LINKED);
}

/** The case's input as it was written, then its files. Its images go beside the text. */
export function userMessageOf({ input, files }: TestCase): Inlined {
  return inline(
    input,
    'These files are attached.',
    files.filter((file) => !attachedImage(file)),
  );
}

export const imagesOf = ({ files }: TestCase): ModelImage[] =>
  files.flatMap((file) => attachedImage(file) ?? []);

const tokensIn = memoised(({ content = '' }: Attachment) => estimateTokens(content));

/** Files go in whole or not at all, in order, while they fit. */
function inline(text: string, introduction: string, files: readonly Attachment[]): Inlined {
  const blocks: string[] = [];
  const [added, leftOut]: [string[], string[]] = [[], []];
  let room = INLINE_BUDGET_TOKENS;
  for (const file of files) {
    const [{ path, content }, tokens] = [file, tokensIn(file)];
    if (content === undefined || tokens > room) {
      leftOut.push(path);
    } else {
      room -= tokens;
      added.push(path);
      blocks.push(`<file path=${JSON.stringify(path)}>\n${content.replace(/\r?\n$/, '')}\n</file>`);
    }
  }
  return {
    text: blocks.length > 0 ? [text, introduction, ...blocks].join('\n\n') : text,
    added,
    leftOut,
  };
}
