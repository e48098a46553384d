import { AssayError } from '../../base/errors';
import { describeProject } from '../../compare';
import {
  choosableParts,
  describeParts,
  exportSkill,
  planAnalysis,
  planRecomposition,
  planSegments,
  recomposeInputsWith,
  type RecomposeRequest,
  type SegmentsRequest,
  type SkillFormat,
  trim as trimDraft,
} from '../../improve';
import { type Library, resolveSource, SKILLS } from '../../library';
import { readAnalysis } from '../../workspace';
import { type CompareOptions, requestFrom } from '../compare/project-commands';
import { loadStore } from '../compare/project-reply';
import { titleOf } from '../compare/report-text';
import { executeProject, runShortJob } from '../jobs/execute';
import { withNotes } from '../layout';
import { type CommonOptions, contextOf, openLibrary, type RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import { draftReply } from './draft-commands';
import { analysisText, candidateTable, partTable } from './text';

export type SegmentsOptions = CompareOptions &
  Pick<SegmentsRequest, 'parts' | 'quick' | 'within' | 'pin' | 'cases'> & { list?: boolean };

export async function segments(skill: string, options: SegmentsOptions): Promise<CommandReply> {
  const library = await openLibrary(options);
  if (options.list) {
    const { content } = (await resolveSource(library, SKILLS, skill)).body;
    const parts = describeParts(content, choosableParts(content, options));
    return { json: { segments: parts }, text: partTable(parts) };
  }
  const context = contextOf(options);
  const request = { ...options, ...(await requestFrom(library, [skill], options)), skill };
  return executeProject(context, options, ({ signal, skipExec }) =>
    planSegments(context, library, { ...request, ...(skipExec && { skipExec }) }, signal),
  );
}

export async function analyze(
  reference: string,
  options: RunOptions & { show?: boolean },
): Promise<CommandReply> {
  const store = await loadStore(reference, options);
  const project = describeProject(store.project);
  const { value: analysis, stop: error } = options.show
    ? {
        value: project.read_only ? undefined : await readAnalysis(store.project.dir),
        stop: undefined,
      }
    : await runShortJob(options, 'analysis', (context, signal) =>
        planAnalysis(context, store, signal),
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
  options: RunOptions & RecomposeRequest & { list?: boolean },
): Promise<CommandReply> {
  const store = await loadStore(reference, options);
  const inputs = await recomposeInputsWith(store, options);
  const { candidates, base, rules } = inputs;
  if (options.list) return { json: { candidates, base, rules }, text: candidateTable(candidates) };
  say(`${candidateTable(candidates)}\n`);
  const { value } = await runShortJob(options, 'recompose', (context, signal) =>
    planRecomposition(context, store, options, signal),
  );
  return draftReply(value);
}

export async function trim(
  reference: string,
  options: CommonOptions & { remove?: number[] },
): Promise<CommandReply> {
  return draftReply(await trimDraft(await loadStore(reference, options), options.remove));
}

export async function exportVersion(
  library: Library,
  reference: string,
  {
    output,
    format = /\.md$/i.test(output ?? '') ? 'agent' : 'skill',
  }: { output?: string; format?: SkillFormat },
): Promise<CommandReply> {
  const { file, warnings } = await exportSkill(library, reference, format, output);
  return { json: { file, problems: warnings }, text: withNotes(`Wrote ${file}.`, warnings) };
}
