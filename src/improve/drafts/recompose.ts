import { basename } from 'node:path';
import { t } from '../../base/l10n';
import type { ResultStore } from '../../compare/result-store';
import { frontMatterOf } from '../../formats/skill';
import type { RunContext } from '../../runner/context';
import type { JobResult } from '../../runner/job';
import type { Runner } from '../../runner/runner';
import { planShortJob, type ShortJob } from '../../runner/short-job';
import { type CallOutcome, promptTokens } from '../../runner/task';
import { type Analysis, readAnalysis } from '../../workspace/projects/analysis';
import type { SkillDraft } from '../../workspace/projects/skill-drafts';
import { writeText } from '../../workspace/storage';
import { aliasesOf, scoreSheet } from '../analysis/evidence';
import { unsealedTable } from '../analysis/leads';
import type { Candidate, RecomposeInputs } from '../report';
import { sourceIn, sourcesOf } from '../sources';
import { newDraft } from './draft';
import { missingFrom } from './kept';
import { recomposeInputsWith, type RecomposeRequest } from './recompose-inputs';
import {
  type RecomposeBrief,
  recomposePrompt,
  recomposeSchema,
  skillIn,
  withOmissions,
} from './recompose-prompt';

/** A body under another skill's front matter, with that skill's line ends. */
export function inPlaceOf(original: string, body: string): string {
  const eol = original.includes('\r\n') ? '\r\n' : '\n';
  return frontMatterOf(original) + `${body.trimEnd()}\n`.replace(/\r?\n/g, eol);
}

/** One call that merges a project's skills into a draft, and one more if it drops a kept passage. */
export async function planRecomposition(
  context: RunContext,
  store: ResultStore,
  { keep, rule, base: wanted }: RecomposeRequest,
  signal: AbortSignal,
): Promise<ShortJob<SkillDraft>> {
  const { project } = store;
  const wishes = { keep, rule, base: wanted };
  const inputs = await recomposeInputsWith(store, wishes);
  const base = sourceIn(await sourcesOf(project), inputs.base);
  const analysis = await readAnalysis(project.dir);
  const kept = inputs.candidates
    .filter((one) => one.kept)
    .map(({ id, variant, text, origin }) => {
      const type = analysis?.advantage_segments.find((segment) => segment.id === id)?.type;
      const titles = { measured: 'part', selected: 'selection', analysis: type ?? 'passage' };
      return { id, variant, text, title: titles[origin] };
    });
  const prompt = recomposePrompt(briefOf(store, inputs, analysis));

  const work = async (runner: Runner): Promise<JobResult<SkillDraft>> => {
    const ask = (input: string): Promise<CallOutcome<{ skill: string }>> =>
      runner.structured(
        { ...prompt, input, scenario: 'recompose', target: 'recompose', subject: 'recompose' },
        recomposeSchema,
      );
    const first = await ask(prompt.input);
    if (!first.ok) throw runner.stopReason ?? first.error;
    const body = skillIn(first.value.skill);
    const draft = await newDraft(project, inPlaceOf(base.content, body), {
      method: 'recomposed',
      base: base.variant,
      kept,
      rules: inputs.rules,
      model: first.call.model,
    });
    const missing = missingFrom(body, kept);
    const second =
      missing.length > 0 ? await ask(withOmissions(prompt.input, body, missing)) : undefined;
    const mended = second?.ok ? skillIn(second.value.skill) : body;
    if (missingFrom(mended, kept).length < missing.length)
      await writeText(draft.file, inPlaceOf(base.content, mended));
    return { value: draft, sentence: t`Draft ${draft.number} is ready.`, file: draft.file };
  };
  const request = {
    name: t`Recomposing`,
    scope: { kind: 'recomposition', project: basename(project.dir), ...wishes },
    scenario: 'recompose',
    project: project.config,
    prompts: [promptTokens(prompt)],
    work,
  } as const;
  return planShortJob(context, project.workspace, request, signal);
}

function briefOf(
  store: ResultStore,
  { sources, base, candidates, rules }: RecomposeInputs,
  analysis: Analysis | undefined,
): RecomposeBrief {
  const table = unsealedTable(store);
  const aliases = new Map([...aliasesOf(table)].map(([{ key }, alias]) => [key, alias]));
  const alias = ({ variant }: { variant: string }): string => aliases.get(variant) ?? '';
  const kept = candidates.filter((one) => one.kept);
  const isWithinAnother = ({ id, text }: Candidate): boolean =>
    kept.some((other) => other.text.includes(text) && (other.text !== text || other.id < id));
  const asSent = ({ text }: Candidate): string => text.replace(/\r\n?/g, '\n');
  const isKept = ({ id }: { id: string }): boolean => kept.some((one) => one.id === id);
  return {
    skills: sources
      .toSorted((a, b) => Number(b.variant === base) - Number(a.variant === base))
      .map((source) => [alias(source), source.body]),
    scores: scoreSheet(table),
    findings: [
      ...(analysis?.advantage_segments ?? [])
        .filter(isKept)
        .map(
          (one) => `${alias(one)} is strong on ${one.dimension}: ${one.as_written ?? one.reason}`,
        ),
      ...(analysis?.issues ?? []).map(
        (one) => `${alias(one)} is weak on ${one.dimension}: ${one.as_written ?? one.description}`,
      ),
    ],
    keep: kept.filter((one) => !isWithinAnother(one)).map(asSent),
    harmful: candidates.filter((one) => one.finding === 'hurts' && !one.kept).map(asSent),
    rules,
  };
}
