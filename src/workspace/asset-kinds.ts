import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isRecord } from '../base/values';
import { z } from '../base/zod';
import { type SourceSkill, sourceSkill, type TestCase, testCase } from '../formats/case';
import { readOwnRubric } from '../formats/import/rubric';
import { mergeCases, type MergedBody } from '../formats/merge-cases';
import { NEED_KINDS } from '../formats/needs/need';
import { packCases } from '../formats/packs';
import { type RubricChoice, rubricWeight } from '../formats/rubric';
import { ifPresent } from '../system/files';
import { packsAsFiles, unpackCases } from './attachments';
import { type Files, readFolder, readJson, readText, toJson, under } from './storage';

const numberedVersion = z.string().regex(/^v\d+$/);

export const assetMeta = z.looseObject({
  id: z.string().regex(/^[\w-]{8,}$/),
  name: z.string(),
  description: z.string().default(''),
  author: z.string().default(''),
  purpose: z.string().default('general'),
  provider: z.string().default('local'),
  version: numberedVersion,
  status: z.string().default('active'),
  created_at: z.string().optional().catch(undefined),
  updated_at: z.string().optional(),
  case_count: z.number().optional(),
  /** The version that this one brought back. */
  restored_from: z.string().optional(),
  /** Skills only: `skill`, `agent` or `instructions`. */
  type: z.string().optional(),
  /** The file that it was read from, relative to the workspace or to `~/.claude`, and how. */
  source_path: z.string().optional(),
  input_column: z.string().optional(),
  /** Empty when the user has said that there is none. */
  expected_column: z.string().optional(),
  /** The version that was last read from outside, and the hash of its content. */
  source_version: numberedVersion.optional(),
  source_hash: z.string().optional(),
  /** Baselines only: Auto Save made this version and may add to it, since nothing has used it. */
  auto_saved: z.boolean().optional(),
  /** Where the merge that made this version met two edits of one thing. */
  conflicts: z.array(z.string()).optional(),
  /** The version with the library's edits, while a merge with the file is half stored. */
  unmerged_version: numberedVersion.optional(),
  /** Files that were imported or exported as copies of it, named as `source_path` is. */
  copy_paths: z.array(z.string()).optional(),
  /** By such a path: the version that the copy last held, from which its edits are merged. */
  copy_versions: z.record(z.string(), numberedVersion).optional(),
  /** The item that took over its file and its versions. */
  joined_to: z.string().optional(),
  /** The user has said that no file carries it on. */
  kept_apart: z.boolean().optional(),
  /** Details that the user has set, which the file then no longer overwrites. */
  edited_fields: z.array(z.string()).optional(),
  /** A skill from outside the open folder. Its copies stay out of git. */
  personal: z.boolean().optional(),
  /** Skills only: needs guessed from the wording that the user has overruled. */
  not_needed: z.array(z.enum(NEED_KINDS)).optional(),
});
export type AssetMeta = z.infer<typeof assetMeta>;

/** How one kind of library item lies in its folder, beside its `meta.json`. */
export interface AssetKind<Body> {
  name: 'skill' | 'baseline';
  /** The file to show when the item is opened. */
  mainFile: string;
  read: (dir: string) => Promise<Body>;
  toFiles: (body: Body, meta: Pick<AssetMeta, 'id' | 'version'>) => Files;
  metaOf: (body: Body) => object;
  /** What a new version takes over from the one before. */
  inherit?: (before: Body, after: Body) => Body;
  /** Joins the edits made in the library with those made in the item's file. */
  merge?: (base: Body, library: Body, file: Body) => MergedBody<Body>;
}

export interface SkillBody {
  /** The file as it was written, front matter included. */
  content: string;
  /** Its supporting files, by relative path. */
  files: Record<string, Buffer>;
  /** Only for a CLAUDE.md or the like: its path in its project, at whose root the paths of `files` then start. */
  place?: string;
}

export const PLACE_FILE = 'place.txt';

/** Nothing for a skill, whose body stays as it always was. */
export const placed = (place: string | undefined): Pick<SkillBody, 'place'> =>
  place === undefined ? {} : { place };

export function readSkillPlace(dir: string): Promise<string | undefined> {
  return ifPresent(readFile(join(dir, PLACE_FILE), 'utf8'));
}

export function readSkillContent(dir: string): Promise<string> {
  return readText(join(dir, 'content.txt'));
}

export const SKILL: AssetKind<SkillBody> = {
  name: 'skill',
  mainFile: 'content.txt',
  read: async (dir) => ({
    content: await readSkillContent(dir),
    files: await readFolder(join(dir, 'files')),
    ...placed(await readSkillPlace(dir)),
  }),
  toFiles: ({ content, files, place }) => ({
    'content.txt': content,
    ...under('files', files),
    ...(place !== undefined && { [PLACE_FILE]: place }),
  }),
  metaOf: () => ({ content_file: 'content.txt' }),
};

export interface BaselineBody {
  /** The rubric that its author chose or wrote, if any. */
  rubric?: RubricChoice | undefined;
  /** How much the rubric counts beside a case's checks. By default, as much as all of them. */
  rubric_weight?: number | undefined;
  /** The skill that its cases were generated from, if any. */
  source_skill?: SourceSkill | undefined;
  cases: TestCase[];
  /** Fields of the stored file that we do not know. They are kept, and are no part of its content. */
  unknown?: object | undefined;
}

/** An own rubric is held to the rules of an import, since a stored file can be edited by hand. */
const storedRubric = z.unknown().transform((written, context): RubricChoice => {
  if (typeof written === 'string') return written;
  const { rubric, problems } = readOwnRubric(
    isRecord(written) || Array.isArray(written) ? written : {},
  );
  for (const { severity, path, message } of problems) {
    if (severity === 'error') context.addIssue({ code: 'custom', path: path.slice(1), message });
  }
  return rubric ?? z.NEVER;
});

/** A stored baseline may be unfinished: empty, or with a blank input. A run refuses those. */
export const casesFile = z.looseObject({
  rubric: storedRubric.optional(),
  rubric_weight: rubricWeight.optional(),
  source_skill: sourceSkill.optional(),
  cases: z.array(testCase.extend({ input: z.string().default('') })),
});

export const BASELINE: AssetKind<BaselineBody> = {
  name: 'baseline',
  mainFile: 'cases.json',
  async read(dir) {
    const stored = await readJson(join(dir, 'cases.json'), casesFile, 'verbatim');
    const { rubric, rubric_weight, source_skill, cases, ...rest } = stored;
    const others = Object.entries(rest).filter(
      ([key]) => key !== 'baseline_id' && key !== 'version',
    );
    const unknown = others.length > 0 ? Object.fromEntries(others) : undefined;
    return { rubric, rubric_weight, source_skill, cases: await unpackCases(cases, dir), unknown };
  },
  merge: mergeCases,
  inherit: ({ unknown }, after) => ({ ...after, unknown }),
  toFiles: ({ rubric, rubric_weight, source_skill, unknown, ...body }, { id, version }) => {
    const { cases, packs } = packCases(body.cases);
    return {
      ...packsAsFiles(packs),
      // Parsing puts the fields in one order, so that equal cases make equal files.
      'cases.json': toJson({
        baseline_id: id || undefined,
        version: version || undefined,
        ...(id && unknown),
        ...casesFile.parse({ rubric, rubric_weight, source_skill, cases }),
      }),
    };
  },
  metaOf: ({ cases }) => ({ case_count: cases.length }),
};
