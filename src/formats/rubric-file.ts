import { isRecord } from '../base/values';
import { readDocumentBytes } from './import/document';
import { fieldOf, fieldsOf } from './import/fields';
import { Notes, Refusal } from './import/notes';
import { readScoring, withPlace } from './import/rubric';
import { hasDimensions } from './import/rubric-shape';
import { error, failure, type Parsed } from './parsed';
import type { RubricChoice } from './rubric';

/** Reads a file that is a rubric, or a baseline that has one. Its cases are not looked at. */
export async function readRubricFile(
  bytes: Buffer,
  name: string,
  ids: readonly string[],
): Promise<Parsed<RubricChoice | undefined>> {
  const notes = new Notes();
  try {
    const { data } = await readDocumentBytes(bytes, name, notes);
    const written = fieldsOf(data).rubric ?? (isRubric(data) ? data : undefined);
    const { rubric, problems } = readScoring({ rubric: written }, ids);
    const lack =
      rubric || problems.length > 0 ? [] : [error('it has no "dimensions", and names no "rubric"')];
    return { value: rubric, problems: [...lack, ...problems.map(withPlace), ...notes.problems()] };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return failure(thrown.message);
  }
}

/** Dimensions may stand alone, in a list or a map, as long as they are not cases. */
function isRubric(data: unknown): boolean {
  if (hasDimensions(data)) return true;
  const parts: unknown[] = typeof data === 'object' && data !== null ? Object.values(data) : [];
  const isCase = (part: object): boolean =>
    Object.keys(part).some((key) => fieldOf(key) === 'input');
  return parts.every((part) => typeof part === 'number' || (isRecord(part) && !isCase(part)));
}
