import { AssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { AUTOMATIC } from '../../formats';
import {
  appliedRubric,
  BASELINES,
  changeScoring,
  checkChangeable,
  type Library,
  planRubricDraft,
  type ReadOptions,
  resolveSource,
  scoringChange,
} from '../../library';
import { discardDraft } from '../../workspace';
import { agrees } from '../consent';
import { runShortJob } from '../jobs/execute';
import { withNotes } from '../layout';
import type { RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import type { LibraryCommands } from './commands';
import { appliedJson, rubricText } from './rubric-text';

export interface RubricOptions extends RunOptions, ReadOptions {
  set?: string;
  weight?: number | typeof AUTOMATIC;
  draftFrom?: string;
}

/** Shows a baseline's rubric, after any change that the options ask for. */
export async function rubric(
  { library }: LibraryCommands,
  reference: string,
  options: RubricOptions,
): Promise<CommandReply> {
  const { set, weight, draftFrom } = options;
  if ((set ?? weight ?? draftFrom) === undefined) return show(library, reference, options);

  await checkChangeable(library, reference, options);
  const draft =
    draftFrom === undefined
      ? undefined
      : await reviewedDraft(library, reference, draftFrom, options);
  const { change, warnings } = await scoringChange(library, draft ?? set, weight);
  const { meta } = await changeScoring(library, reference, change, options);
  if (draft) await discardDraft(draft);
  if (meta.source_path && meta.source_version !== meta.version)
    warnings.push(`its file is left as it is; go by the name "${meta.name}" to use this version`);
  return show(library, `${meta.id}@${meta.version}`, options, warnings);
}

/** The file of a draft that the user has accepted, and may have edited. */
async function reviewedDraft(
  library: Library,
  baseline: string,
  skill: string,
  options: RubricOptions,
): Promise<string> {
  const { value } = await runShortJob(options, 'baseline_gen', (context, signal) =>
    planRubricDraft(context, library, skill, signal),
  );
  const { path, rubric } = value;
  if (options.yes) return path;
  say(`\n${rubricText(rubric)}\n\nYou can edit it, before you answer, in ${path}`);
  const kept = `The draft is kept for a week. To save it: assay baseline rubric ${JSON.stringify(baseline)} --set ${JSON.stringify(path)}`;
  if (!(await agrees('Save this rubric?')))
    throw new AssayError('CANCELLED', 'Nothing was saved.', kept);
  return path;
}

async function show(
  library: Library,
  reference: string,
  options: ReadOptions,
  notes: string[] = [],
): Promise<CommandReply> {
  const { name, body, origin, warnings } = await resolveSource(
    library,
    BASELINES,
    reference,
    options,
  );
  const applied = appliedRubric(body);
  const { rubric = null, rubric_weight = null } = body;
  const version = 'version' in origin ? origin.version : null;
  const problems = [...notes, ...warnings, ...applied.warnings];
  const head = [
    oneLine([name, version].filter(Boolean).join(' · ')),
    `Rubric: ${applied.summary}`,
    `Weight: ${rubric_weight ?? "as much as all of a case's checks together"}`,
  ];
  return {
    json: {
      baseline: { name, version, rubric, rubric_weight, applied_rubric: appliedJson(applied) },
      rubrics: applied.rubrics,
      problems,
    },
    text: withNotes([head.join('\n'), ...applied.rubrics.map(rubricText)].join('\n\n'), problems),
  };
}
