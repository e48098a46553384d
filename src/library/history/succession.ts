import { basename, dirname, join, relative } from 'node:path';
import pMap from 'p-map';
import { likeness } from '../../base/likeness';
import { unique } from '../../base/values';
import { fieldText, parseSkill } from '../../formats/skill';
import { isInside, portablePath, statOf } from '../../system/files';
import { readSkillContent } from '../../workspace/asset-kinds';
import { type Asset, listAssets, updateAsset, versionDir } from '../../workspace/assets';
import { READ_AT_ONCE, writeText } from '../../workspace/storage';
import { pluginCache } from '../discovery/plugins';
import { isWrittenSince, Links, sourcePathOf } from '../links';
import { isSkillFile } from '../skill-files';
import { phrasesOf } from '../skills';
import { RELATED } from '../source';

/** What became of a skill that follows no file, or whose place an unrelated skill has taken. */
export interface Succession {
  /** The file that surely carries it on. */
  file?: string;
  /** Files that might. Only the user can say. */
  candidates: string[];
}

/** What a text is recognised by. */
interface Traits {
  content: string;
  names: string[];
  description: string;
  body: string;
  phrases: () => ReadonlySet<string>;
}

interface Orphan {
  asset: Asset;
  /** Its latest text, and the one that its file last held. */
  texts: Traits[];
  /** Where its file was, unless it never had one of the user's. */
  formerly: string | undefined;
  /** An unrelated text lies there now. That is a rewrite, unless the skill turns up elsewhere. */
  isDisplaced?: boolean;
}

interface Newcomer extends Traits {
  file: string;
  writtenAt: number;
  /** When it was written, or its folder was renamed. */
  placedAt: number;
}

const KINSHIP = { none: 0, unclear: 1, edited: 2, same: 3 } as const;

/**
 * Matches the skills that follow no file with the files that are new to the library: a folder that
 * was renamed, a download that was installed, a plugin that was updated. By the skills' ids.
 */
export async function successions(
  links: Links,
  items: readonly Asset[],
  undiscovered: readonly string[] = [],
): Promise<Map<string, Succession>> {
  const orphans = (await pMap(items, (one) => orphanOf(links, one), READ_AT_ONCE)).flat();
  if (orphans.length === 0) return new Map();
  const owners = new Map(items.map(({ meta }) => [links.pathOf(meta), meta]));
  // To use a file is no answer to the question whose it is, so one that was recorded since stays in question.
  const isInQuestion = ({ formerly, asset, isDisplaced }: Orphan, file: string): boolean => {
    const owner = owners.get(file);
    if (isDisplaced) return !owner;
    const since = asset.meta.updated_at ?? '';
    return !owner || (formerly !== undefined && (owner.created_at ?? '') > since);
  };
  const files = unique([...links.discovered.files.keys(), ...undiscovered]).filter((file) =>
    orphans.some((orphan) => isInQuestion(orphan, file)),
  );
  const newcomers = (await pMap(files, (file) => newcomerOf(links, file), READ_AT_ONCE)).flat();
  const pairs = orphans
    .flatMap((orphan) =>
      newcomers.flatMap((newcomer) => {
        if (!isInQuestion(orphan, newcomer.file)) return [];
        const kinship = kinshipOf(links, orphan, newcomer);
        if (kinship === KINSHIP.none) return [];
        const { formerly, asset, isDisplaced } = orphan;
        const { file, placedAt } = newcomer;
        // A copy that was there all along does not draw the history away from a rewrite.
        if (isDisplaced && !isWrittenSince(placedAt, asset.meta)) return [];
        const isNear = formerly && dirname(dirname(formerly)) === dirname(dirname(file));
        const rank = kinship * 3 + (isNear ? 2 : formerly ? 1 : 0);
        return { id: asset.meta.id, file, kinship, rank, formerly };
      }),
    )
    .sort((a, b) => b.rank - a.rank);

  const found = new Map<string, Succession>();
  const taken = new Set<string>();
  const isOpen = ({ id, file }: (typeof pairs)[number]): boolean =>
    !found.get(id)?.file && !taken.has(file);
  for (const pair of pairs) {
    if (!isOpen(pair)) continue;
    const { id, file, kinship, rank, formerly } = pair;
    const hasRival = (): boolean =>
      pairs.some(
        (other) =>
          other !== pair &&
          other.rank >= rank &&
          (other.id === id || other.file === file) &&
          isOpen(other),
      );
    // Of several installations of one download, any will do.
    const isSure =
      (kinship === KINSHIP.same && !formerly) || (kinship > KINSHIP.unclear && !hasRival());
    if (isSure && !owners.has(file)) {
      found.set(id, { file, candidates: [] });
      taken.add(file);
    } else found.set(id, { candidates: [...(found.get(id)?.candidates ?? []), file] });
  }
  for (const one of found.values())
    one.candidates = one.candidates.filter((file) => !taken.has(file));
  return found;
}

function traitsOf(content: string, name: string): Traits {
  const { fields, body } = parseSkill(content).value;
  let phrases: ReadonlySet<string> | undefined;
  return {
    content: content.replace(/\r\n/g, '\n'),
    // An export turns "My Skill" into my-skill.
    names: [name, fieldText(fields, 'name') ?? name].map((one) =>
      one.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-'),
    ),
    description: fieldText(fields, 'description') ?? '',
    body: body.trim(),
    phrases: () => (phrases ??= phrasesOf(body)),
  };
}

