import { AssayError } from '../../base/errors';
import { estimateTokens, oneLine, plural } from '../../base/text';
import { catalogue, lintSkillText, peekSkill, skillFileOf } from '../../library';
import { statOf } from '../../system';
import type { CommandReply } from '../output';
import type { LibraryCommands } from './commands';

/** With no names, every skill in a file of the user's. Only errors fail it. */
export async function lint(commands: LibraryCommands, references: string[]): Promise<CommandReply> {
  const fileOf = async (reference: string): Promise<string> => {
    const file = (await statOf(reference))
      ? await skillFileOf(reference)
      : (await commands.find(reference)).file;
    if (file) return file;
    throw new AssayError(
      'BAD_USAGE',
      `"${reference}" is only in the library, and has no file to check.`,
    );
  };
  const files =
    references.length > 0
      ? await Promise.all(references.map(fileOf))
      : (await catalogue(commands.library, 'skill')).entries.flatMap(({ file, archived }) =>
          file && !archived ? [file] : [],
        );

  const skills = [];
  for (const file of files) {
    const { content } = await peekSkill(file);
    const findings = (await lintSkillText(file, content)).map((finding) => ({
      ...finding,
      line: finding.line + 1,
    }));
    skills.push({ file, tokens: estimateTokens(content), findings });
  }
  const lines = skills.flatMap(({ file, tokens, findings }) => [
    `${file}: about ${plural(tokens, 'token')}`,
    ...findings.map(({ line, severity, message }) => `${file}:${line}: ${severity}: ${message}`),
  ]);
  const errors = skills
    .flatMap(({ findings }) => findings)
    .filter(({ severity }) => severity === 'error').length;
  return {
    json: { skills },
    text: lines.map((line) => oneLine(line, 600)).join('\n') || 'No skills.',
    error:
      errors > 0 ? new AssayError('CHECK_FAILED', `${plural(errors, 'error')} found.`) : undefined,
  };
}
