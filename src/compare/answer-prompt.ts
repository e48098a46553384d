import { memoised } from '../base/memo';
import { estimateTokens } from '../base/text';
import type { Attachment, TestCase } from '../formats/case';
import { parseSkill } from '../formats/skill';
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

/** The skill's body, then the files that it links to. */
export function systemPromptOf(skill: SkillBody): Inlined {
  const { body } = parseSkill(skill.content).value;
  return inline(
    body,
    'These are the files that the instructions above refer to.',
    readingList(skill),
  );
}

/** The case's input as it was written, then its files. */
export function userMessageOf({ input, files }: TestCase): Inlined {
  return inline(input, 'These files are attached.', files);
}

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
