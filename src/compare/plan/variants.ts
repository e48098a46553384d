import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, oneLine } from '../../base/text';
import type { Mode } from '../../formats/mode';
import type { Source } from '../../library/source';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { HookSet } from '../../workspace/hook-set';
import { nativeOf } from '../agent/native';
import { systemPromptOf } from '../answer-prompt';
import type { Variant } from '../design';
import { labelOf } from '../labels';

/** Each skill alone, and once more with each set of hooks. They get their keys and ids when the project is frozen. */
export function draftVariants(
  sources: readonly Source<SkillBody>[],
  mode: Mode,
  hookSets: readonly HookSet[],
): { source: Source<SkillBody>; variant: Variant }[] {
  const suffixOf = (set: HookSet, index: number): string => {
    const hasNamesake = hookSets.some((other) => other !== set && other.name === set.name);
    return ` + ${oneLine(set.name, 60)}${hasNamesake ? ` (${index})` : ''}`;
  };
  return sources.flatMap((source, position) => {
    const [own, prompt] = [labelOf(sources, position), systemPromptOf(source.body).text];
    if (isBlank(prompt)) throw new AssayError('INVALID_FILE', t`The skill "${own}" is blank.`);
    return [undefined, ...hookSets].map((hooks, index) => {
      const label = own + (hooks ? suffixOf(hooks, index) : '');
      const native = mode === 'agent' ? nativeOf(source.body, source, hooks) : undefined;
      const variant = {
        key: label,
        skillId: '',
        name: source.name,
        label,
        version: '',
        prompt,
        native,
      };
      return { source, variant };
    });
  });
}
