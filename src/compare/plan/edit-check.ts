import { t } from '../../base/l10n';
import { findEntry } from '../../library/catalogue';
import type { Library } from '../../library/library';
import { previousVersion, resolveSource } from '../../library/resolve';
import { readSkillAt, SKILLS } from '../../library/skills';
import type { SkillBody } from '../../workspace/asset-kinds';
import { systemPromptOf } from '../answer-prompt';

const promptOf = (skill: SkillBody): string => systemPromptOf(skill).text;

/** An earlier state of a skill, by the reference that `planComparison` takes. */
export interface EarlierState {
  reference: string;
  label: string;
}

/** What an edited skill can be compared with: its previous version, and its last commit. Only those whose prompt differs. */
export async function earlierStates(library: Library, file: string): Promise<EarlierState[]> {
  const now = promptOf((await SKILLS.readPath(file)).body);
  const entry = await findEntry(library, 'skill', file).catch(() => undefined);
  const version = entry && (await previousVersion(SKILLS, entry));
  const states = new Map<string, EarlierState>();

  const committed = await readSkillAt(file, 'HEAD').catch(() => undefined);
  if (entry && version) {
    const reference = `${entry.id}@${version}`;
    const { body } = await resolveSource(library, SKILLS, reference);
    states.set(promptOf(body), {
      reference,
      label: t`The previous version, ${version}`,
    });
  }
  const committedPrompt = committed && promptOf(committed.body);
  if (committedPrompt && !states.has(committedPrompt))
    states.set(committedPrompt, {
      reference: `${file}@git:HEAD`,
      label: t`The last commit, git HEAD`,
    });
  states.delete(now);
  return [...states.values()];
}
