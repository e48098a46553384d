import type { Design, Variant } from '../../compare/design';
import type { ResultStore } from '../../compare/result-store';
import type { RunContext } from '../../runner/context';
import type { IterationFolder } from '../../workspace/projects/iteration';
import type { IterationLog, SearchCandidate } from '../../workspace/projects/iteration-log';
import { bodyFor, variantOf } from '../drafts/files';
import { candidateIn } from './search/standings';
import { contentOf } from './subject';

/** What every step of one run of an iteration works with. */
export interface IterationContext {
  context: RunContext;
  /** The project's own results, and the iteration's. */
  store: ResultStore;
  folder: IterationFolder;
  log: IterationLog;
  /** What the user's consent to run commands was given for. */
  allowed: Design;
}

/** A text as it is run: a source as its project froze it, or else in the place of the base. */
export async function variantFor(
  { project, design }: ResultStore,
  log: IterationLog,
  { id, label, text }: SearchCandidate,
): Promise<Variant> {
  const source = design.variants.find(({ key }) => key === id);
  if (source) return source;
  const content = contentOf(log, text);
  const record = { base: log.base, kept: log.params.kept };
  const body = await bodyFor({ project, record }, content);
  return variantOf(body, { key: id, skillId: id, label }, design, log.base);
}

/** All that an iteration may execute: the project's own commands, and those of a draft that it starts from. */
export async function scopeOf(store: ResultStore, log: IterationLog): Promise<Design> {
  const { design } = store;
  const start = await variantFor(store, log, candidateIn(log, log.params.start));
  return design.variants.includes(start)
    ? design
    : { ...design, variants: [...design.variants, start] };
}
