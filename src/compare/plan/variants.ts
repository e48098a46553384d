import { basename, dirname } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, oneLine } from '../../base/text';
import { unique } from '../../base/values';
import type { Mode } from '../../formats/mode';
import type { Source } from '../../library/source';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { HookSet } from '../../workspace/hook-set';
import { nativeOf } from '../agent/native';
import { systemPromptOf } from '../answer-prompt';
import { CONTROL, type Variant } from '../design';
import type { HousedSkill } from './homes';

/** Each skill alone, and once more with each set of hooks. They get their keys and ids when the project is frozen. */
export function draftVariants(
  skills: readonly HousedSkill[],
  mode: Mode,
  hookSets: readonly HookSet[],
): { source: Source<SkillBody>; variant: Variant }[] {
  const suffixOf = (set: HookSet, index: number): string => {
    const hasNamesake = hookSets.some((other) => other !== set && other.name === set.name);
    return ` + ${oneLine(set.name, 60)}${hasNamesake ? ` (${index})` : ''}`;
  };
  const sources = skills.map(({ source }) => source);
  return skills.flatMap(({ source, home }, position) => {
    const [own, prompt] = [labelOf(sources, position), systemPromptOf(source.body, home).text];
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
        home,
      };
      return { source, variant };
    });
  });
}

type Named = Pick<Source<unknown>, 'name' | 'origin'>;

const fileOf = ({ origin }: Named): string | undefined =>
  'file' in origin && !('revision' in origin) ? origin.file : undefined;

/** Ways to tell namesakes apart, the most telling first. */
const MARKS = [
  (file: string): string => basename(dirname(file)),
  (file: string): string => basename(file),
  (file: string): string => basename(dirname(dirname(file))),
];

function markOf(source: Named, byFile: (file: string) => string): string {
  const { origin } = source;
  if ('revision' in origin) return origin.commit ? `git:${origin.revision}` : origin.revision;
  return 'version' in origin ? origin.version : byFile(fileOf(source) ?? '');
}

/** The name of the skill at `index`, with just enough added to set it apart from the others. */
export function labelOf(sources: readonly Named[], index: number): string {
  const source = sources[index];
  if (!source) return '';
  const name = oneLine(source.name, 100);
  const namesakes = sources.filter((other) => other.name === source.name);
  if (namesakes.length === 1 && name !== CONTROL.label) return name;
  // Beside a stored version, a file is the skill as it is now.
  if (fileOf(source) && namesakes.filter(fileOf).length === 1) return `${name} (current)`;
  const byFile = MARKS.find(
    (mark) => unique(namesakes.map((one) => markOf(one, mark))).length === namesakes.length,
  );
  return `${name} (${byFile ? oneLine(markOf(source, byFile), 40) : index + 1})`;
}
