import { basename, join } from 'node:path';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import {
  type AssetMeta,
  readSkillContent,
  readSkillPlace,
  SKILL,
  type SkillBody,
} from '../workspace/asset-kinds';
import { readFrozenMeta } from '../workspace/assets';
import type { Project } from '../workspace/projects/project';

/** A skill as its project froze it. */
export interface FrozenSkill {
  variant: string;
  label: string;
  meta: AssetMeta;
  content: string;
  place: SkillBody['place'];
  files: () => Promise<SkillBody['files']>;
}

/** A skill that also ran on other models is one source, on the project's own. */
export function sourcesOf({ dir, config }: Project): Promise<FrozenSkill[]> {
  return Promise.all(
    config.skills
      .filter(({ model }) => !model)
      .map(async ({ local_path, label }) => {
        const folder = join(dir, local_path);
        return {
          variant: basename(local_path),
          label,
          meta: await readFrozenMeta(folder),
          content: await readSkillContent(folder),
          place: await readSkillPlace(folder),
          files: async () => (await SKILL.read(folder)).files,
        };
      }),
  );
}

/** The first, when no variant is named. */
export function sourceIn(sources: readonly FrozenSkill[], variant?: string): FrozenSkill {
  const found = sources.find((source) => variant === undefined || source.variant === variant);
  if (found) return found;
  throw new AssayError('NOT_FOUND', t`The project has no skill "${variant ?? ''}".`);
}

/** What is made from a personal skill stays out of git too. */
export function anyPersonal(sources: readonly FrozenSkill[]): boolean {
  return sources.some(({ meta }) => meta.personal);
}

/** The same for texts that differ only in their line ends. */
export function textHash(content: string): string {
  return hashOf(content.replaceAll('\r\n', '\n'));
}
