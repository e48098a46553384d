import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, oneLine } from '../../base/text';
import { fieldText, parseSkill, withFields } from '../../formats/skill';
import { catalogue, type LibraryEntry } from '../../library/catalogue';
import { changing, type Library } from '../../library/library';
import { currentSource } from '../../library/resolve';
import { type FileChange, planRewrite } from '../../library/restore';
import { SKILLS } from '../../library/skills';
import { record, storeSource } from '../../library/store-source';
import { SKILL } from '../../workspace/asset-kinds';
import { type Asset, updateAsset } from '../../workspace/assets';
import { type SkillDraft, updateDraft } from '../../workspace/projects/skill-drafts';
import { writeProvenance } from '../../workspace/provenance';
import { type FrozenSkill, sourceIn, sourcesOf, textHash } from '../sources';
import { provenanceOf } from './draft';
import { bodyOf, LICENCE } from './files';
import { inPlaceOf } from './recompose';

export async function suggestedName(draft: SkillDraft): Promise<string> {
  const { meta } = sourceIn(await sourcesOf(draft.project), draft.record.base);
  return `${meta.name}-${draft.project.config.simulated ? 'simulated' : draft.record.method}`;
}

/** Stores the draft in the library as a skill of its own, with where it came from. */
export async function saveDraft(
  library: Library,
  draft: SkillDraft,
  given: string,
): Promise<Asset> {
  const name = oneLine(given, 100);
  if (isBlank(name)) throw new AssayError('BAD_USAGE', t`The name cannot be blank.`);
  if ((await catalogue(library, 'skill')).entries.some((entry) => entry.name === name))
    throw new AssayError(
      'BAD_USAGE',
      t`There is already a skill named "${name}".`,
      t`Choose another name.`,
    );
  const [{ content, files }, provenance] = await Promise.all([bodyOf(draft), provenanceOf(draft)]);
  const { meta: base } = sourceIn(await sourcesOf(draft.project), draft.record.base);
  const { fields } = parseSkill(content).value;
  const { asset } = await storeSource(library, SKILLS, {
    name,
    description: fieldText(fields, 'description') ?? base.description,
    type: base.type,
    body: { content: 'name' in fields ? withFields(content, { name }) : content, files },
    warnings: [],
    origin: { pasted: true },
  });
  await writeProvenance(asset, provenance);
  return changing(library, () =>
    updateAsset(library.workspace, SKILL, asset, { source: 'recomposed', purpose: base.purpose }),
  );
}

/** A source whose own file the draft could replace. */
export interface ApplyTarget {
  source: FrozenSkill;
  entry: LibraryEntry;
  file: string;
}

/** The base first. */
export async function applyTargets(
  library: Library,
  { project, record: { base } }: SkillDraft,
): Promise<[ApplyTarget, ...ApplyTarget[]]> {
  if (project.config.simulated)
    throw new AssayError(
      'BAD_USAGE',
      t`This draft comes from the simulator, so it is not written to your files.`,
    );
  const { entries } = await catalogue(library, 'skill');
  const [first, ...others] = (await sourcesOf(project))
    .sort((a, b) => Number(b.variant === base) - Number(a.variant === base))
    .flatMap((source) => {
      const entry = entries.find(({ id }) => id === source.meta.id);
      return entry?.file ? { source, entry, file: entry.file } : [];
    })
    .filter(({ file }, index, all) => all.findIndex((other) => other.file === file) === index);
  if (first) return [first, ...others];
  throw new AssayError(
    'BAD_USAGE',
    t`None of its sources is linked to a file of yours.`,
    t`Save it as a new skill, and export that.`,
  );
}

/** An Apply that has been worked out. Nothing is written until `apply`. */
export interface Application {
  changes: FileChange[];
  /** `previous` is the version that holds what the files had. Restoring it undoes this. */
  apply: () => Promise<{ asset: Asset; previous: string }>;
}

/** Plans to write the draft, with its files, over a source's own. It refuses to overwrite what the project never saw. */
export async function planApply(
  library: Library,
  draft: SkillDraft,
  { source, entry, file }: ApplyTarget,
): Promise<Application> {
  const { body: now } = await currentSource(SKILLS, entry, true);
  const [{ content, files }, provenance] = await Promise.all([bodyOf(draft), provenanceOf(draft)]);
  const versions = (await sourcesOf(draft.project)).filter(({ meta }) => meta.id === entry.id);
  const knownTexts = [
    ...versions.map((one) => textHash(one.content)),
    draft.record.applied[entry.id],
  ];
  const knownFiles = [files, ...(await Promise.all(versions.map((one) => one.files())))];
  const brought = Object.entries(files).filter(([path]) => !LICENCE.test(path) || !now.files[path]);
  const isEdited = (path: string): boolean => {
    const data = now.files[path];
    return data !== undefined && !knownFiles.some((known) => known[path]?.equals(data));
  };
  const edited = knownTexts.includes(textHash(now.content))
    ? brought.map(([path]) => path).find(isEdited)
    : file;
  if (edited !== undefined) {
    const message = t`${edited} has changed since the project was made, so nothing was written.`;
    throw new AssayError(
      'SOURCE_CHANGED',
      message,
      t`Save the draft as a new skill, or compare again with the skill as it is now.`,
    );
  }

  // Another source keeps its own name and description.
  const text =
    source.variant === draft.record.base
      ? content
      : inPlaceOf(now.content, parseSkill(content).value.body);
  const wanted = { content: text, files: { ...now.files, ...Object.fromEntries(brought) } };
  const rewrite = await planRewrite(library, SKILLS, entry, now, wanted);
  if (rewrite.changes.length === 0)
    throw new AssayError('BAD_USAGE', t`${file} is already the same as the draft.`);
  return {
    changes: rewrite.changes,
    apply: async () => {
      const previous = (await record(library, SKILLS, entry)).meta.version;
      const asset = await rewrite.apply();
      await writeProvenance(asset, provenance);
      await updateDraft(draft, {
        applied: { ...draft.record.applied, [entry.id]: textHash(text) },
      });
      return { asset, previous };
    },
  };
}
