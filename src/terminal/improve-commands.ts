import { AssayError } from '../base/errors';
import { describeProject } from '../compare/summary';
import { planAnalysis } from '../improve/analysis/analyse';
import { planRecomposition } from '../improve/drafts/recompose';
import { trim as trimDraft } from '../improve/drafts/trim';
import { type Wishes, workbenchWith } from '../improve/drafts/workbench';
import { exportSkill, type SkillFormat } from '../improve/export-skill';
import { choosableParts, describeParts } from '../improve/segments/parts';
import { planSegments, type SegmentsRequest } from '../improve/segments/plan';
import type { Library } from '../library/library';
import { resolveSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import { readAnalysis } from '../workspace/analysis';
import { draftReply } from './draft-commands';
import { executeProject, runErrand } from './execute';
import { analysisText, candidateTable, partTable } from './improve-text';
import { withNotes } from './library-text';
import { type CommonOptions, labOf, openLibrary, type RunOptions } from './options';
import { type Reply, say } from './output';
import { type CompareOptions, requestFrom } from './project-commands';
import { loadLedger } from './project-reply';
import { titleOf } from './report-text';

export type SegmentsOptions = CompareOptions &
  Pick<SegmentsRequest, 'parts' | 'quick' | 'within' | 'pin' | 'cases'> & { list?: boolean };

export async function segments(skill: string, options: SegmentsOptions): Promise<Reply> {
  const library = await openLibrary(options);
  if (options.list) {
    const { content } = (await resolveSource(library, SKILLS, skill)).body;
    const parts = describeParts(content, choosableParts(content, options));
    return { json: { segments: parts }, text: partTable(parts) };
  }
  const lab = labOf(options);
  const request = { ...options, ...(await requestFrom(library, [skill], options)), skill };
  return executeProject(lab, options, ({ signal, skipExec }) =>
    planSegments(lab, library, { ...request, ...(skipExec && { skipExec }) }, signal),
  );
}

export async function analyze(
  reference: string,
  options: RunOptions & { show?: boolean },
): Promise<Reply> {
  const ledger = await loadLedger(reference, options);
  const project = describeProject(ledger.project);
  const { value: analysis, stop: error } = options.show
    ? {
        value: project.read_only ? undefined : await readAnalysis(ledger.project.dir),
        stop: undefined,
      }
    : await runErrand(labOf(options, 'analysis'), options, (lab, signal) =>
        planAnalysis(lab, ledger, signal),
      );
  if (!analysis) throw new AssayError('NOT_FOUND', `"${project.name}" has not been analysed.`);
  return {
    json: { project, ...analysis },
    text: `${titleOf(project)}\n\n${analysisText(analysis)}`,
    error,
  };
}

export async function recompose(
  reference: string,
  options: RunOptions & Wishes & { list?: boolean },
): Promise<Reply> {
  const ledger = await loadLedger(reference, options);
  const bench = await workbenchWith(ledger, options);
  const { candidates, base, rules } = bench;
  if (options.list) return { json: { candidates, base, rules }, text: candidateTable(candidates) };
  say(`${candidateTable(candidates)}\n`);
  const { value } = await runErrand(labOf(options, 'recompose'), options, (lab, signal) =>
    planRecomposition(lab, ledger, options, signal),
  );
  return draftReply(value);
}

export async function trim(
  reference: string,
  options: CommonOptions & { remove?: number[] },
): Promise<Reply> {
  return draftReply(await trimDraft(await loadLedger(reference, options), options.remove));
}

export async function exportVersion(
  library: Library,
  reference: string,
  {
    output,
    format = /\.md$/i.test(output ?? '') ? 'agent' : 'skill',
  }: { output?: string; format?: SkillFormat },
): Promise<Reply> {
  const { file, warnings } = await exportSkill(library, reference, format, output);
  return { json: { file, problems: warnings }, text: withNotes(`Wrote ${file}.`, warnings) };
}
