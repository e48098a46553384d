import { basename } from 'node:path';
import { AssayError } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import type { Library } from '../../library/library';
import {
  addToProject,
  lockProject,
  type Project,
  readProject,
} from '../../workspace/projects/project';
import type { Race } from '../../workspace/projects/project-config';
import type { Addition } from './additions';
import { casesOf, copySources } from './freeze';

/** Nothing counts until `config.json` is replaced, so a crash leaves the project as it was, or ready to resume. */
export async function applyAddition(
  library: Library,
  planned: Project,
  addition: Addition,
): Promise<Project> {
  const busy = new AssayError(
    'PROJECT_BUSY',
    t`"${planned.config.name}" has been run or changed since the quote.`,
    t`Try again once it is at rest.`,
  );
  const lock = await lockProject(planned);
  if (!lock) throw busy;
  try {
    const project = await readProject(planned.workspace, planned.dir);
    const { config } = project;
    if (hashOf(config) !== hashOf(planned.config)) throw busy;
    const { files, skills, baselines } = await copySources(library, addition, config);
    const newCases = addition.trials.slice(config.cases.length).map(({ id }) => id);
    const { rubrics, cases } = casesOf(addition.trials);
    const extension = {
      at: new Date().toISOString(),
      variants: skills.map(({ local_path }) => basename(local_path)),
      cases: newCases.length,
      repeats: addition.repeats - config.repeats,
    };
    lock.lost.throwIfAborted();
    await addToProject(project, files, {
      status: 'pending',
      stop_reason: null,
      skills: [...config.skills, ...skills],
      baselines: [...config.baselines, ...baselines],
      rubrics,
      cases: [...config.cases, ...cases.slice(config.cases.length)],
      repeats: addition.repeats,
      race: config.race && reopened(config.race, newCases),
      extensions: [...(config.extensions ?? []), extension],
    });
    return project;
  } finally {
    await lock.release();
  }
}

/** The last round is open again, with the new cases in it. After that round nobody is dropped. */
function reopened(race: Race, newCases: string[]): Race {
  const closed = race.rounds.length - 1;
  const rounds = race.rounds.map((ids, index) => (index < closed ? ids : [...ids, ...newCases]));
  return { ...race, rounds, closed, over: false };
}