async function orphanOf(links: Links, asset: Asset): Promise<Orphan[]> {
  const { meta } = asset;
  if (meta.kept_apart) return [];
  const file = await links.fileOf(meta);
  if (file && !isWrittenSince(await placingOf(file), meta)) return [];
  const path = links.pathOf(meta);
  const isSuperseded = path && isInside(pluginCache(links.library), path);
  const texts = await pMap(unique([meta.version, meta.source_version ?? meta.version]), (version) =>
    versionDir(asset, version)
      .then(readSkillContent)
      .then(
        (content) => [traitsOf(content, meta.name)],
        () => [],
      ),
  );
  const formerly = file ?? (isSuperseded ? path : await links.lost(meta));
  const orphan = { asset, texts: texts.flat(), formerly };
  if (!file) return [orphan];
  return (await newcomerOf(links, file))
    .filter((now) => kinshipOf(links, orphan, now) < KINSHIP.edited)
    .map(() => ({ ...orphan, isDisplaced: true }));
}

async function newcomerOf(links: Links, file: string): Promise<Newcomer[]> {
  const found = await links.peek(file).catch(() => undefined);
  if (!found) return [];
  const writtenAt = (await statOf(file))?.mtimeMs ?? 0;
  const placedAt = await placingOf(file);
  return [{ ...traitsOf(found.content, found.name), file, writtenAt, placedAt }];
}

/** A rename leaves the time of writing alone, and shows in the `ctime` of what was renamed. */
async function placingOf(file: string): Promise<number> {
  const paths = isSkillFile(basename(file)) ? [file, dirname(file)] : [file];
  const found = await Promise.all(paths.map((path) => statOf(path)));
  return Math.max(...found.map((one) => one?.ctimeMs ?? 0));
}

/** A name alone proves nothing: unrelated skills share names, and Restore writes over the file. */
function kinshipOf(links: Links, { asset, texts, formerly }: Orphan, now: Newcomer): number {
  const [from, to] = [formerly, now.file].map((file) => file && territoryOf(links, file));
  const isPlugin = isInside(pluginCache(links.library), now.file);
  const isWithinReach = formerly ? from === to : !isPlugin;
  // A file that was last written before we read the skill's own is some other file.
  const couldBeEdit = isWithinReach && isWrittenSince(now.writtenAt, asset.meta);
  const kinships = texts.map((then) => {
    const isNamesake = then.names.some((name) => now.names.includes(name));
    if (!isNamesake && !formerly) return KINSHIP.none;
    // People keep one skill both in a project and in ~/.claude, and a branch may lack the project's.
    if (then.content === now.content)
      return !formerly || isWithinReach ? KINSHIP.same : KINSHIP.unclear;
    if (isNamesake && isPlugin && isWithinReach) return KINSHIP.edited;
    const signs = [
      isNamesake,
      then.description !== '' && then.description === now.description,
      then.body === now.body,
      likeness(then.phrases(), now.phrases()) >= RELATED,
    ].filter(Boolean).length;
    if (signs >= 2 && couldBeEdit) return KINSHIP.edited;
    return signs > 0 && formerly ? KINSHIP.unclear : KINSHIP.none;
  });
  return Math.max(KINSHIP.none, ...kinships);
}

/** The project, the user's own folder, or one installed plugin in any of its versions. */
function territoryOf(links: Links, file: string): string {
  const cache = pluginCache(links.library);
  if (isInside(cache, file)) return portablePath(cache, file).split('/', 2).join('/');
  return links.isPersonal(file) ? 'personal' : 'project';
}

/** Where a file went that lay in a skill's folder, now that the skill has moved. */
export async function movedAlong(
  path: string,
  from: string | undefined,
  to: string,
): Promise<string | undefined> {
  if (!from || !isSkillFile(basename(from)) || !isInside(dirname(from), path)) return undefined;
  const moved = join(dirname(to), relative(dirname(from), path));
  return !(await statOf(path)) && (await statOf(moved)) ? moved : undefined;
}

/** Ties an item to another file. The cases in a skill's folder go with it. The caller holds the lock. */
export async function relink(links: Links, asset: Asset, file: string): Promise<Asset> {
  const { library, kind } = links;
  const { workspace } = library;
  const turnsPersonal = kind === 'skill' && links.isPersonal(file);
  if (turnsPersonal) await writeText(join(asset.dir, '.gitignore'), '*\n');
  if (kind === 'skill') {
    const cases = await Links.of(library, 'baseline');
    for (const baseline of (await listAssets(workspace, { name: 'baseline' })).items) {
      const path = cases.pathOf(baseline.meta);
      const moved = path && (await movedAlong(path, links.pathOf(asset.meta), file));
      if (moved) await relink(cases, baseline, moved);
    }
  }
  return updateAsset(workspace, { name: kind }, asset, {
    source_path: sourcePathOf(library, file),
    kept_apart: undefined,
    joined_to: undefined,
    ...(turnsPersonal && { personal: true }),
  });
}
