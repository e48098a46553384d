import { oneLine } from '../../base/text';
import { isRecord, unique } from '../../base/values';
import { z } from '../../base/zod';
import { error, isError, type Problem, warning } from '../parsed';
import {
  type DimensionForm,
  MAX_DIMENSIONS,
  MAX_POINTS,
  type OwnRubric,
  type RubricChoice,
  type RubricForm,
  rubricWeight,
} from '../rubric';
import { type Fields, isFilled, numberOf, textOf } from './fields';
import { listNames } from './notes';
import { type Path, shapeRubric, type WrittenDimension, type WrittenRubric } from './rubric-shape';

export interface RubricProblem extends Problem {
  /** The way to it from the top of the file. */
  path: Path;
  /** The position of the dimension that it is in. */
  dimension?: number;
}

/** How a baseline says that it is scored. A part with an error is left out. */
export interface Scoring {
  rubric?: RubricChoice | undefined;
  rubric_weight?: number | undefined;
  /** An own rubric as far as it could be read, sound or not. */
  form?: RubricForm;
  problems: RubricProblem[];
}

/** Leaves the choice to the cases, as naming no rubric does. */
export const AUTOMATIC = 'auto';

const fault = (path: Path, message: string): RubricProblem => ({ ...error(message), path });

/** `rubric.dimensions[1].max: …` */
export function withPlace({ severity, path, message }: RubricProblem): Problem {
  return { severity, message: `${oneLine(z.core.toDotPath(path))}: ${message}` };
}

/** Reads `rubric` and `rubric_weight` as people write them. `ids` are the built-in rubrics. */
export function readScoring({ rubric, rubric_weight }: Fields, ids: readonly string[]): Scoring {
  const read =
    isRecord(rubric) || Array.isArray(rubric) ? readOwnRubric(rubric) : readId(rubric, ids);
  if (!isFilled(rubric_weight)) return read;
  const { data } = rubricWeight.safeParse(numberOf(rubric_weight));
  if (data) return { ...read, rubric_weight: data };
  const problem = fault(['rubric_weight'], 'expected a number above 0, and at most 1,000,000');
  return { ...read, problems: [...read.problems, problem] };
}

function readId(written: unknown, ids: readonly string[]): Scoring {
  const id = textOf(written).trim().toLowerCase();
  if (id === '' || id === AUTOMATIC) return { problems: [] };
  if (ids.includes(id)) return { rubric: id, problems: [] };
  const choices = `"rubric" must be one of ${ids.join(', ')}, or a rubric of your own such as {"dimensions": [{"name": "Tone", "max": 10, "description": "…"}]}`;
  const message = /\s|\p{Script=Han}{6}/u.test(id)
    ? `this is prose, which belongs in a dimension's description or a case's assertions; ${choices}`
    : `there is no rubric "${oneLine(textOf(written), 40)}"; ${choices}`;
  return { problems: [fault(['rubric'], message)] };
}

/** Lenient about the layout, and strict about the sense. What it returns reads as itself. */
export function readOwnRubric(written: Fields | unknown[]): Scoring & { rubric?: OwnRubric } {
  const unused: string[] = [];
  const shaped = shapeRubric(written, unused);
  const found = problemsIn(shaped);
  if (unused.length > 0)
    found.push({ ...warning(`these fields are not used: ${listNames(unique(unused))}`), path: [] });
  const problems = found.map((problem) => ({ ...problem, path: ['rubric', ...problem.path] }));
  const form = {
    ...shaped,
    dimensions: shaped.dimensions.map(({ key, name, max, description, levels }) => ({
      key,
      name,
      max,
      description,
      levels: levels.map(({ from, meaning }) => ({ from, meaning })),
    })),
  };
  return problems.some(isError) ? { form, problems } : { rubric: finished(form), form, problems };
}

function finished({ dimensions, ...about }: RubricForm): OwnRubric {
  const keys = keysOf(dimensions);
  return {
    ...about,
    dimensions: dimensions.map(({ name, max = 0, description, levels }, index) => ({
      key: keys[index] ?? '',
      name,
      max,
      description,
      levels: levels
        .map(({ from = 0, meaning }) => ({ from, meaning }))
        .sort((a, b) => b.from - a.from),
    })),
  };
}

