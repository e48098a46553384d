import type { AssayError } from '../../base/errors';
import { likeness, shingles } from '../../base/likeness';
import { containsQuote, isBlank, oneLine } from '../../base/text';
import { sum } from '../../base/values';
import { CATEGORIES, type TestCase, testCase } from '../../formats/case';
import type { Mode } from '../../formats/mode';
import type { Runner } from '../../runner/runner';
import { nextCaseId } from '../baselines/cases';
import { readFixtures } from './generate-fixtures';
import {
  type CaseBrief,
  casesPrompt,
  casesSchemaFor,
  type CategoryMix,
  conventionsPrompt,
  conventionsSchema,
  type WrittenCase,
} from './generate-prompt';
import { readSurroundings } from './generate-surroundings';

/** More in one reply, and the later cases get thin. Files make each one longer. */
export const BATCH: Record<Mode, number> = { prompt: 10, agent: 4 };
export const FRUITLESS_ROUNDS = 2;
const SAME_ABOVE = 0.85;
const ABOUT = { scenario: 'baseline_gen', subject: 'cases' } as const;

export interface WritingOrder {
  brief: CaseBrief;
  count: number;
  /** For an agent, cases come with files and with checks on them. */
  mode: Mode;
  existing: readonly TestCase[];
  /** By an earlier run of the same order. */
  written?: readonly TestCase[];
  /** The skill's instructions. They are shown only once the inputs are fixed. */
  skillBody?: string | undefined;
}

/** About 60% standard, 25% boundary and 15% exception. */
export function mixOf(count: number): CategoryMix {
  const standard = Math.round(count * 0.6);
  const exception = Math.round(count * 0.15 - 0.01);
  return { standard, boundary: count - standard - exception, exception };
}

/** Tells whether a text is unlike all those before it, among which it then counts. */
export function noveltyTest(known: readonly string[]): (text: string) => boolean {
  const seen = known.map(shingles);
  return (text) => {
    const own = shingles(text);
    if (seen.some((other) => likeness(own, other) > SAME_ABOVE)) return false;
    seen.push(own);
    return true;
  };
}

/** Writes new cases batch by batch. After a failure it returns those that it has, and why. */
export async function writeCases(
  runner: Runner,
  { brief, count, mode, existing, written = [], skillBody }: WritingOrder,
  onBatch: (written: TestCase[]) => Promise<void>,
): Promise<{ cases: TestCase[]; error?: AssayError }> {
  const cases = [...written];
  // One short request makes many cases, on different files.
  const gist = ({ input, files }: TestCase): string =>
    [input, ...(mode === 'agent' ? files.map(({ content }) => content) : [])].join('\n');
  const isNew = noveltyTest([...existing, ...cases].map(gist));
  const schema = casesSchemaFor(mode, brief.setting);
  const withConventions = async (batch: TestCase[]): Promise<AssayError | undefined> => {
    if (skillBody === undefined || batch.length === 0) return undefined;
    const error = await findConventions(runner, batch, skillBody, mode);
    if (!error) await onBatch(cases);
    return error;
  };
  // An earlier run may have stopped between its last batch and that batch's conventions.
  const isDone = ({ checks }: TestCase): boolean =>
    checks.some(({ criterion }) => criterion === 'convention');
  const last = cases.slice(-(cases.length % BATCH[mode] || BATCH[mode]));
  let error = last.some(isDone) ? undefined : await withConventions(last);
  for (let fruitless = 0; !error && cases.length < count && fruitless < FRUITLESS_ROUNDS;) {
    const lacking = lackingMix(mixOf(Math.min(count, cases.length + BATCH[mode])), cases);
    const prompt = casesPrompt(brief, lacking, [...existing, ...cases], mode);
    const outcome = await runner.structured(
      { ...ABOUT, ...prompt, target: `cases from ${cases.length + 1}` },
      schema,
    );
    if (!outcome.ok) return { cases, error: runner.stopReason ?? outcome.error };

    const batch: TestCase[] = [];
    const room = Math.min(count - cases.length, sum(Object.values(lacking)));
    // Those of the wanted kinds go first; the others only fill the room that is left.
    const ranked = outcome.value.cases.map((draft) => ({
      draft,
      wanted: lacking[draft.category]-- > 0,
    }));
    for (const { draft } of ranked.sort((a, b) => Number(b.wanted) - Number(a.wanted))) {
      const made = toCase(draft, nextCaseId([...existing, ...cases, ...batch]));
      if (batch.length < room && made && isNew(gist(made))) batch.push(made);
    }
    fruitless = batch.length > 0 ? 0 : fruitless + 1;
    cases.push(...batch);
    await onBatch(cases);
    error = await withConventions(batch);
  }
  return { cases, error };
}

function lackingMix(goal: CategoryMix, have: readonly TestCase[]): CategoryMix {
  const lacking = { ...goal };
  for (const category of CATEGORIES)
    lacking[category] = Math.max(
      0,
      goal[category] - have.filter((one) => one.category === category).length,
    );
  return lacking;
}

function toCase(written: WrittenCase, id: string): TestCase | undefined {
  const { name, purpose, criteria, category, input, expected_output } = written;
  const fixtures = readFixtures(written);
  const around = readSurroundings(written);
  if (!fixtures || !around || isBlank(input)) return undefined;
  const assertions = criteria.map((text) => ({ type: 'assertion', text, criterion: 'outcome' }));
  return testCase.parse({
    id,
    name: oneLine(name, 60),
    category,
    input,
    expected_output,
    description: purpose,
    checks: [...assertions, ...fixtures.checks],
    files: fixtures.files,
    ...around,
  });
}

/** Adds the skill's conventions to these cases. One that the skill does not really state is dropped. */
export async function findConventions(
  runner: Runner,
  batch: readonly TestCase[],
  skillBody: string,
  mode: Mode,
): Promise<AssayError | undefined> {
  const prompt = conventionsPrompt(skillBody, batch, mode);
  const found = await runner.structured(
    { ...ABOUT, ...prompt, target: 'conventions' },
    conventionsSchema,
  );
  if (!found.ok) return runner.stopReason ?? found.error;
  for (const { number, conventions } of found.value.cases) {
    for (const { quote, criterion: text } of conventions) {
      if (containsQuote(skillBody, quote))
        batch[number - 1]?.checks.push({ type: 'assertion', text, criterion: 'convention' });
    }
  }
  return undefined;
}
