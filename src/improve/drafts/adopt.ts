import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, oneLine } from '../../base/text';
import { fieldText, parseSkill, withFields } from '../../formats/skill';
import { catalogue } from '../../library/catalogue';
import { changing, type Library } from '../../library/library';
import { SKILLS } from '../../library/skills';
import { storeSource } from '../../library/store-source';
import { SKILL } from '../../workspace/asset-kinds';
import { type Asset, updateAsset } from '../../workspace/assets';
import type { SkillDraft } from '../../workspace/projects/skill-drafts';
import { writeProvenance } from '../../workspace/provenance';
import { sourceIn, sourcesOf } from '../sources';
import { provenanceOf } from './draft';
import { bodyOf } from './files';

export async function suggestedName(draft: SkillDraft): Promise<string> {
  const { meta } = sourceIn(await sourcesOf(draft.project), draft.record.base);
  return `${meta.name}-${draft.project.config.simulated ? 'simulated' : draft.record.method}`;
}

/** The name as it would be stored. It throws for one that a new skill cannot have. */
export async function freeName(library: Library, given: string): Promise<string> {
  const name = oneLine(given, 100);
  if (isBlank(name)) throw new AssayError('BAD_USAGE', t`The name cannot be blank.`);
  if ((await catalogue(library, 'skill')).entries.some((entry) => entry.name === name))
    throw new AssayError(
      'BAD_USAGE',
      t`There is already a skill named "${name}".`,
      t`Choose another name.`,
    );
  return name;
}

/** Stores the draft in the library as a skill of its own, with where it came from. */
export async function saveDraft(
  library: Library,
  draft: SkillDraft,
  given: string,
): Promise<Asset> {
  const name = await freeName(library, given);
  const [body, provenance] = await Promise.all([bodyOf(draft), provenanceOf(draft)]);
  const { meta: base } = sourceIn(await sourcesOf(draft.project), draft.record.base);
  const { content } = body;
  const { fields } = parseSkill(content).value;
  const { asset } = await storeSource(library, SKILLS, {
    name,
    description: fieldText(fields, 'description') ?? base.description,
    type: base.type,
    body: { ...body, content: 'name' in fields ? withFields(content, { name }) : content },
    warnings: [],
    origin: { pasted: true },
  });
  await writeProvenance(asset, provenance);
  return changing(library, () =>
    updateAsset(library.workspace, SKILL, asset, { source: 'recomposed', purpose: base.purpose }),
  );
}
