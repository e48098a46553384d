import { isDeepStrictEqual } from 'node:util';
import { t } from '../../base/l10n';
import { isChoosable } from '../../formats/native-skill';
import type { RubricChoice } from '../../formats/rubric';
import { parseSkill } from '../../formats/skill';
import { RUBRIC_IDS } from '../../grading/rubrics';
import { findEntry } from '../../library/catalogue';
import { pastStates, savedStates } from '../../library/history/saved-states';
import type { Library } from '../../library/library';
import { resolveSource, splitReference } from '../../library/resolve';
import { readSkillAt, SKILLS } from '../../library/skills';
import type { Source } from '../../library/source';
import { SKILL, type SkillBody } from '../../workspace/asset-kinds';
import { contentHash } from '../../workspace/assets';
import { listProjects } from '../../workspace/projects/project';
import type { SettingsLayer } from '../../workspace/settings';
import type { ModeRequest } from '../agent/terms';
import { systemPromptOf } from '../answer-prompt';
import { kindOf } from '../kinds';

/**
 * What an edit changed, and so which test can tell: any comparison for the `prompt`, agent mode for
 * its `equipment` (scripts, other files and settings), and a trigger test for the `description`.
 */
type EditKind = 'prompt' | 'equipment' | 'description';

/** An earlier state of a skill, by the reference that `planComparison` takes. */
export interface EarlierState {
  reference: string;
  label: string;
  /** When it was recorded or saved. */
  at?: string | undefined;
  edit: EditKind;
  /** Claude could have chosen it, so it can take part in a trigger test. */
  isChoosable: boolean;
}

const MOST_SAVED = 8;
const NAMING = ['name', 'description', 'when_to_use'];

/** Undefined when only the name or the line ends differ. */
function editBetween(before: SkillBody, after: SkillBody): EditKind | undefined {
  const differ = (aspect: (skill: SkillBody) => unknown): boolean =>
    !isDeepStrictEqual(aspect(before), aspect(after));
  const fields = ({ content }: SkillBody, isWanted: (key: string) => boolean): object =>
    Object.fromEntries(
      Object.entries(parseSkill(content).value.fields).filter(([key]) => isWanted(key)),
    );
  if (differ((skill) => systemPromptOf(skill).text)) return 'prompt';
  if (differ((skill) => [skill.files, fields(skill, (key) => !NAMING.includes(key))]))
    return 'equipment';
  // Claude Code reads no description in a rules file.
  if (after.place !== undefined) return undefined;
  return differ((skill) => fields(skill, (key) => key !== 'name')) ? 'description' : undefined;
}

/**
 * What an edited skill can be compared with: its previous version, the states in which the editor
 * saw it, and its last commit. Only those that differ from it, and each once.
 */
export async function earlierStates(library: Library, skill: string): Promise<EarlierState[]> {
  const { body: now, origin } = await resolveSource(library, SKILLS, skill);
  const file = 'file' in origin ? origin.file : undefined;
  const entry = await findEntry(library, 'skill', skill).catch(() => undefined);
  const seen = new Set<string>();
  const stateOf = (
    body: SkillBody | undefined,
    state: Pick<EarlierState, 'reference' | 'label' | 'at'>,
  ): EarlierState[] => {
    const edit = body && editBetween(body, now);
    if (!edit || seen.size === seen.add(contentHash(SKILL, body)).size) return [];
    return [{ ...state, edit, isChoosable: isChoosable(body.content) }];
  };

  const previous: EarlierState[] = [];
  for (const { meta, read } of await pastStates(entry?.asset)) {
    const { id, version, updated_at: at } = meta;
    const label = t`The previous version, ${version}`;
    previous.push(...stateOf(await read(), { reference: `${id}@${version}`, label, at }));
    if (previous.length > 0) break;
  }
  const head = file ? await readSkillAt(file, 'HEAD').catch(() => undefined) : undefined;
  const committed = stateOf(head?.body, {
    reference: `${file ?? ''}@git:HEAD`,
    label: t`The last commit, git HEAD`,
  });

  // Those from before the previous version are in the history, and are no part of this edit.
  const since = (await savedStates(library, file)).filter(
    ({ meta }) => (meta.updated_at ?? '') > (previous[0]?.at ?? ''),
  );
  const saved: EarlierState[] = [];
  for (const { meta, read } of [...since.slice(-1), ...since.slice(0, MOST_SAVED)]) {
    const { version, updated_at: at } = meta;
    const label =
      version === 'saved-1' ? t`Before your edits, ${version}` : t`An earlier save, ${version}`;
    const body = await read().catch(() => undefined);
    saved.push(...stateOf(body, { reference: `${file ?? ''}@${version}`, label, at }));
  }
  return [...previous, ...committed, ...saved];
}

/** A comparison cannot tell such skills apart, since each is loaded whatever it says of itself. */
export function descriptionNotes([first, ...others]: readonly Source<SkillBody>[]): string[] {
  return first && others.some(({ body }) => editBetween(first.body, body) === 'description')
    ? [
        t`Only the description of ${first.name} differs, which decides when it is loaded. A trigger test measures that: Test Triggers, or assay triggers.`,
      ]
    : [];
}

interface LastTerms {
  flags: SettingsLayer;
  request: ModeRequest & {
    repeats: number;
    margin: number;
    judgeSamples: number;
    rubric: RubricChoice | undefined;
  };
}

/** The settings of a skill's last comparison, if it has had one. Those in `given` outrank them. */
export async function lastTerms(
  library: Library,
  skill: string,
  given: SettingsLayer = {},
): Promise<LastTerms | undefined> {
  const { name } = splitReference(skill);
  const entry = await findEntry(library, 'skill', name).catch(() => undefined);
  const last = (await listProjects(library.workspace)).items.find(
    ({ config }) =>
      kindOf(config).comparesSkills &&
      !config.simulated &&
      !config.made_by &&
      !config.spot_check &&
      config.skills.some(({ ref_id }) => ref_id === entry?.id),
  );
  if (!last) return undefined;
  const { cli_config, agent, repeats, judge_samples = 1, margin, ...config } = last.config;
  const { settings } = cli_config;
  const scenario = (
    key: string,
    model: string,
  ): NonNullable<SettingsLayer['scenarios']>[string] => {
    const [own, then] = [given.scenarios?.[key], settings.scenarios?.[key]];
    return {
      model: own?.model ?? model,
      timeout_seconds: own?.timeout_seconds ?? then?.timeout_seconds,
      retries: own?.retries ?? then?.retries,
    };
  };
  const [rubric] = (config.chosen_rubric ? config.rubrics : []).map(({ id, ...own }) =>
    RUBRIC_IDS.includes(id) ? id : own,
  );
  return {
    flags: {
      ...given,
      effort: given.effort ?? cli_config.effort,
      judge_effort:
        given.judge_effort ?? cli_config.judge_effort ?? given.effort ?? cli_config.effort,
      scenarios: {
        test_exec: scenario('test_exec', cli_config.model),
        scoring: scenario('scoring', cli_config.judge_model),
      },
    },
    request: {
      repeats,
      margin,
      judgeSamples: judge_samples,
      mode: agent ? 'agent' : 'prompt',
      ...(agent && { maxTurns: agent.max_turns, maxCost: agent.max_cost_usd }),
      rubric,
    },
  };
}
