import { posix } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank } from '../../base/text';
import { nativeOf } from '../../compare/agent/native';
import { systemPromptOf } from '../../compare/answer-prompt';
import type { Design, Variant } from '../../compare/design';
import { importedFrom } from '../../formats/instructions/imports';
import { isScript, linkedPaths, mentionedPaths } from '../../formats/references';
import { parseSkill } from '../../formats/skill';
import { textOf } from '../../library/skill-files';
import { placed, type SkillBody } from '../../workspace/asset-kinds';
import { draftText, type SkillDraft } from '../../workspace/projects/skill-drafts';
import { type FrozenSkill, sourcesOf } from '../sources';
import { missingFrom } from './kept';

type Files = SkillBody['files'];

export const LICENCE = /^(licen[cs]e|notice)\b/i;
const NAMED_FOLDER = /(?<![\w./-])([\w./-]{1,200})\/(?![\w.-])/g;

/** The draft as a whole skill: its text as it is now, and the files that the text refers to. */
export async function bodyOf(draft: SkillDraft, text?: string): Promise<SkillBody> {
  const content = text ?? (await draftText(draft));
  if (isBlank(parseSkill(content).value.body))
    throw new AssayError('INVALID_FILE', t`${draft.file} is blank.`);
  return bodyFor(draft, content);
}

/** A built skill, ready to run. As an agent it takes the place of its base, beside that one's hooks and rivals. */
export function variantOf(
  body: SkillBody,
  { key, skillId, label }: Pick<Variant, 'key' | 'skillId' | 'label'>,
  { variants }: Pick<Design, 'variants'>,
  baseKey: string,
): Variant {
  const { native: base, home } =
    variants.find((variant) => variant.key === baseKey) ?? variants[0] ?? {};
  const native = base && {
    ...nativeOf(body, base.skill, base.hooks),
    ...(base.rivals && { given: false, rivals: base.rivals }),
  };
  const prompt = systemPromptOf(body, home).text;
  return { key, skillId, name: label, label, version: 'draft', prompt, native, home };
}

type Origin = Pick<SkillDraft, 'project'> & { record: Pick<SkillDraft['record'], 'base' | 'kept'> };

/** An edit of a project's instructions lies where they do. */
export async function bodyFor(origin: Origin, content: string): Promise<SkillBody> {
  const { files, place } = await gather(origin, content);
  return { content, files, ...placed(place) };
}

/** What a reviewer should know of a draft with this text. */
export async function problemsOf(draft: SkillDraft, content: string): Promise<string[]> {
  const { files, clashes, sources } = await gather(draft, content);
  const isInvented = (path: string): boolean =>
    !Object.hasOwn(files, posix.normalize(path)) &&
    !sources.some((source) => source.content.includes(path));
  return [
    ...missingFrom(content, draft.record.kept).map(
      (text) => t`The draft lacks this passage, which you chose to keep: ${text}`,
    ),
    ...linkedPaths(content)
      .filter(isInvented)
      .map(
        (path) =>
          t`The draft links to ${path}, which none of the skills that it was made from has.`,
      ),
    ...clashes,
  ];
}

/** Where sources differ over a file, it comes from one whose kept passage names it, or else from the base. */
async function gather(
  { project, record }: Origin,
  content: string,
): Promise<{ files: Files; place: string | undefined; clashes: string[]; sources: FrozenSkill[] }> {
  const sources = await sourcesOf(project);
  const place = sources.find(({ variant }) => variant === record.base)?.place;
  const offers = new Map<string, { label: string; claim: number; data: Buffer }[]>();
  for (const { variant, label, files } of sources) {
    const all = await files();
    const wanted =
      place === undefined ? referredTo(content, all) : importedFrom(place, content, all);
    for (const [path, data] of Object.entries(wanted)) {
      const isNamed = record.kept.some((one) => one.variant === variant && one.text.includes(path));
      const claim = 2 * Number(isNamed) + Number(variant === record.base);
      offers.set(path, [...(offers.get(path) ?? []), { label, claim, data }]);
    }
  }
  const [chosen, clashes] = [new Map<string, Buffer>(), [] as string[]];
  for (const [path, all] of offers) {
    const [best] = all.sort((a, b) => b.claim - a.claim);
    if (!best) continue;
    chosen.set(path, best.data);
    if (!LICENCE.test(path) && all.some(({ data }) => !data.equals(best.data)))
      clashes.push(
        t`The skills that the draft was made from have different copies of ${path}. The draft has the one from ${best.label}.`,
      );
  }
  return { files: Object.fromEntries(chosen), place, clashes, sources };
}

/** A script brings its whole folder, which it may import from, and so does a folder that is named. */
function referredTo(content: string, files: Files): Files {
  const all = Object.keys(files);
  const wanted = new Set(all.filter((path) => LICENCE.test(path)));
  const pages = new Map([['.', content]]);
  for (const [from, text] of pages) {
    const named = new Set(
      [...linkedPaths(text), ...mentionedPaths(text)].flatMap((path) => [
        posix.normalize(path),
        posix.join(posix.dirname(from), path),
      ]),
    );
    const folders = [
      ...all.filter((path) => named.has(path) && isScript(path)).map((path) => posix.dirname(path)),
      ...[...text.matchAll(NAMED_FOLDER)].map(([, folder = '']) => posix.normalize(folder)),
    ];
    const isInFolder = (path: string): boolean =>
      folders.some((folder) => path.startsWith(`${folder}/`) || (folder === '.' && isScript(path)));
    for (const [path, data] of Object.entries(files)) {
      if (wanted.has(path) || !(named.has(path) || isInFolder(path))) continue;
      wanted.add(path);
      const page = /\.(md|txt)$/i.test(path) || isScript(path) ? textOf(data) : undefined;
      if (page !== undefined) pages.set(path, page);
    }
  }
  return Object.fromEntries(Object.entries(files).filter(([path]) => wanted.has(path)));
}
