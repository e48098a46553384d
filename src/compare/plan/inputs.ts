import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, oneLine, plural } from '../../base/text';
import { checkProblems } from '../../formats/checks/read';
import type { Mode } from '../../formats/mode';
import { surroundingProblems } from '../../formats/surroundings/problems';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import type { LibraryKind, ReadOptions, Source } from '../../library/source';
import type { BaselineBody } from '../../workspace/asset-kinds';
import { MAX_REPEATS } from '../../workspace/projects/project-config';
import type { Design } from '../design';

const MAX_RESULTS = 100_000;
const MOST_FAULTS = 3;

/** In turn, so that the first fault is always the one reported. */
export async function resolveAll<Body>(
  library: Library,
  libraryKind: LibraryKind<Body>,
  references: readonly (string | Source<Body>)[],
  options?: ReadOptions,
): Promise<Source<Body>[]> {
  const sources: Source<Body>[] = [];
  for (const reference of references)
    sources.push(await resolveSource(library, libraryKind, reference, options));
  return sources;
}

export function checkFinished({ name, body: { cases } }: Source<BaselineBody>, mode: Mode): void {
  const faults = [
    ...(cases.length === 0 ? [t`it has no cases`] : []),
    ...cases.filter(({ input }) => isBlank(input)).map(({ id }) => t`case ${id} has no input`),
    ...checkProblems(cases, mode),
    ...cases.flatMap((one) =>
      surroundingProblems(one).map((problem) => t`case ${oneLine(one.id, 40)}, ${problem}`),
    ),
  ];
  if (faults.length === 0) return;
  const more = faults.length > MOST_FAULTS ? t`; and ${faults.length - MOST_FAULTS} more` : '';
  const message = t`"${name}" cannot be run: ${faults.slice(0, MOST_FAULTS).join('; ')}${more}.`;
  throw new AssayError('INVALID_FILE', message);
}

export function checkRepeats(repeats: number): void {
  if (!Number.isInteger(repeats) || repeats < 1 || repeats > MAX_REPEATS) {
    throw new AssayError('BAD_USAGE', t`Repeats must be a whole number from 1 to ${MAX_REPEATS}.`);
  }
}

export function checkSize({ variants, trials, repeats }: Design): void {
  checkRepeats(repeats);
  const results = variants.length * trials.length * repeats;
  if (results <= MAX_RESULTS) return;
  const message = t`This comparison would have ${plural(results, 'result')}; the limit is ${MAX_RESULTS.toLocaleString('en')}.`;
  throw new AssayError('TOO_LARGE', message, t`Use fewer skills, cases or repeats.`);
}
