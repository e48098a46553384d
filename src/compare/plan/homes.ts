import { realpath } from 'node:fs/promises';
import { t } from '../../base/l10n';
import { listOf, plural } from '../../base/text';
import { nativeName } from '../../formats/native-skill';
import { slashCommandIn } from '../../formats/surroundings/arguments';
import {
  membersOf,
  sharedFilesOf,
  type SkillHome,
  withoutOwnFiles,
} from '../../formats/surroundings/home';
import { homeOfSkill } from '../../library/home/collect';
import type { Library } from '../../library/library';
import { placeOfSource } from '../../library/links';
import type { Source } from '../../library/source';
import type { BaselineBody, SkillBody } from '../../workspace/asset-kinds';
import type { Trial, Variant } from '../design';
import type { CheckCounting } from '../scheme';

/** A skill with what it has around it. */
export interface HousedSkill {
  source: Source<SkillBody>;
  home: SkillHome | undefined;
}

/** One that has no home of its own, such as a copy, borrows the first that there is. `others` are under test already. */
export async function withHomes(
  library: Library,
  sources: readonly Source<SkillBody>[],
  { mode = 'prompt', skipExec, triggers }: CheckCounting,
  others: readonly Variant[] = [],
  cases: readonly Source<BaselineBody>[] = [],
): Promise<HousedSkill[]> {
  const tested = [...sources, ...others].map(({ name }) => nativeName(name));
  const baselines: string[] = [];
  for (const source of cases) {
    const place = await placeOfSource(library, 'baseline', source);
    if (place) baselines.push(await realpath(place).catch(() => place));
  }
  const request = { mode, mayAsk: !skipExec, tested, baselines };
  const homes: (SkillHome | undefined)[] = [];
  for (const source of triggers ? [] : sources) {
    const file = await placeOfSource(library, 'skill', source);
    homes.push(
      file && source.body.place === undefined
        ? await homeOfSkill(library, file, source.body, request)
        : undefined,
    );
  }
  const first = [...others.map(({ home }) => home), ...homes].find(Boolean);
  return sources.map((source, index) => ({
    source,
    home: homes[index] ?? (first && withoutOwnFiles(first)),
  }));
}

/** Marks the cases whose input is a slash command of a skill under test, or of its plugin. */
export function withCommands(trials: readonly Trial[], variants: readonly Variant[]): Trial[] {
  const own = variants.map(({ name, native }) => native?.skill.name ?? nativeName(name));
  const others = variants.flatMap(({ home, native }) => (home && native ? membersOf(home) : []));
  return trials.map((trial) => {
    const { name = '' } = slashCommandIn(trial.testCase.input) ?? {};
    if (own.includes(name)) return { ...trial, calls: 'skill' };
    return others.some((one) => one.name === name && one.kind !== 'agent')
      ? { ...trial, calls: 'other' }
      : trial;
  });
}

/** What comes along for an agent. The control gets it too, so the quote has to list it. */
export function homeNotes(home: SkillHome | undefined): string[] {
  if (!home) return [];
  const [members, shared] = [
    membersOf(home).map(({ name }) => name),
    sharedFilesOf(home).map(([path]) => path),
  ];
  const parts = [
    members.length > 0 && t`the skills and agents ${listOf(members, 6)}`,
    shared.length > 0 && t`${plural(shared.length, 'file')}, such as ${listOf(shared, 3)}`,
  ].filter((part) => part !== false);
  return parts.length > 0
    ? [t`it comes with ${parts.join(t`, and `)}; a run with no skill gets those too`]
    : [];
}
