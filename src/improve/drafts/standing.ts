// A draft's record lists what was applied. Whether the skill still holds it is read from the skill,
// since a later draft, Restore or git may have taken it out.
import { dirname, resolve } from 'node:path';
import type { LibraryEntry } from '../../library/catalogue';
import { readIfText } from '../../library/source';
import { realPathInside } from '../../system/files';
import { readSkillContent, SKILL } from '../../workspace/asset-kinds';
import { type Asset, listAssets, versionDir } from '../../workspace/assets';
import type { Project } from '../../workspace/projects/project';
import {
  type DraftApplication,
  draftText,
  readDrafts,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { type FrozenSkill, textHash } from '../sources';
import { applicationsTo, distanceBetween } from './applications';

/** One Apply, with the skill's text before it and after. */
interface AppliedStep {
  draft: number;
  application: DraftApplication;
  before: string | undefined;
  after: string;
}

/** Of the project's applications to a skill, the one that its text holds `now`. */
export async function standingIn(
  project: Project,
  skill: Pick<LibraryEntry, 'id' | 'asset'>,
  now: string,
): Promise<AppliedStep | undefined> {
  const steps: AppliedStep[] = [];
  for (const draft of await readDrafts(project)) {
    for (const application of await applicationsTo(draft, skill)) {
      const before = await storedText(skill.asset, application.previous);
      const after = (await storedText(skill.asset, application.version)) ?? application.text;
      steps.push({ draft: draft.number, application, before, after });
    }
  }
  steps.sort((a, b) => b.application.at.localeCompare(a.application.at));
  return steps[0]?.application.is_finished === false ? steps[0] : nearestOf(steps, now);
}

/** `steps` are the newest first, which wins a tie. A text from before a step holds what the skill held then. */
function nearestOf(steps: readonly AppliedStep[], now: string): AppliedStep | undefined {
  const [nearest] = steps
    .flatMap(({ after, before }, index) => [
      { index, text: after, isAfter: true },
      ...(before === undefined ? [] : [{ index, text: before, isAfter: false }]),
    ])
    .map((state) => ({ ...state, distance: distanceBetween(state.text, now) }))
    .sort((a, b) => a.distance - b.distance);
  if (!nearest) return undefined;
  const { index, text, isAfter } = nearest;
  return isAfter ? steps[index] : nearestOf(steps.slice(index + 1), text);
}

/** The skills that hold a draft. One whose history cannot tell is taken to hold it. */
export async function holdersOf(
  draft: SkillDraft,
): Promise<
  { id: string; name?: string | undefined; application?: DraftApplication | undefined }[]
> {
  const { project, number, record } = draft;
  const ids = Object.keys(record.applied);
  const items = ids.length > 0 ? (await listAssets(project.workspace, SKILL)).items : [];
  const holders = ids.map(async (id) => {
    const asset = items.find(({ meta }) => meta.id === id);
    const name = asset?.meta.name;
    const own = record.applications.filter(({ skill_id }) => skill_id === id);
    const now = asset && (await presentText(project, asset));
    if (now === undefined || (await applicationsTo(draft, { id, asset })).length === 0)
      return [{ id, name, application: own.at(-1) }];
    const standing = await standingIn(project, { id, asset }, now);
    if (standing?.draft !== number) return [];
    return [{ id, name, application: own.find(({ at }) => at === standing.application.at) }];
  });
  return (await Promise.all(holders)).flat();
}

/** Whether a source has been edited into a text that neither the project nor any of its drafts has. */
export async function hasOwnEdits(project: Project, source: FrozenSkill): Promise<boolean> {
  const { items } = await listAssets(project.workspace, SKILL);
  const asset = items.find(({ meta }) => meta.id === source.meta.id);
  const now = asset && (await presentText(project, asset));
  const drafts = await Promise.all((await readDrafts(project)).map(draftText));
  return now !== undefined && ![source.content, ...drafts].map(textHash).includes(textHash(now));
}

/** Its file, if that lies beside the workspace, and else its latest version. */
async function presentText({ workspace }: Project, asset: Asset): Promise<string | undefined> {
  const { source_path: path, version } = asset.meta;
  const { root } = workspace;
  const file = path && (await realPathInside(dirname(root), resolve(root, path)));
  return (file ? await readIfText(file) : undefined) ?? storedText(asset, version);
}

async function storedText(asset: Asset | undefined, version: string): Promise<string | undefined> {
  if (!asset) return undefined;
  return versionDir(asset, version)
    .then(readSkillContent)
    .catch(() => undefined);
}
