import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { systemPromptOf } from '../compare/answer-prompt';
import { fieldText, frontMatterOf, parseSkill, withFields } from '../formats/skill';
import type { Library } from '../library/library';
import { resolveSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import { namesIn, statOf } from '../system/files';
import { type Files, writeText } from '../workspace/storage';

export const SKILL_FORMATS = ['skill', 'agent'] as const;
export type SkillFormat = (typeof SKILL_FORMATS)[number];

/** Fields that the other kind does not have. `tools` limits and `allowed-tools` grants, so neither becomes the other. */
const ONLY_FOR = {
  skill: [
    'allowed-tools',
    'argument-hint',
    'disable-model-invocation',
    'user-invocable',
    'context',
    'agent',
  ],
  agent: ['tools', 'disallowedTools', 'permissionMode', 'maxTurns', 'skills', 'color'],
};

export function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 64) || 'skill'
  );
}

/** Writes any version as a folder with a SKILL.md, or as one agent file. It overwrites nothing. */
export async function exportSkill(
  library: Library,
  reference: string,
  format: SkillFormat,
  output?: string,
): Promise<{ file: string; warnings: string[] }> {
  const source = await resolveSource(library, SKILLS, reference);
  const { name, description, body, type = 'skill' } = source;
  const isAgent = format === 'agent';
  const path = output ?? (isAgent ? `${slugOf(name)}.md` : slugOf(name));
  const found = await statOf(path);
  if (found && (isAgent || !found.isDirectory() || (await namesIn(path)).length > 0))
    throw new AssayError(
      'BAD_USAGE',
      t`${path} is already there, and was left alone.`,
      t`Choose another place.`,
    );

  const { fields } = parseSkill(body.content).value;
  const foreign =
    type === format ? [] : ONLY_FOR[isAgent ? 'skill' : 'agent'].filter((key) => key in fields);
  const content = withFields(body.content, {
    ...(!fieldText(fields, 'name') && { name: slugOf(name) }),
    ...(!fieldText(fields, 'description') && { description: description || name }),
    ...Object.fromEntries(foreign.map((key) => [key, undefined])),
  });
  const inlined = systemPromptOf(body);
  const left = isAgent
    ? Object.keys(body.files).filter((file) => !inlined.added.includes(file))
    : [];
  const file = isAgent ? path : join(path, 'SKILL.md');
  const others: Files = isAgent ? {} : body.files;

  await writeText(
    file,
    isAgent && inlined.added.length > 0 ? `${frontMatterOf(content)}${inlined.text}\n` : content,
  );
  for (const [relative, data] of Object.entries(others)) {
    await writeText(join(path, relative), data);
    if (data.toString('latin1', 0, 2) === '#!') await chmod(join(path, relative), 0o755);
  }
  const warnings = [
    !description &&
      t`it has no description, which is how Claude knows when to use it, so its name stands in`,
    foreign.length > 0 && t`its ${listOf(foreign)} would mean nothing there, and is left out`,
    left.length > 0 && t`an agent file has no folder for ${listOf(left)}`,
  ];
  return { file, warnings: warnings.filter((warning) => warning !== false) };
}