function problemsIn({ dimensions }: WrittenRubric): RubricProblem[] {
  const { length } = dimensions;
  if (length < 1 || length > MAX_DIMENSIONS)
    return [
      fault(['dimensions'], `expected 1 to ${MAX_DIMENSIONS} dimensions, and found ${length}`),
    ];
  return dimensions.flatMap((one, dimension) =>
    [...namingProblems(one, dimensions.slice(0, dimension)), ...scaleProblems(one)].map(
      (problem) => ({ ...problem, dimension }),
    ),
  );
}

function namingProblems(one: WrittenDimension, earlier: WrittenDimension[]): RubricProblem[] {
  const [key, name] = [givenKey(one), one.name.toLowerCase()];
  const at = (field: string, message: string): RubricProblem[] => [
    fault([...one.path, field], message),
  ];
  if (name === '') return at('name', 'the dimension needs a name');
  if (isReserved(key)) return at('key', `the key "${key}" is reserved`);
  if (key && earlier.some((other) => givenKey(other) === key))
    return at('key', `the key "${key}" is repeated`);
  return earlier.some((other) => other.name.toLowerCase() === name)
    ? at('name', `the name "${oneLine(one.name, 40)}" is repeated`)
    : [];
}

function scaleProblems({ max = 0, levels, path }: WrittenDimension): RubricProblem[] {
  if (!Number.isInteger(max) || max < 1 || max > MAX_POINTS)
    return [fault([...path, 'max'], `the maximum must be a whole number from 1 to ${MAX_POINTS}`)];
  const seen = new Set<number>();
  const faults = levels.flatMap(({ from = -1, to = from, meaning, path, fromPath }) => {
    const highest = Math.max(from, to);
    if (!Number.isInteger(from) || from < 0)
      return fault(fromPath, `a level must start at a whole number from 0 to ${max}`);
    if (highest > max) return fault(fromPath, `${highest} is above the maximum of ${max}`);
    if (seen.has(from)) return fault(fromPath, `two levels start at ${from}`);
    seen.add(from);
    return meaning ? [] : fault(path, `the level from ${from} needs a meaning`);
  });
  if (faults.length > 0) return faults;

  const starts = [...seen].sort((a, b) => a - b);
  return levels.flatMap(({ from = 0, to, fromPath }) => {
    if (from === starts[0] && from > 0)
      return fault(fromPath, `the lowest level must start at 0, not ${from}`);
    // Only starts are kept, so a gap or an overlap is closed.
    const end = (starts.find((start) => start > from) ?? max + 1) - 1;
    if (to === undefined || to === end) return [];
    return { ...warning(`${from} to ${to} is read as ${from} to ${end}`), path: fromPath };
  });
}

const LONGEST_KEY = 40;
const SOUND_KEY = /^[a-z]\w*$/;

/** Results list `total` beside the dimensions, and every object has a `constructor`. */
function isReserved(key: string): boolean {
  return key === 'total' || key in Object.prototype;
}

/** The key that these words make. It is empty when they have no Latin letter. */
function keyFrom(words: string): string {
  return words
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^[^a-z]+/, '')
    .slice(0, LONGEST_KEY)
    .replace(/_$/, '');
}

/** A key that its author gave, made fit for a reply schema. */
function givenKey({ key = '' }: DimensionForm): string {
  return SOUND_KEY.test(key) && key.length <= LONGEST_KEY ? key : keyFrom(key);
}

/** Each dimension's key: its own, or else one from its name that no other has. */
function keysOf(dimensions: readonly DimensionForm[]): string[] {
  const taken = new Set(dimensions.map(givenKey));
  return dimensions.map((dimension, index) => {
    const own = givenKey(dimension);
    if (own) return own;
    const stem = keyFrom(dimension.name) || `dimension_${index + 1}`;
    let key = stem;
    for (let n = 2; taken.has(key) || isReserved(key); n++)
      key = `${stem.slice(0, LONGEST_KEY - 3)}_${n}`;
    taken.add(key);
    return key;
  });
}
