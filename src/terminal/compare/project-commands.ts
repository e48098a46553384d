import { AssayError } from '../../base/errors';
import {
  type CompareRequest,
  lastTerms,
  planComparison,
  planRescore,
  usualBaselines,
} from '../../compare';
import type { RubricChoice } from '../../formats';
import { type Library, resolveRubric } from '../../library';
import { assertGateable, type GateRequest } from '../../reports';
import { executeProject } from '../jobs/execute';
import { contextOf, openLibrary, type RunOptions } from '../options';
import type { CommandReply } from '../output';
import { gatedReply, loadStore } from './project-reply';

type FromFlags = Omit<CompareRequest, 'skills' | 'baselines' | 'rubric' | 'simulated'>;

export interface CompareOptions extends RunOptions, FromFlags, GateRequest {
  case?: string[];
  alsoModel?: string[];
  baseline?: string[];
  rubric?: string;
  simulate?: boolean;
}

export async function compare(
  skills: string[],
  options: Omit<CompareOptions, 'repeats'> & { repeats?: number; likeLast?: boolean },
): Promise<CommandReply> {
  assertGateable(
    options,
    skills.length * (1 + (options.hooks?.length ?? 0)) * (1 + (options.alsoModel?.length ?? 0)),
    options.shard !== undefined,
  );
  const library = await openLibrary(options);
  const context = contextOf(options);
  const skill = skills.at(-1) ?? '';
  const last = options.likeLast ? await lastTerms(library, skill, context.flags) : undefined;
  if (options.likeLast && !last)
    throw new AssayError(
      'NOT_FOUND',
      `${skill} has not been compared yet.`,
      'Leave out --like-last.',
    );
  if (last) context.flags = last.flags;
  const named = await requestFrom(library, skills, options);
  const request = {
    repeats: 1,
    ...last?.request,
    ...options,
    ...named,
    rubric: named.rubric ?? last?.request.rubric,
    skills,
    only: options.case,
    alsoModels: options.alsoModel,
  };
  return executeProject(
    context,
    options,
    ({ signal, skipExec }) =>
      planComparison(context, library, { ...request, ...(skipExec && { skipExec }) }, signal),
    {
      extendable: options.case ? undefined : request.baselines[0],
      reply: gatedReply(options),
    },
  );
}

/** The parts of a request that flags only name. */
export async function requestFrom(
  library: Library,
  skills: string[],
  options: Pick<CompareOptions, 'baseline' | 'rubric' | 'simulate'>,
): Promise<Pick<CompareRequest, 'baselines' | 'rubric' | 'simulated'>> {
  const baselines = options.baseline ?? (await usualBaselines(library, skills));
  if (baselines.length === 0) {
    throw new AssayError(
      'BAD_USAGE',
      'These skills have no usual cases, so --baseline is needed.',
      'To have some written: assay baseline generate --skill <skill>',
    );
  }
  return {
    baselines,
    rubric: await rubricFrom(library, options),
    simulated: options.simulate ?? false,
  };
}

export async function rescore(
  project: string,
  options: Pick<CompareOptions, keyof RunOptions | 'name' | 'rubric' | 'judgeSamples'> & {
    currentChecks?: boolean;
  },
): Promise<CommandReply> {
  const store = await loadStore(project, options);
  const context = contextOf(options);
  const library = await openLibrary(options);
  const request = {
    ...options,
    rubric: await rubricFrom(library, options),
    checksFrom: options.currentChecks ? library : undefined,
  };
  return executeProject(context, options, ({ signal }) =>
    planRescore(context, store, request, signal),
  );
}

async function rubricFrom(
  library: Library,
  { rubric }: { rubric?: string },
): Promise<RubricChoice | undefined> {
  return rubric === undefined ? undefined : resolveRubric(library, rubric);
}
