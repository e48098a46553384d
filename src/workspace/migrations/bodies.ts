import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from '../../base/zod';
import type { InheritedKind } from '../skillmanager/folders';
import { readJson, readText, toJson } from '../storage';
import type { Cross, MigrationChange, Side } from './changes';

/** How the text of a skill, or the cases of a baseline, are read, rewound and written. */
export interface VersionHistory<Body> {
  kind: InheritedKind;
  read: (dir: string) => Promise<Body>;
  cross: Cross<Body>;
  toFiles: (body: Body, id: string, version: string) => Record<string, string>;
  metaOf: (body: Body) => object;
}

const texts = z.object({ before: z.string(), after: z.string() });

export const SKILL_HISTORY: VersionHistory<string> = {
  kind: 'skill',
  read: (dir) => readText(join(dir, 'content.txt')),
  cross: ({ changed_fields, diff }, to, other) =>
    changed_fields.includes('content') ? texts.safeParse(diff.content).data?.[to] : other,
  toFiles: (content) => ({ 'content.txt': content }),
  metaOf: () => ({}),
};

type Case = Record<string, unknown>;
const casesFile = z.object({ cases: z.array(z.record(z.string(), z.unknown())) });

export const BASELINE_HISTORY: VersionHistory<Case[]> = {
  kind: 'baseline',
  read: async (dir) => (await readJson(join(dir, 'cases.json'), casesFile)).cases,
  cross: (change, to, other) => other && crossCases(change, to, other),
  toFiles: (cases, baseline_id, version) => ({
    'cases.json': toJson({ baseline_id, version, cases }),
  }),
  metaOf: (cases) => ({ case_count: cases.length }),
};

function crossCases(change: MigrationChange, to: Side, cases: Case[]): Case[] | undefined {
  const [field] = change.changed_fields;
  // SkillManager's rollback made a new version and changed no case.
  if (field === undefined || field === 'rollback') return cases;
  if (field === 'cases') return to === 'before' ? withoutAdded(change, cases) : undefined;
  if (!texts.safeParse(change.diff.case).success) return withEdit(change, to, cases);
  // Of a deleted case, only the id was kept.
  const kept = cases.filter(({ id }) => `cases.${String(id)}` !== field);
  return to === 'after' && kept.length === cases.length - 1 ? kept : undefined;
}

/** Only the counts were kept, but new cases went to the end. */
function withoutAdded({ diff }: MigrationChange, cases: Case[]): Case[] | undefined {
  const counts = texts.safeParse(diff.cases).data;
  if (!counts || parseInt(counts.after) !== cases.length) return undefined;
  const count = parseInt(counts.before);
  const times = cases.map(({ created_at }) => String(created_at));
  const unshuffled = isDeepStrictEqual(times, times.toSorted());
  return unshuffled && count >= 0 && count <= cases.length ? cases.slice(0, count) : undefined;
}

const edits = z.record(
  z.string(),
  z.object({ before: z.unknown().optional(), after: z.unknown().optional() }),
);

function withEdit(
  { changed_fields, diff }: MigrationChange,
  to: Side,
  cases: Case[],
): Case[] | undefined {
  const fields = Object.entries(edits.safeParse(diff.case).data ?? {});
  const from = to === 'before' ? 'after' : 'before';
  // A case that does not hold what the change says was edited by hand since, and proves nothing.
  const [edited, ...others] = cases.filter((one) =>
    fields.every(
      ([key, ends]) =>
        changed_fields.includes(`cases.${String(one.id)}.${key}`) &&
        isDeepStrictEqual(one[key], ends[from]),
    ),
  );
  if (fields.length === 0 || !edited || others.length > 0) return undefined;
  const values = Object.fromEntries(fields.map(([key, ends]) => [key, ends[to]]));
  return cases.map((one) => (one === edited ? { ...one, ...values, updated_at: undefined } : one));
}
