import { randomUUID } from 'node:crypto';
import type { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { RunContext } from '../../runner/context';
import type { Runner } from '../../runner/runner';
import { planShortJob, type ShortJob } from '../../runner/short-job';
import { promptTokens } from '../../runner/task';
import { lastTagCall, logTagCall, readTags, writeTags } from '../../workspace/tags';
import { BASELINES } from '../baselines/baselines';
import { allEntries, type LibraryEntry, valuesOf } from '../catalogue';
import type { Library } from '../library';
import { changeAsset } from '../manage';
import { currentSource } from '../resolve';
import { SKILLS } from '../skills';
import { baselineTagRequest, skillTagRequest, type TagRequest } from './tag-prompt';
import { cleanTag, sameTag } from './tags';

export interface Suggestion {
  entry: LibraryEntry;
  /** The new tags that now wait for review. */
  tags: string[];
  error?: AssayError;
}

/** Those in use that have had no suggestions yet, or whose last call failed. */
export async function withoutSuggestions(
  entries: readonly LibraryEntry[],
): Promise<LibraryEntry[]> {
  const due: LibraryEntry[] = [];
  for (const entry of entries.filter(({ archived }) => !archived)) {
    if (!entry.asset || (await lastTagCall(entry.asset)) !== 'completed') due.push(entry);
  }
  return due;
}

export async function planTagSuggestions(
  context: RunContext,
  library: Library,
  entries: readonly LibraryEntry[],
  signal: AbortSignal,
): Promise<ShortJob<Suggestion[]>> {
  const inUse = valuesOf(await allEntries(library), 'tags');
  const jobs: { entry: LibraryEntry; request: TagRequest }[] = [];
  for (const entry of entries) {
    const request =
      entry.kind === 'skill'
        ? skillTagRequest(entry.name, (await currentSource(SKILLS, entry)).body, inUse)
        : baselineTagRequest(entry.name, (await currentSource(BASELINES, entry)).body, inUse);
    jobs.push({ entry, request });
  }
  const triggeredBy = jobs.length > 1 ? 'batch' : 'user';
  return planShortJob(
    context,
    library.workspace,
    {
      name: t`Suggesting tags`,
      scope: { kind: 'tags', entries: entries.map(({ id }) => id) },
      scenario: 'auto_tag',
      prompts: jobs.map(({ request }) => promptTokens(request)),
      work: async (runner, onStep) => {
        let done = 0;
        const value = await Promise.all(
          jobs.map(({ entry, request }) =>
            suggest(library, runner, entry, request, triggeredBy).finally(() =>
              onStep(t`${++done} of ${jobs.length}`),
            ),
          ),
        );
        const stop = value.some(({ error }) => error) ? runner.stopReason : undefined;
        return { value, stop, sentence: t`The suggested tags wait for your review.` };
      },
    },
    signal,
  );
}

async function suggest(
  library: Library,
  runner: Runner,
  entry: LibraryEntry,
  { schema, ...prompt }: TagRequest,
  triggeredBy: string,
): Promise<Suggestion> {
  const outcome = await runner.structured(
    { ...prompt, scenario: 'auto_tag', target: entry.name, subject: entry.id },
    schema,
  );
  if (!outcome.ok && outcome.usage.calls === 0)
    return { entry, tags: [], error: runner.stopReason ?? outcome.error };

  const values = outcome.ok ? outcome.value.tags.map(cleanTag).filter(Boolean) : [];
  return changeAsset(library, entry, async (asset) => {
    const now = new Date().toISOString();
    const log_ref = await logTagCall(asset, {
      triggered_at: now,
      triggered_by: triggeredBy,
      target_type: entry.kind,
      target_id: asset.meta.id,
      status: outcome.ok ? 'completed' : 'failed',
      duration_ms: outcome.call?.durationMs ?? 0,
      cli_version: outcome.call?.cliVersion ?? '',
      model_version: outcome.call?.model ?? '',
      raw_output: outcome.ok
        ? JSON.stringify(outcome.value)
        : (outcome.raw ?? outcome.call?.text ?? ''),
      parsed_tags: values.map((value) => ({ value })),
      error: outcome.ok ? null : `${outcome.error.code}: ${outcome.error.message}`,
    });
    if (!outcome.ok) return { entry, tags: [], error: outcome.error };

    const tags = await readTags(asset);
    const added: string[] = [];
    for (const value of values) {
      if ([...tags.manual, ...tags.auto].some((tag) => sameTag(tag.value, value))) continue;
      tags.auto.push({
        id: randomUUID(),
        value,
        status: 'pending',
        generated_at: now,
        approved_at: null,
        rejected_at: null,
        log_ref,
      });
      added.push(value);
    }
    await writeTags(asset, tags);
    return { entry, tags: added };
  });
}
